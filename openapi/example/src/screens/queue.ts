// This screen waits for an opponent, and then opens the screen of the match.

import { type Challenge, OutcomeUnknownError } from "minesweeper-client";
import { showAccount } from "../account";
import { addressOf } from "../address";
import { h, note, setText, setTitle } from "../dom";
import { newGameAddress } from "../menu";
import { choosePreset, chosenPreset } from "../options";
import { service } from "../service";
import { presetText, t } from "../text";

// After this long, the service pairs players of any rating. So a player who is still waiting is
// alone in the queue.
const ALONE_AFTER_MS = 16_000;

export async function showQueue(screen: HTMLElement, preset: string) {
  choosePreset(preset);
  await service.ensurePlayer();
  showAccount();

  const status = h("p", { role: "status", class: "result" }, t.queue.looking);
  const waited = h("p", { role: "timer", class: "figure" }, t.queue.waited(0));
  const board = h("p", {}, t.queue.board(presetText(chosenPreset())));
  const alone = h("p", { class: "advice", "aria-live": "polite" });
  const cancel = h("button", {}, t.queue.cancel);
  const card = h("section", { class: "card side", "aria-label": t.queue.label });
  card.append(status, waited, board, note(t.match.rules), alone, cancel);
  screen.append(card);
  setTitle(t.queue.looking);

  const leaving = new AbortController();
  cancel.onclick = window.onpagehide = () => leaving.abort();
  function onWait(ms: number) {
    setText(waited, t.queue.waited(ms));
    if (ms > ALONE_AFTER_MS) setText(alone, t.queue.alone);
  }

  function report(text: string, ...more: Node[]) {
    setText(status, text);
    setTitle(t.queue.label);
    status.className = "";
    for (const other of [...card.children]) if (other !== status) other.remove();
    card.append(...more);
  }

  function open(match: Challenge) {
    const href = addressOf("challenge", match.id);
    if (match.status !== "closed") location.replace(href);
    else report(t.queue.missed, h("p", {}, h("a", { href }, t.queue.seeResult)));
  }

  // The call waits until the service answers again.
  async function lookForMatch() {
    const query = { kind: "match", limit: 1 } as const;
    const [latest] = (await service.call("GET /v1/players/me/challenges", { query })).items;
    if (latest && latest.challenge.status !== "closed") open(latest.challenge);
    else report(t.queue.noMatch);
  }

  try {
    const options = { preset: chosenPreset(), protect_flags: true, signal: leaving.signal, onWait };
    open(await service.findMatch(options));
  } catch (error) {
    if (error instanceof OutcomeUnknownError) {
      report(error.message);
      return lookForMatch();
    }
    card.remove();
    if (error === leaving.signal.reason) location.replace(await newGameAddress());
    else throw error;
  }
}
