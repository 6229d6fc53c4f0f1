// In a race or a match, clearing the board is not the same as winning, and in a match a mine is not
// the same as losing. This module gives the headline that replaces the game's own status there.

import { type Game, isOver, type LiveChallenge } from "minesweeper-client";
import { nameText, t } from "../text";
import type { Headline } from "./game-card";
import { matchResult } from "./match-result";
import { progressText } from "./standings";

export function challengeHeadline(live: LiveChallenge, game: Game): Headline {
  if (live.challenge.kind === "match") return matchHeadline(live, game);
  if (game.status !== "won") return {};
  const rank = live.me?.rank;
  // In a daily, every ranked win counts as a win. A race has only one winner.
  if (rank === 1 || (rank && live.challenge.kind !== "race")) return {};
  return { text: rank ? t.challenge.finishedAt(rank) : t.challenge.cleared };
}

function matchHeadline({ challenge, standings, status }: LiveChallenge, game: Game): Headline {
  // The standings are empty until the first event arrives.
  const result = standings.length ? matchResult(challenge, standings, game.player_id) : undefined;
  if (result) return { text: result.headline, tone: result.side, detail: result.reason };
  const opponent = standings.find(({ player_id }) => player_id !== game.player_id);
  const progress = opponent
    ? t.match.progress(nameText(opponent.player_id, opponent.name), progressText(opponent))
    : "…";
  if (!isOver(game) && status !== "closed") return { detail: progress };
  const isOut = game.status === "lost" && status !== "closed";
  if (!isOut || !opponent) return { text: t.match.undecided, detail: progress };
  const isAhead = game.safe_left < opponent.safe_left;
  return { text: t.match.undecided, detail: isAhead ? t.match.outButAhead : t.match.outAndCaught };
}
