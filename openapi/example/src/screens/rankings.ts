// This screen shows the leaderboard and the ratings of one board size.

import type { LeaderboardEntry, Period } from "minesweeper-client";
import { onRename, showAccount } from "../account";
import { addressOf, parameter } from "../address";
import { h, note, setTitle, sideCard } from "../dom";
import { choosePreset, chosenPreset, onOptionsChange, PRESETS } from "../options";
import { rankedList } from "../parts/ranked-list";
import { service } from "../service";
import { format, t } from "../text";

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
    drawTimes();
  });
  const noGuess = h("input", { type: "checkbox" });
  noGuess.checked = parameter("no_guess") === "true";
  const [times, ratings] = [h("div"), h("div")];

  // Each choice makes a new list, so a slow reply to an earlier choice can never be shown.
  function drawTimes() {
    const [path, query] = [{ preset: chosenPreset() }, { period, no_guess: noGuess.checked }];
    const more = { period, no_guess: `${query.no_guess}` };
    history.replaceState(null, "", addressOf("rankings", path.preset, more));
    periods.show(period);
    times.replaceChildren(
      rankedList({
        label: t.rankings.fastest,
        whenEmpty: t.rankings.noWins,
        readPage: (page) =>
          service.call("GET /v1/leaderboards/{preset}", { path, query: { ...query, ...page } }),
        detail: ({ finished_at }) => format.date(new Date(finished_at)),
        score: timeOf,
      }),
    );
  }

  function drawBoth() {
    const path = { preset: chosenPreset() };
    sizes.show(path.preset);
    drawTimes();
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

  noGuess.onchange = drawTimes;
  onOptionsChange(drawBoth);
  // A guest is listed as soon as they have a name.
  onRename(drawBoth);
  const filter = h("label", { class: "check" }, noGuess, t.rankings.noGuess);
  screen.append(
    h("div", { class: "whole-row" }, sizes.element),
    sideCard(t.rankings.fastest, periods.element, filter, times, note(t.rankings.fastestRule)),
    sideCard(t.rankings.ratings, ratings, note(t.rankings.ratingsRule)),
  );
  drawBoth();
  await showAccount();
}

/** Shows a win's time. It links to the game's review if the player's profile is public. */
function timeOf({ elapsed_ms, game_id, name }: LeaderboardEntry) {
  if (!game_id) return t.time(elapsed_ms);
  const label = t.rankings.reviewOf(name, elapsed_ms);
  return h("a", { href: addressOf("review", game_id), "aria-label": label }, t.time(elapsed_ms));
}

/** Creates a row of buttons, of which one is pressed. */
function switcher<Value extends string>(
  label: string,
  values: Value[],
  texts: Record<Value, string>,
  choose: (value: Value) => void,
) {
  const buttons = values.map((value) => {
    const button = h("button", {}, texts[value]);
    button.onclick = () => choose(value);
    return button;
  });
  return {
    element: h("div", { class: "switcher", role: "group", "aria-label": label }, ...buttons),
    show: (chosen: Value) =>
      buttons.forEach((button, n) => (button.ariaPressed = `${values[n] === chosen}`)),
  };
}
