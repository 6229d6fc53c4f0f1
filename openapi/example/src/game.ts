// The game's card: the board, its counters and its buttons.

import { addressOf } from "./address";
import { service } from "./api";
import { Board } from "./board";
import { type GameListener, isOver } from "./client";
import { button, element, setShown, setText } from "./dom";
import { clearError, onClick, showError } from "./errors";
import type { Cell, Game, Hint, Status } from "./schema";

const HEADLINES: Record<Status, string> = {
  ready: "Pick a cell",
  playing: "Playing",
  paused: "Paused",
  won: "You won",
  lost: "You lost",
  resigned: "Resigned",
};

/** What a challenge forbids for now. */
interface Limits {
  /** Words that cover the board. While there are any, it takes no input. */
  cover?: string;
  noHintOrPause?: boolean;
}

export function showGame(game: Game, listener: Partial<GameListener> = {}) {
  let hint: Hint | undefined;
  let limits: Limits = {};
  const isFlagged = ({ row, col }: Cell) => game.board[row]?.[col] === "#";

  const live = service.follow(game, {
    onChange(next) {
      // The solver ignores flags, so a hint holds until a cell opens.
      if (next.safe_left !== game.safe_left || isOver(next)) hint = undefined;
      game = next;
      draw();
      listener.onChange?.(game);
    },
    onError(error) {
      (listener.onError ?? showError)(error);
      draw();
    },
  });

  const table = element("board", HTMLTableElement);
  const board = new Board(table, game, (action, cell) => {
    if (limits.cover) return;
    if (!live.closed) clearError();
    // `protect_flags` would make a click on a hinted flag do nothing.
    const isHinted = cell.row === hint?.row && cell.col === hint.col;
    if (action === "reveal" && isHinted && isFlagged(cell)) live.move("unflag", cell);
    live.move(action, cell);
  });

  function headline() {
    if (live.closed) return "Deleted";
    if (limits.cover) return "Get ready";
    return game.start && game.status === "ready" ? "Start at the ring" : HEADLINES[game.status];
  }

  function ranking() {
    if (game.challenge_id) return "";
    if (game.ranked) return "Ranked. A hint or a pause ends that.";
    return `Not ranked: ${game.unranked_reason}.`;
  }

  function explain(hint: Hint) {
    const verdict = hint.technique === "guess" ? "A guess: it may be a mine." : "Safe.";
    return `${verdict} ${hint.explanation}`;
  }

  function draw() {
    const isPaused = game.status === "paused";
    const hasEnded = live.closed || isOver(game);
    board.draw(game, hint);
    table.classList.toggle("dimmed", isPaused || Boolean(limits.cover));
    setText("cover", limits.cover ?? "");
    setText("status", headline());
    setText("mines-left", String(game.mines_left));
    setText("mines-word", Math.abs(game.mines_left) === 1 ? "mine" : "mines");
    setText("explanation", hint ? explain(hint) : "");
    setText("pause", isPaused ? "Resume" : "Pause");
    setText("ranking", ranking());
    button("hint").disabled = hasEnded || isPaused;
    button("pause").disabled = hasEnded || game.status === "ready";
    setShown("hint", !limits.noHintOrPause);
    setShown("pause", !limits.noHintOrPause);
    // Without a `result` the mines are hidden, and the board cannot be played again.
    const canUndo = game.status === "lost" && game.result !== null && !game.challenge_id;
    setShown("take-back", canUndo && !live.closed);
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
  onClick(button("take-back"), async () => {
    const again = await service.createGame({ from_game: game.id, at_version: game.version - 1 });
    location.assign(addressOf("game", again.id));
  });
  button("flag-mode").onclick = () => {
    board.flagMode = !board.flagMode;
    button("flag-mode").setAttribute("aria-pressed", String(board.flagMode));
  };

  setShown("game", true);
  draw();
  setInterval(drawClock, 100);
  if (game.status === "ready") {
    live.warmUp();
    if (game.start) board.focus(game.start);
  }

  function limit(next: Limits) {
    if (next.cover === limits.cover && next.noHintOrPause === limits.noHintOrPause) return;
    limits = next;
    draw();
    // The player may have scrolled away, and must not miss the start.
    if (!limits.cover || !game.start) return;
    element("cards", HTMLElement).scrollIntoView({ block: "nearest" });
    board.focus(game.start);
  }

  return { live, limit };
}
