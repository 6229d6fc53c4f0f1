// This module draws a challenge's standings, with a progress bar for each entrant.

import type { LiveChallenge, Standing } from "minesweeper-client";
import { h } from "../dom";
import { format, lookUp, nameText, t } from "../text";

export function standingRows({ challenge, standings, me }: LiveChallenge) {
  const safeCells = challenge.rows * challenge.cols - challenge.mines;
  const isOwn = ({ player_id }: Standing) => player_id === me?.player_id;
  const all = me && !standings.some(isOwn) ? [...standings, me] : standings;
  return all.map((standing) => {
    const name = nameText(standing.player_id, standing.name);
    const bar = h("div", { class: `bar ${standing.status}` });
    bar.style.setProperty("--done", `${100 - (100 * standing.safe_left) / safeCells}%`);
    return h(
      "li",
      isOwn(standing) ? { class: "own" } : {},
      h("span", {}, standing.rank ? format.number(standing.rank) : ""),
      h("span", {}, isOwn(standing) ? t.player.you(name) : name, ...ratingOf(standing)),
      h("span", {}, progressText(standing)),
      bar,
    );
  });
}

function ratingOf({ rating, rating_change }: Standing) {
  const change = rating_change === null ? "" : ` ${format.signed(rating_change)}`;
  if (rating === null) return [];
  return [" ", h("small", { class: "note" }, format.rating(rating) + change)];
}

export function progressText({ time_ms, status, safe_left, unranked_reason }: Standing) {
  if (time_ms !== null) return t.time(time_ms);
  const { noRank, status: statuses, left } = t.standings;
  return lookUp(noRank, unranked_reason) ?? lookUp(statuses, status) ?? left(safe_left);
}
