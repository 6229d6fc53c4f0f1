// This card shows a live game: the board, its counters and its buttons.

import { type ApiError, isOver, type LiveGame } from "minesweeper-client";
import type { Cell, Game, Hint, MoveAction } from "minesweeper-client";
import { onClick } from "../actions";
import { h, setText } from "../dom";
import { guardGame } from "../leaving";
import { clearError, clearErrorWith, showError, showMessage } from "../messages";
import { service } from "../service";
import { format, t } from "../text";
import { changeText } from "./announcements";
import { Board, type Mark, marksOf } from "./board";

export type Role = "owner" | "member" | "watcher";

type Command = "pause" | "resume" | "resign";

/** What a screen shows at the top of the card, such as the result of a match. */
export interface Headline {
  /** This replaces the game's status. The bar then takes its colour from `tone` alone. */
  text?: string;
  tone?: "won" | "lost" | "draw";
  /** This is a line below the status. */
  detail?: string;
}

interface Options {
  /** Returns the player's role, which can change during a co-op game. The default is the owner. */
  roleIn?: (game: Game) => Role;
  marks?: (game: Game) => Mark[];
  headline?: (game: Game) => Headline;
  onChange: (game: Game) => void;
  onError?: (error: ApiError) => void;
  /** Returns a time to show in place of the game's own, such as the time of a race. */
  clockMs?: (game: Game) => number | undefined;
}

export class GameCard {
  readonly element = h("section", { class: "card game", "aria-label": t.game.label });
  /** This is the row of buttons. A screen may add its own buttons to it. */
  readonly tools = h("div", { class: "tools" });
  live: LiveGame;
  private hint?: Hint | "too-late";
  /** This is the command that the service has not answered yet. */
  private awaited?: Command;
  /**
   * The restrictions that the screen has set. A `cover` is text that hides the board and blocks
   * input. `isSealed` hides the hint and pause buttons.
   */
  private limits = { cover: "", isSealed: false };
  private clockTimer?: number;

  private readonly board: Board;
  private readonly mines = h("span", { id: "mines-left" });
  private readonly status = h("b", { role: "status" });
  private readonly clock = h("b", { role: "timer" });
  private readonly counters = h(
    "div",
    { class: "counters" },
    this.mines,
    this.status,
    h("span", {}, this.clock, " ", t.game.seconds),
  );
  private readonly detail = h("p", { id: "detail" });
  private readonly cover = h("p", { id: "cover", "aria-live": "assertive" });
  private readonly spoken = h("div", { id: "spoken", class: "spoken", "aria-live": "polite" });
  private readonly explanation = h("p", { id: "explanation", "aria-live": "polite" });
  private readonly flagButton = h("button", { "aria-pressed": "false" }, t.game.flagMode);
  private readonly hintButton = h("button", {}, t.game.hint);
  private readonly pauseButton = h("button");

  constructor(
    public game: Game,
    private readonly options: Options,
  ) {
    this.board = new Board(game, (action, cell) => this.play(action, cell));
    this.tools.append(this.flagButton, this.hintButton, this.pauseButton);
    this.element.append(
      h("div", { class: "status-bar" }, this.counters, this.detail),
      h("div", { class: "stack" }, this.board.element, this.cover),
      this.explanation,
      this.tools,
      this.spoken,
    );
    this.flagButton.onclick = () => {
      this.board.flagMode = !this.board.flagMode;
      this.flagButton.ariaPressed = String(this.board.flagMode);
    };
    onClick(this.hintButton, () => this.askForHint());
    onClick(this.pauseButton, () =>
      this.control(this.game.status === "paused" ? "resume" : "pause"),
    );
    this.live = this.follow(game);
  }

  get role() {
    return this.options.roleIn?.(this.game) ?? "owner";
  }

  get hasEnded() {
    return this.live.closed || isOver(this.game);
  }

  showIn(screen: HTMLElement) {
    screen.prepend(this.element);
    this.draw();
    this.clockTimer = setInterval(() => this.drawClock(), 100);
    if (this.game.status === "ready" && this.role !== "watcher") this.goToStart();
  }

  /** Scrolls to the card, and moves the keyboard focus to its board. */
  focus() {
    this.element.scrollIntoView({ block: "nearest" });
    this.board.takeFocusBack();
  }

  close() {
    clearInterval(this.clockTimer);
    this.live.close();
    this.element.remove();
  }

  /** Pauses, resumes or resigns. A later click could not be played, so the board waits too. */
  async control(command: Command) {
    this.awaited = command;
    this.draw();
    try {
      await this.live.control(command);
    } finally {
      this.awaited = undefined;
      this.draw();
    }
  }

  /**
   * Switches to a game that continues from an earlier position of this board, without scrolling.
   */
  takeBackTo(game: Game) {
    this.live.close();
    this.live = this.follow((this.game = game));
    this.draw();
    setText(this.spoken, t.spoken.takenBack);
    this.board.takeFocusBack();
  }

  limit(next: GameCard["limits"]) {
    const { cover, isSealed } = this.limits;
    if (next.cover === cover && next.isSealed === isSealed) return;
    this.limits = next;
    this.draw();
    // The player may have scrolled away, and must not miss the start.
    if (next.cover && next.cover !== cover) this.goToStart();
  }

  /** Draws the status again. Call it when the result of `options.headline` may have changed. */
  drawHeadline() {
    const { text, tone, detail = "" } = this.options.headline?.(this.game) ?? {};
    setText(this.status, text ?? this.statusText());
    this.counters.className = `counters ${text ? (tone ?? "") : this.game.status}`;
    setText(this.detail, detail);
    // During play the detail keeps to one line, or the board would move under the pointer.
    this.detail.classList.toggle("one-line", !text);
  }

