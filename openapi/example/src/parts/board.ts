// This module draws the board as a table of buttons. It handles the mouse, the keyboard and touch.

import type { Advice, Cell, MoveAction } from "minesweeper-client";
import { h } from "../dom";
import { lookUp, t } from "../text";
import { cellText } from "./announcements";

const ARROWS: Record<string, Cell> = {
  ArrowUp: { row: -1, col: 0 },
  ArrowDown: { row: 1, col: 0 },
  ArrowLeft: { row: 0, col: -1 },
  ArrowRight: { row: 0, col: 1 },
};

/** A mark is a highlight on a cell. Its name is a CSS class. */
export type Mark = [Cell, keyof typeof t.board.marks | `member-${number}`];

export function marksOf(advice?: Advice | null): Mark[] {
  if (!advice) return [];
  const evidence = advice.evidence.map((cell): Mark => [cell, "evidence"]);
  return [...evidence, [advice, advice.technique === "guess" ? "guessed" : "hinted"]];
}

const HOLD_MS = 350;

export class Board {
  readonly table = h("table", { role: "grid", "aria-label": t.board.label });
  /** A board that is larger than its card scrolls inside this element. */
  readonly element = h("div", { class: "scroller" }, this.table);
  /** While this is true, a click on a hidden cell flags it. */
  flagMode = false;
  private readonly buttons: HTMLButtonElement[][];
  private tabStop?: HTMLButtonElement;
  private pressed: readonly Cell[] = [];

  constructor(
    { rows, cols }: { rows: number; cols: number },
    private readonly onMove: (action: MoveAction, cell: Cell) => void = () => {},
  ) {
    this.table.classList.toggle("small", cols <= 9);
    this.element.classList.toggle("tall", rows > 9);
    // A right click that just misses a cell must not open the browser's menu.
    this.element.oncontextmenu = (event) => event.preventDefault();
    this.buttons = Array.from({ length: rows }, (_, row) => {
      const line = this.table.insertRow();
      return Array.from({ length: cols }, (_, col) =>
        line.insertCell().appendChild(this.newButton({ row, col })),
      );
    });
    this.moveTabStop({ row: 0, col: 0 });
    // On a new page nothing has the focus. Let an arrow key jump to the board, to save Tab presses.
    document.onkeydown = ({ key, target }) => {
      if (target === document.body && ARROWS[key]) this.takeFocusBack();
    };
  }

  draw(board: string[], marks: Mark[]) {
    const marksOn = new Map<HTMLButtonElement | undefined, Mark[1][]>();
    for (const [cell, mark] of marks) {
      marksOn.set(this.at(cell), [...(marksOn.get(this.at(cell)) ?? []), mark]);
    }
    this.buttons.forEach((line, row) =>
      line.forEach((button, col) => {
        const [symbol, own] = [board[row]?.[col] ?? "*", marksOn.get(button) ?? []];
        if (button.dataset.symbol === symbol && button.className === own.join(" ")) return;
        button.dataset.symbol = symbol;
        button.className = own.join(" ");
        // The style sheet draws the flags and the mines.
        button.textContent = /[1-8?]/.test(symbol) ? symbol : "";
        const words = own.map((mark) => lookUp(t.board.marks, mark) ?? t.board.friendsMove);
        button.ariaLabel = t.phrases([cellText({ row, col }, symbol), ...words]);
      }),
    );
  }

  /** Draws these cells as pressed. It runs at every click, so it leaves the other cells alone. */
  press(cells: readonly Cell[]) {
    if (cells === this.pressed) return;
    for (const cell of this.pressed) this.at(cell)?.removeAttribute("data-pressed");
    for (const cell of cells) this.at(cell)?.setAttribute("data-pressed", "");
    this.pressed = cells;
  }

  /** Moves the keyboard focus back to the cell that had it last, without scrolling. */
  takeFocusBack() {
    this.tabStop?.focus({ preventScroll: true });
  }

  focus(cell: Cell) {
    this.at(cell)?.focus({ preventScroll: true });
    this.scrollTo(cell);
  }

  /** Scrolls the board and the page as little as possible to bring a cell into view. */
  scrollTo(cell: Cell) {
    this.at(cell)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** Returns true if the board is scrolled so that the whole of this cell shows. */
  shows(cell: Cell) {
    const [box, view] = [this.boxOf(cell), this.element.getBoundingClientRect()];
    const fitsAcross = box.left >= view.left && box.right <= view.right;
    return fitsAcross && box.top >= view.top && box.bottom <= view.bottom;
  }

  /** Scrolls the board, but not the page, to centre a cell. It shows `other` too if both fit. */
  centreOn(cell: Cell, other?: Cell | null) {
    this.centreBetween(cell, other ?? cell);
    if (!this.shows(cell)) this.centreBetween(cell, cell);
  }

  private centreBetween(one: Cell, other: Cell) {
    const [a, b, view] = [this.boxOf(one), this.boxOf(other), this.element.getBoundingClientRect()];
    this.element.scrollBy(
      (a.left + b.right - view.left - view.right) / 2,
      (a.top + b.bottom - view.top - view.bottom) / 2,
    );
  }

  private boxOf(cell: Cell) {
    return (this.at(cell) ?? this.table).getBoundingClientRect();
  }

  private at({ row, col }: Cell) {
    return this.buttons[row]?.[col];
  }

  // The whole board is a single Tab stop. The arrow keys move the focus within it.
  private moveTabStop(cell: Cell) {
    this.tabStop?.setAttribute("tabindex", "-1");
    this.tabStop = this.at(cell);
    this.tabStop?.setAttribute("tabindex", "0");
  }

  private newButton(cell: Cell) {
    const button = h("button", { tabindex: "-1" });
    const isOpen = () => /\d/.test(button.dataset.symbol ?? "");
    const toggleFlag = () => this.onMove(button.dataset.symbol === "#" ? "unflag" : "flag", cell);

    // iOS has no event for a long press, so we time the press here. Android also sends
    // `contextmenu` for it, and both systems may send a click afterwards. `finger` tracks the
    // press, so that one press makes only one move.
    let finger: "down" | "held" | undefined;
    let holdTimer: number | undefined;
    const hold = () => {
      if (finger !== "down") return;
      finger = "held";
      if (isOpen()) this.onMove("chord", cell);
      else toggleFlag();
    };

    button.onfocus = () => this.moveTabStop(cell);
    button.onpointerdown = (event) => {
      // Safari does not focus a button that is clicked.
      this.moveTabStop(cell);
      finger = event.pointerType === "touch" ? "down" : undefined;
      if (finger) holdTimer = setTimeout(hold, HOLD_MS);
    };
    // The browser cancels the pointer when the finger starts to scroll.
    button.onpointerup = button.onpointercancel = () => clearTimeout(holdTimer);
    button.onclick = () => {
      if (finger === "held") return;
      if (isOpen()) this.onMove("chord", cell);
      else if (this.flagMode) toggleFlag();
      else this.onMove("reveal", cell);
    };
    button.oncontextmenu = (event) => {
      event.preventDefault();
      if (finger) hold();
      else toggleFlag();
    };
    button.onkeydown = (event) => {
      finger = undefined;
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const step = ARROWS[event.key];
      if (step) this.focus({ row: cell.row + step.row, col: cell.col + step.col });
      else if (event.key.toLowerCase() !== "f") return;
      else if (!event.repeat) toggleFlag();
      event.preventDefault();
    };
    return button;
  }
}
