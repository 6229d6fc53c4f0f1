// This module shows errors and outages in a bar at the bottom of the window.

import { ApiError, OutcomeUnknownError } from "minesweeper-client";
import { byId, h, setText } from "./dom";
import { lookUp, t } from "./text";

const notice = h("p", { id: "notice", "aria-live": "polite" });
const alert = h("p", { id: "error", role: "alert" });
const dismiss = h("button", { hidden: "" }, t.messages.dismiss);
export const newGuest = h("button", { hidden: "" }, t.messages.newGuest);
const bar = h("div", { class: "tools error-bar" }, alert, newGuest, dismiss);
byId("messages").append(notice, bar);

let shownCode: string | undefined;

export const codeOf = (error: unknown) => (error instanceof ApiError ? error.code : undefined);

export function showConnection(isConnected: boolean) {
  setText(notice, isConnected ? "" : t.messages.reconnecting);
}

export function showMessage(text: string, code?: string) {
  shownCode = code;
  setText(alert, text);
  bar.classList.toggle("shown", Boolean(text));
  dismiss.hidden = !text;
  // Replacing the token abandons the account, so offer a button and let the player decide.
  newGuest.hidden = code !== "unauthorized";
}

export function showError(error: unknown) {
  showMessage(errorText(error), codeOf(error));
  return undefined;
}

export function clearError() {
  if (!dismiss.hidden) showMessage("");
}

/** Clears the error only if it has one of these codes. Call it when their cause has gone. */
export function clearErrorWith(...codes: string[]) {
  if (shownCode && codes.includes(shownCode)) clearError();
}

function errorText(error: unknown) {
  // The client words its own errors in the connection's language, as the service does.
  if (error instanceof OutcomeUnknownError) return error.message;
  if (!(error instanceof ApiError)) return t.messages.broken(`${error}`);
  // A reply without a code came from a proxy.
  if (!error.code) return t.messages.badReply;
  return lookUp(t.errors, error.code) ?? error.errors[0]?.detail ?? error.message;
}

dismiss.onclick = clearError;
addEventListener("keydown", ({ key }) => key === "Escape" && clearError());
// Show uncaught errors. Otherwise an invalid `?api=` or blocked storage would leave a blank page.
addEventListener("error", ({ error }) => error && showError(error));
