// This screen shows the player's own progress: their dailies, ratings, matches and records.

import type { PlayedChallenge, PresetRating, Stats } from "minesweeper-client";
import { showAccount } from "../account";
import { addressOf } from "../address";
import { h, note, setTitle, sideCard } from "../dom";
import { chosenPreset, onOptionsChange } from "../options";
import { calendar } from "../parts/calendar";
import { matchResult } from "../parts/match-result";
import { personalBests } from "../parts/personal-bests";
import { service } from "../service";
import { format, nameText, presetText, t } from "../text";

export async function showProfile(screen: HTMLElement) {
  setTitle(t.profile.title);
  if (!service.token) await service.ensurePlayer();
  const bests = personalBests();
  const [, stats, dailies, matches] = await Promise.all([
    showAccount(),
    service.call("GET /v1/players/me/stats"),
    // The limit covers 30 days of daily challenges in all three board sizes.
    service.call("GET /v1/players/me/challenges", { query: { kind: "daily", limit: 90 } }),
    service.call("GET /v1/players/me/challenges", { query: { kind: "match", limit: 5 } }),
  ]);

  // Prefer the server's date, because the device's may be wrong.
  const now = Date.parse(dailies.items[0]?.challenge.now ?? "") || Date.now();
  const month = h("div");
  const drawMonth = () => month.replaceChildren(calendar(dailies.items, chosenPreset(), now));
  onOptionsChange(drawMonth);
  drawMonth();

  screen.append(
    sideCard(t.profile.streak, streak(stats), month, note(t.calendar.key)),
    sideCard(t.profile.ratings, ...orElse(stats.ratings.map(ratingRow), t.profile.noRatings)),
    sideCard(t.profile.recentMatches, ...orElse(matches.items.map(matchRow), t.profile.noMatches)),
    bests,
  );
}

const orElse = (rows: (Node | string)[], advice: string) => (rows.length ? rows : [note(advice)]);

function streak({ daily_streak, best_daily_streak }: Stats) {
  const current = h("p", { id: "streak", class: "figure" }, t.profile.days(daily_streak));
  return h("div", {}, current, note(t.profile.bestStreak(best_daily_streak)));
}

function ratingRow({ preset, rating, matches, provisional }: PresetRating) {
  const basis = [t.profile.matches(matches), provisional ? t.profile.provisional : ""];
  return h(
    "div",
    { class: "rating" },
    h("b", {}, presetText(preset)),
    h("span", { class: "figure" }, format.rating(rating)),
    h("span", { class: "note" }, t.phrases(basis)),
  );
}

function matchRow({ challenge, standing, opponent }: PlayedChallenge) {
  const entrants = opponent ? [standing, opponent] : [standing];
  const side = matchResult(challenge, entrants, standing.player_id)?.side;
  const name = opponent ? nameText(opponent.player_id, opponent.name) : t.match.formerPlayer;
  const change = standing.rating_change === null ? "" : ` ${format.signed(standing.rating_change)}`;
  const played = format.date(new Date(challenge.opens_at ?? challenge.now));
  return h(
    "div",
    { class: "played-match" },
    h("a", { href: addressOf("challenge", challenge.id) }, t.match.against(name)),
    h("b", { class: side ?? "" }, side ? t.match.shortResults[side] + change : t.match.undecided),
    h("span", { class: "note" }, `${presetText(challenge.preset)} · ${played}`),
  );
}
