// This module says who won a match, and why.

import type { Challenge, Standing } from "minesweeper-client";
import { nameText, t } from "../text";

type Entrant = Pick<Standing, "player_id" | "name"> & Partial<Standing>;

/**
 * Describes the result as the player with `ownId` sees it. `side` is undefined for a watcher. This
 * returns undefined until the match is settled.
 */
export function matchResult(match: Challenge, entrants: Entrant[], ownId?: string | null) {
  if (match.outcome === null) return undefined;
  // A player who was banned or deleted is not among the entrants.
  const winner = entrants.find(({ player_id }) => player_id === match.winner_id);
  const loser = entrants.find((each) => each !== winner);
  const call = (entrant?: Entrant) => {
    if (!entrant) return t.match.formerPlayer;
    return entrant.player_id === ownId ? t.match.you : nameText(entrant.player_id, entrant.name);
  };

  function reason() {
    if (match.outcome === "cleared") return t.match.cleared(call(winner));
    if (match.outcome === "conceded") return t.match.conceded(call(loser));
    if (match.outcome === "draw") {
      const safeCells = match.rows * match.cols - match.mines;
      const isUnplayed = entrants.every(({ safe_left }) => safe_left === safeCells);
      return isUnplayed ? t.match.unplayed : t.match.level;
    }
    // A later release may add outcomes.
    if (match.outcome !== "ahead") return "";
    if (!loser) return t.match.opponentGone;
    const isDisqualified = ["batched", "too_fast"].includes(loser.unranked_reason ?? "");
    return isDisqualified ? t.match.disqualified(call(loser)) : t.match.ahead(call(winner));
  }

  const side = sideOf(match, entrants, ownId);
  const headline = side ? t.match.results[side] : t.match.wonBy(call(winner));
  return { side, headline, reason: reason() };
}

function sideOf({ outcome, winner_id }: Challenge, entrants: Entrant[], ownId?: string | null) {
  if (outcome === "draw") return "draw" as const;
  if (!entrants.some(({ player_id }) => player_id === ownId)) return undefined;
  return winner_id === ownId ? ("won" as const) : ("lost" as const);
}
