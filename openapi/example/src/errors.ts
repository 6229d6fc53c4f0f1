// Tells the player what failed.

import { token } from "./api";
import { ApiError } from "./client";
import { setShown, setText } from "./dom";

export const BANNED = "A moderator has banned this player. You can still watch games.";
const SIGNED_OUT = "You were signed out. Start again as a new guest, with no name or history?";
const DEAD_LINK = "This challenge does not exist. The link may be cut short, or too old.";

export const codeOf = (error: Error) => (error instanceof ApiError ? error.code : undefined);

export function showError(error: Error) {
  const code = codeOf(error);
  // Only the player may give the account up, so the token stays until they answer.
  const isSignedOut = Boolean(token) && code === "unauthorized";
  setShown("new-guest", isSignedOut);
  const messages: Record<string, string> = { banned: BANNED, challenge_not_found: DEAD_LINK };
  setText("error", isSignedOut ? SIGNED_OUT : (messages[code ?? ""] ?? error.message));
}

export function clearError() {
  setText("error", "");
  setShown("new-guest", false);
}

export function onClick(target: HTMLButtonElement, action: () => Promise<unknown>) {
  let isRunning = false;
  target.onclick = () => {
    // A double click must not make two guests or two races.
    if (isRunning) return;
    isRunning = true;
    clearError();
    action()
      .catch(showError)
      .finally(() => (isRunning = false));
  };
}
