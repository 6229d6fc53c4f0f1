// This module asks for confirmation before the player leaves a game or a match, or loses unsent
// moves.

import { isOver, type LiveGame } from "minesweeper-client";
import { onClick } from "./actions";
import { parameter } from "./address";
import { t } from "./text";

let played: LiveGame | undefined;
let isInMatch = () => false;
let hasAgreed = false;

export function guardGame(live: LiveGame) {
  played = live;
}

/** Warns before the player leaves the page, for as long as `isAtStake` returns true. */
export function guardMatch(isAtStake: () => boolean) {
  isInMatch = isAtStake;
}

/** Returns true if no game is in progress, or if the player agrees to leave it. */
export function mayLeaveGame(question: string) {
  const status = played?.closed ? undefined : played?.game?.status;
  return (status !== "playing" && status !== "paused") || confirm(question);
}

/** Returns true if the player is in a game, or is waiting for one to start. */
export function isOccupied() {
  if (parameter("queue")) return true;
  const game = played?.closed ? undefined : played?.game;
  // The player may still be entering the challenge.
  if (!game) return Boolean(parameter("challenge"));
  if (game.status !== "ready") return !isOver(game);
  return Boolean(played?.unconfirmed || game.challenge_id || game.tournament_id || game.coop);
}

/** Works like `onClick`, for a button that opens another screen. During a match, it asks first. */
export function onLeave(button: HTMLElement, leave: () => unknown) {
  onClick(button, async () => {
    if (isInMatch() && !confirm(t.match.confirmLeaving)) return;
    hasAgreed = true;
    try {
      await leave();
    } catch (error) {
      hasAgreed = false;
      throw error;
    }
  });
}

// Outside a match, only unconfirmed moves need a warning. A reload brings the others back.
window.onbeforeunload = (event) => {
  if (played?.unconfirmed || (isInMatch() && !hasAgreed)) event.preventDefault();
};
// The Back button can restore this page with its variables.
window.onpageshow = () => (hasAgreed = false);
