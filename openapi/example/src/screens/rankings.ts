// This screen shows the leaderboard and the ratings of one board size.

import type { LeaderboardEntry, Measure, Period } from "minesweeper-client";
import { onRename, showAccount } from "../account";
import { addressOf, parameter } from "../address";
import { h, note, setText, setTitle, sideCard } from "../dom";
import { choosePreset, chosenPreset, onOptionsChange, PRESETS } from "../options";
import { figureLine, measureControls, otherFigures, scoreText } from "../parts/measures";
import { rankedList } from "../parts/ranked-list";
import { switcher } from "../parts/switcher";
import { service } from "../service";
import { format, lookUp, t } from "../text";

const PERIODS: Period[] = ["day", "week", "month", "all"];

export async function showRankings(screen: HTMLElement, preset: string) {
  choosePreset(preset);
  setTitle(t.rankings.title);
  let period = PERIODS.find((each) => each === parameter("period")) ?? "all";

  const sizes = switcher(t.menu.size, PRESETS, t.presets, (chosen) => {
    choosePreset(chosen);
    drawBoth();
  });
  const periods = switcher(t.rankings.period, PERIODS, t.rankings.periods, (chosen) => {
    period = chosen;
    drawWins();
  });
  const noGuess = h("input", { type: "checkbox" });
  noGuess.checked = parameter("no_guess") === "true";
  const choice = measureControls(drawWins);
  const [heading, wins, rule, ratings] = [h("h2"), h("div"), note(""), h("div")];

  // Each choice makes a new list, so a slow reply to an earlier choice can never be shown.
  function drawWins() {
    const path = { preset: chosenPreset() };
    const query = { period, no_guess: noGuess.checked, ...choice.query() };
    const { by } = query;
    history.replaceState(null, "", addressOf("rankings", path.preset, query));
    periods.show(period);
    setText(heading, t.rankings.headings[by]);
    setText(rule, t.sentences([lookUp(t.measures.meanings, by) ?? "", t.rankings.winsRule]));
    wins.replaceChildren(
      rankedList({
        label: t.rankings.headings[by],
        whenEmpty: t.rankings.noWins,
        readPage: (page) =>
          service.call("GET /v1/leaderboards/{preset}", { path, query: { ...query, ...page } }),
        detail: (win) =>
          figureLine([...otherFigures(win, by), format.date(new Date(win.finished_at))]),
        score: (win) => scoreOf(win, by),
      }),
    );
  }

  function drawBoth() {
    const path = { preset: chosenPreset() };
    sizes.show(path.preset);
    drawWins();
    ratings.replaceChildren(
      rankedList({
        label: t.rankings.ratings,
        whenEmpty: t.rankings.noRatings,
        readPage: (query) => service.call("GET /v1/ratings/{preset}", { path, query }),
        detail: ({ matches }) => t.profile.matches(matches),
        score: ({ rating }) => format.rating(rating),
      }),
    );
  }

  noGuess.onchange = drawWins;
  onOptionsChange(drawBoth);
  // A guest is listed as soon as they have a name.
  onRename(drawBoth);
  const filter = h("label", { class: "check" }, noGuess, t.rankings.noGuess);
  const filters = h("div", { class: "tools filters" }, choice.noFlags, filter);
  const card = h("section", { class: "card side leaderboard", "aria-label": t.rankings.title });
  card.append(heading, choice.measures, periods.element, filters, wins, rule);
  screen.append(
    h("div", { class: "whole-row" }, sizes.element),
    card,
    sideCard(t.rankings.ratings, ratings, note(t.rankings.ratingsRule)),
  );
  drawBoth();
  await showAccount();
}

/** Shows a win's score. It links to the game's review if the player's profile is public. */
function scoreOf(win: LeaderboardEntry, by: Measure) {
  const score = scoreText(win, by);
  if (!win.game_id) return score;
  const label = t.rankings.reviewOf(win.name, score);
  return h("a", { href: addressOf("review", win.game_id), "aria-label": label }, score);
}
