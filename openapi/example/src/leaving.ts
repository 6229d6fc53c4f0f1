// Asks before anything that would lose the player's work.

import type { LiveGame } from "minesweeper-client";

let played: LiveGame | undefined;

export function guard(live: LiveGame) {
  played = live;
  // Confirmed moves are on the server, and a reload brings them back.
  window.onbeforeunload = (event) => {
    if (live.unconfirmed) event.preventDefault();
  };
}

/** True if no game is under way, or the player agrees to leave it. */
export function mayLeaveGame(question: string) {
  const status = played?.closed ? undefined : played?.game?.status;
  return (status !== "playing" && status !== "paused") || confirm(question);
}
