// The page. It shows one game, named in its address, so the address can be shared or reloaded.

import * as api from "./api";
import { Board } from "./board";
import type { Game, Hint, PresetSize, Status } from "./schema";

const HEADLINES: Record<Status, string> = {
  ready: "Pick a cell",
  playing: "Playing",
  paused: "Paused",
  won: "You won",
  lost: "You lost",
  resigned: "Resigned",
};

function element<T>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`The page has no ${kind.name} #${id}`);
}

// Never innerHTML: what the server sends stays text.
function setText(id: string, text: string) {
  const target = element(id, HTMLElement);
  // A screen reader would repeat an unchanged text that is set again.
  if (target.textContent !== text) target.textContent = text;
}

function showError(error: Error) {
  setText("error", error.message);
}

function play(game: Game) {
  let receivedAt = performance.now();
  let hint: Hint | undefined;

  const board = new Board(element("board", HTMLTableElement), game, (action, cell) =>
    attempt(async () => accept(await api.move(game.id, action, cell))),
  );

  // Replies and events arrive in any order, and each is the whole game: the newest wins.
  function accept(next: Game) {
    if (next.version <= game.version) return;
    game = next;
    receivedAt = performance.now();
    draw();
  }

  function attempt(call: () => Promise<void>) {
    setText("error", "");
    call().catch((error: Error) => {
      if (error instanceof api.ApiError && error.problem?.game) accept(error.problem.game);
      showError(error);
    });
  }

  function draw() {
    // Asking for a hint raises the version itself, so only a later version outdates the hint.
    if (hint && hint.version < game.version) hint = undefined;
    board.draw(game, hint);
    setText("status", HEADLINES[game.status]);
    setText("mines-left", String(game.mines_left));
    setText("explanation", hint?.explanation ?? "");
    drawClock();
  }

  function drawClock() {
    const sinceReply = game.status === "playing" ? performance.now() - receivedAt : 0;
    setText("clock", ((game.elapsed_ms + sinceReply) / 1000).toFixed(1));
  }

  element("hint", HTMLButtonElement).onclick = () =>
    attempt(async () => {
      hint = await api.getHint(game.id);
      board.focus(hint);
      draw();
    });

  draw();
  if (game.start) board.focus(game.start);
  setInterval(drawClock, 100);
  api.follow(game.id, accept, showError);
}

async function newGameAddress(size?: PresetSize) {
  // Field by field: a reply may gain fields, and a request refuses those it does not know.
  const fields = size && { rows: size.rows, cols: size.cols, mines: size.mines };
  const game = await api.createGame({ ...fields, protect_flags: true });
  const address = new URL(location.href);
  address.searchParams.set("game", game.id);
  return address;
}

async function start() {
  const id = new URLSearchParams(location.search).get("game");
  if (!id) return location.replace(await newGameAddress());

  for (const [name, size] of Object.entries((await api.getConfig()).presets)) {
    const button = element("presets", HTMLElement).appendChild(document.createElement("button"));
    button.textContent = name;
    button.onclick = () => newGameAddress(size).then((next) => location.assign(next), showError);
  }
  play(await api.getGame(id));
}

start().catch(showError);
