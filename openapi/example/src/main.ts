// The page. It shows one game, named in its address, so the address can be shared or reloaded.

import { Service, token } from "./api";
import { Board } from "./board";
import { ApiError, isOver } from "./client";
import type { Cell, Game, Hint, Player, PresetSize, Status } from "./schema";

const HEADLINES: Record<Status, string> = {
  ready: "Pick a cell",
  playing: "Playing",
  paused: "Paused",
  won: "You won",
  lost: "You lost",
  resigned: "Resigned",
};

const BANNED = "A moderator has banned this player. You can still watch games.";
const SIGNED_OUT = "You were signed out. Start again as a new guest, with no name or history?";

const service = new Service((connected) =>
  setText("notice", connected ? "" : "No answer from the service. Reconnecting…"),
);

function element<T>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`The page has no ${kind.name} #${id}`);
}

const button = (id: string) => element(id, HTMLButtonElement);

// Never innerHTML: what the server sends stays text.
function setText(id: string, text: string) {
  const target = element(id, HTMLElement);
  // A screen reader would repeat an unchanged text that is set again.
  if (target.textContent !== text) target.textContent = text;
}

function showError(error: Error) {
  const code = error instanceof ApiError ? error.code : undefined;
  // Only the player may give the account up, so the token stays until they answer.
  const isSignedOut = Boolean(token) && code === "unauthorized";
  button("new-guest").hidden = !isSignedOut;
  setText("error", isSignedOut ? SIGNED_OUT : code === "banned" ? BANNED : error.message);
}

function clearError() {
  setText("error", "");
  button("new-guest").hidden = true;
}

function onClick(target: HTMLButtonElement, action: () => Promise<void>) {
  target.onclick = () => {
    clearError();
    action().catch(showError);
  };
}

function showPlayer({ name, banned }: Player) {
  setText("player", name ? `Playing as ${name}.` : "A guest needs a name to be on a leaderboard.");
  if (banned) setText("error", BANNED);
  const form = element("naming", HTMLFormElement);
  form.hidden = banned || name !== null;
  form.onsubmit = (event) => {
    event.preventDefault();
    clearError();
    service.setName(element("name", HTMLInputElement).value).then(showPlayer, showError);
  };
}

function play(game: Game) {
  let hint: Hint | undefined;
  const isFlagged = ({ row, col }: Cell) => game.board[row]?.[col] === "#";

  const live = service.follow(game, {
    onChange(next) {
      // The solver ignores flags, so a hint holds until a cell opens.
      if (next.safe_left !== game.safe_left || isOver(next)) hint = undefined;
      game = next;
      draw();
    },
    onError(error) {
      showError(error);
      draw();
    },
  });

  const table = element("board", HTMLTableElement);
  const board = new Board(table, game, (action, cell) => {
    if (!live.closed) clearError();
    // `protect_flags` would make a click on a hinted flag do nothing.
    const isHinted = cell.row === hint?.row && cell.col === hint.col;
    if (action === "reveal" && isHinted && isFlagged(cell)) live.move("unflag", cell);
    live.move(action, cell);
  });

  function headline() {
    if (live.closed) return "Deleted";
    return game.start && game.status === "ready" ? "Start at the ring" : HEADLINES[game.status];
  }

  function explain(hint: Hint) {
    const verdict = hint.technique === "guess" ? "A guess: it may be a mine." : "Safe.";
    const flag = isFlagged(hint) ? " A click takes its flag off and opens it." : "";
    return `${verdict}${flag} ${hint.explanation}`;
  }

  function draw() {
    const isPaused = game.status === "paused";
    const hasEnded = live.closed || isOver(game);
    board.draw(game, hint);
    table.classList.toggle("paused", isPaused);
    setText("status", headline());
    setText("mines-left", String(game.mines_left));
    setText("mines-word", Math.abs(game.mines_left) === 1 ? "mine" : "mines");
    setText("explanation", hint ? explain(hint) : "");
    setText("pause", isPaused ? "Resume" : "Pause");
    const unranked = `Not ranked: ${game.unranked_reason}.`;
    setText("ranking", game.ranked ? "Ranked. A hint or a pause ends that." : unranked);
    button("hint").disabled = hasEnded || isPaused;
    button("pause").disabled = hasEnded || game.status === "ready";
    drawClock();
  }

  function drawClock() {
    setText("clock", (live.elapsedMs / 1000).toFixed(1));
  }

  onClick(button("hint"), async () => {
    hint = await live.hint();
    draw();
    board.focus(hint);
  });
  onClick(button("pause"), () => live.control(game.status === "paused" ? "resume" : "pause"));
  button("flag-mode").onclick = () => {
    board.flagMode = !board.flagMode;
    button("flag-mode").setAttribute("aria-pressed", String(board.flagMode));
  };

  element("game", HTMLElement).hidden = false;
  draw();
  setInterval(drawClock, 100);
  if (game.status !== "ready") return;
  live.warmUp();
  if (game.start) board.focus(game.start);
}

function addressOf(gameId: string) {
  const address = new URL(location.href);
  address.searchParams.set("game", gameId);
  return address;
}

async function newGameAddress(size?: PresetSize) {
  // Field by field: a reply may gain fields, and a request refuses those it does not know.
  const fields = size && { rows: size.rows, cols: size.cols, mines: size.mines };
  return addressOf((await service.createGame({ ...fields, protect_flags: true })).id);
}

async function start() {
  const signUp = () => service.signUp().then(() => location.assign(addressOf("")));
  onClick(button("sign-up"), signUp);
  onClick(button("new-guest"), signUp);

  const id = new URLSearchParams(location.search).get("game");
  if (!id) return location.replace(await newGameAddress());

  document.onvisibilitychange = () => service.setStreaming(!document.hidden);
  service.setStreaming(!document.hidden);

  button("sign-up").hidden = Boolean(token);
  if (token) service.getPlayer().then(showPlayer, showError);
  for (const [name, size] of Object.entries((await service.getConfig()).presets)) {
    const preset = element("presets", HTMLElement).appendChild(document.createElement("button"));
    preset.textContent = name;
    onClick(preset, async () => location.assign(await newGameAddress(size)));
  }
  play(await service.getGame(id));
}

start().catch(showError);