  private async askForHint() {
    const { safe_left } = this.game;
    const hint = await this.live.hint();
    // A friend or another window may have played while the hint was on its way. A safe cell stays
    // safe, but the best guess may then be another cell.
    const { game } = this;
    const isOpen = !/[*#?]/.test(game.board[hint.row]?.[hint.col] ?? "");
    const hasMovedOn = game.version > hint.version && game.safe_left !== safe_left;
    if (this.hasEnded) return;
    this.hint = isOpen || (hasMovedOn && hint.technique === "guess") ? "too-late" : hint;
    this.draw();
    if (this.hint !== "too-late") this.scrollToHint(hint);
  }

  private scrollToHint(hint: Hint) {
    // The hint's text may float over the bottom of the window, so the cells must stay above it.
    this.element.style.setProperty("--hint-height", `${this.explanation.offsetHeight}px`);
    this.tools.scrollIntoView({ block: "nearest" });
    for (const cell of hint.evidence) this.board.scrollTo(cell);
    // The hinted cell comes last, so that it is in view even if the numbers do not all fit.
    this.board.focus(hint);
  }

  private get hinted() {
    return this.hint === "too-late" ? undefined : this.hint;
  }

  private goToStart() {
    // Do not take the focus away from a player who is typing their name or copying the link.
    if (!this.game.start || document.activeElement instanceof HTMLInputElement) return;
    this.board.table.scrollIntoView({ block: "nearest" });
    this.board.focus(this.game.start);
  }

  private follow(game: Game) {
    const live = service.follow(game, {
      onChange: (next) => {
        // The solver ignores flags, so a hint stays valid until a cell opens.
        const hasOpened =
          next.safe_left !== this.game.safe_left || next.lives_left !== this.game.lives_left;
        if (hasOpened || isOver(next)) this.hint = undefined;
        if (next.status !== this.game.status) clearErrorWith("game_paused", "start_required");
        const change = changeText(this.game, next);
        if (change) setText(this.spoken, change);
        this.game = next;
        this.draw();
        this.options.onChange(next);
      },
      onError: (error) => {
        const isResumed = error.code === "game_paused" && this.game.status !== "paused";
        if (isResumed) showMessage(t.messages.clickedInPause);
        else (this.options.onError ?? showError)(error);
        this.draw();
        this.options.onChange(this.game);
      },
    });
    live.subscribe(() => this.board.press(live.pending));
    if (this.role !== "watcher") guardGame(live);
    return live;
  }

  private play(action: MoveAction, cell: Cell) {
    if (this.role === "watcher" || this.limits.cover || this.awaited || this.hasEnded) return;
    clearError();
    // With `protect_flags`, a flagged cell cannot be revealed. So unflag a hinted cell first.
    const isHinted = cell.row === this.hinted?.row && cell.col === this.hinted.col;
    const isFlagged = this.game.board[cell.row]?.[cell.col] === "#";
    if (action === "reveal" && isHinted && isFlagged) this.live.move("unflag", cell);
    this.live.move(action, cell);
  }

  private draw() {
    const { game, hinted: hint, limits, awaited } = this;
    const isPaused = game.status === "paused";
    const waiting = awaited && t.game.waitingFor[awaited];
    const cover = waiting ?? (isPaused ? t.game.status.paused : limits.cover);
    const start: Mark[] = game.start && game.status === "ready" ? [[game.start, "start"]] : [];
    const marks = [...(this.options.marks?.(game) ?? []), ...(hint ? marksOf(hint) : start)];
    this.board.draw(game.board, marks);
    this.board.table.ariaReadOnly = `${this.role === "watcher"}`;
    this.board.table.classList.toggle("covered", Boolean(cover));
    this.element.className = `card game ${game.status}`;
    setText(this.cover, cover);
    this.cover.classList.toggle("countdown", cover === limits.cover);
    this.drawHeadline();
    const apology = this.hint ? t.game.hintTooLate : "";
    setText(this.explanation, hint ? explain(hint, game) : apology);
    this.mines.replaceChildren(...counter(game.mines_left, t.game.mines));
    if (game.lives > 1) {
      this.mines.append(h("span", { id: "lives-left" }, ...counter(game.lives_left, t.game.lives)));
    }

    this.flagButton.hidden = this.hasEnded || this.role === "watcher";
    this.hintButton.hidden = this.pauseButton.hidden = this.flagButton.hidden || limits.isSealed;
    // Only the owner may pause, but any member may resume.
    this.pauseButton.hidden ||= this.role !== "owner" && !isPaused;
    this.hintButton.disabled = isPaused || Boolean(awaited);
    this.pauseButton.disabled = game.status === "ready";
    setText(this.pauseButton, isPaused ? t.game.resume : t.game.pause);
    this.drawClock();
  }

  private drawClock() {
    const ms = this.options.clockMs?.(this.game) ?? this.live.elapsedMs;
    setText(this.clock, isOver(this.game) ? format.seconds(ms) : format.roughSeconds(ms));
  }

  private statusText() {
    const { status, start } = this.game;
    if (this.live.closed) return t.game.deleted;
    if (this.awaited) return t.game.waitingFor[this.awaited];
    if (this.role === "watcher") return t.game.watchedStatus[status];
    if (this.limits.cover) return t.game.getReady;
    return start && status === "ready" ? t.game.startAtRing : t.game.status[status];
  }
}

function counter(count: number, units: typeof t.game.mines) {
  return [h("b", {}, format.number(count)), " ", format.plural(count, units)];
}

function explain({ technique, explanation }: Hint, { forgiving }: Game) {
  const guess = forgiving ? t.game.safeGuess : t.game.guess;
  return t.sentences([technique === "guess" ? guess : t.game.safe, explanation]);
}
