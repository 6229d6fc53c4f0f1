// This module imports a replay file that the player drops on the page or chooses, and then opens
// the game's review.

import type { ReplayFormat } from "minesweeper-client";
import { addressOf } from "./address";
import { byId, h, setText } from "./dom";
import { onFileDrop } from "./file-drop";
import { isOccupied } from "./leaving";
import { clearError, showError, showMessage } from "./messages";
import { service } from "./service";
import { t } from "./text";

const FORMATS: ReplayFormat[] = ["avf", "evf", "mvf", "rmv"];
export const ENDINGS = FORMATS.map((format) => `.${format}`);

const picker = h("input", { type: "file", hidden: "" });
const status = h("p", { id: "import-status", "aria-live": "polite" });
// A browser does not report how much of a `fetch` it has sent, so the bar has no value.
const progress = h("progress", { "aria-labelledby": status.id, hidden: "" });
const link = h("a", { target: "_blank", hidden: "" }, t.replay.openReview);
const close = h("button", { hidden: "" });
const bar = h("div", { class: "tools import-bar" }, status, progress, link, close);

let upload: AbortController | undefined;
/** This is the last import. The same file leads to the same game again, and not to a copy. */
let imported: { file: File; id: string } | undefined;

export const chooseReplay = () => picker.click();

export function acceptReplays() {
  byId("messages").prepend(bar, picker);
  // A phone's file chooser disables the files whose endings it does not know.
  if (!matchMedia("(pointer: coarse)").matches) picker.accept = ENDINGS.join();
  picker.onchange = () => {
    receive([...(picker.files ?? [])]);
    // Otherwise choosing the same file again would be no change.
    picker.value = "";
  };
  onFileDrop(t.replay.dropHere, receive);
  close.onclick = () => {
    upload?.abort();
    drawBar("");
  };
}

function receive([file, ...others]: File[]) {
  if (!file) return;
  if (upload || others.length) return showMessage(t.replay.oneAtATime);
  const format = FORMATS.find((each) => file.name.toLowerCase().endsWith(`.${each}`));
  if (!format) return showMessage(t.replay.wrongType(file.name, ENDINGS));
  if (!file.size) return showMessage(t.replay.empty(file.name));
  void review(file, format);
}

async function review(file: File, format: ReplayFormat) {
  const { signal } = (upload = new AbortController());
  clearError();
  drawBar(t.replay.importing(file.name));
  const known = imported && isSameFile(imported.file, file) ? imported.id : undefined;
  const id = known ?? (await send(file, format, signal).catch(showUnlessCancelled));
  upload = undefined;
  if (!id || signal.aborted) return drawBar("");
  imported = { file, id };
  clearError();
  link.href = addressOf("review", id);
  drawBar(t.replay.imported(file.name));
  // Decide only now, because the player may have started a game during the upload.
  if (!isOccupied()) location.assign(link.href);

  function showUnlessCancelled(error: unknown) {
    return signal.aborted ? undefined : showError(error);
  }
}

/** Returns the id of the imported game. If the file cannot be sent, it tells the player why. */
async function send(file: File, format: ReplayFormat, signal: AbortSignal) {
  const most = (await service.call("GET /v1/config", { signal })).limits.max_replay_bytes;
  if (file.size > most) return void showMessage(t.replay.tooLarge(file.name, most / 2 ** 20));
  // Read the file first. To `fetch`, a folder or a file that has gone looks like a network failure,
  // and the client would keep trying.
  const body = await file.arrayBuffer().catch(() => undefined);
  if (!body) return void showMessage(t.replay.cannotOpen(file.name));
  return (await service.call("POST /v1/replays", { query: { format }, body, signal })).id;
}

const isSameFile = (one: File, other: File) =>
  one.name === other.name && one.size === other.size && one.lastModified === other.lastModified;

function drawBar(text: string) {
  setText(status, text);
  setText(close, upload ? t.replay.cancel : t.messages.dismiss);
  bar.classList.toggle("shown", Boolean(text));
  close.hidden = !text;
  progress.hidden = !text || !upload;
  link.hidden = !text || Boolean(upload);
}
