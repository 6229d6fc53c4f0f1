// The board as a table of buttons, for the mouse and the keyboard.

import type { Cell, Game, Hint, MoveAction } from "./schema";

// A digit needs no entry: it is its own glyph and label.
const LOOKS: Record<string, { glyph: string; label: string }> = {
  "*": { glyph: "", label: "hidden" },
  "#": { glyph: "⚑", label: "flagged" },
  "?": { glyph: "?", label: "question mark" },
  "0": { glyph: "", label: "empty" },
  X: { glyph: "✹", label: "exploded mine" },
  M: { glyph: "✹", label: "mine" },
  "!": { glyph: "✕", label: "wrong flag" },
};

const ARROWS: Record<string, Cell> = {
  ArrowUp: { row: -1, col: 0 },
  ArrowDown: { row: 1, col: 0 },
  ArrowLeft: { row: 0, col: -1 },
  ArrowRight: { row: 0, col: 1 },
};

export class Board {
  private readonly buttons: HTMLButtonElement[][];
  private tabStop?: HTMLButtonElement;

  constructor(
    table: HTMLTableElement,
    { rows, cols }: Game,
    private readonly onMove: (action: MoveAction, cell: Cell) => void,
  ) {
    this.buttons = Array.from({ length: rows }, (_, row) => {
      const line = table.insertRow();
      return Array.from({ length: cols }, (_, col) =>
        line.insertCell().appendChild(this.newButton({ row, col })),
      );
    });
    this.moveTabStop({ row: 0, col: 0 });
  }

  draw(game: Game, hint?: Hint) {
    this.buttons.forEach((line, row) =>
      line.forEach((button, col) => {
        button.className = "";
        const symbol = game.board[row]?.[col] ?? "*";
        if (button.dataset.symbol === symbol) return;
        const { glyph, label } = LOOKS[symbol] ?? { glyph: symbol, label: symbol };
        button.dataset.symbol = symbol;
        button.textContent = glyph;
        button.setAttribute("aria-label", `Row ${row}, column ${col}: ${label}`);
      }),
    );
    if (!hint) return;
    this.at(hint)?.classList.add("hinted");
    for (const cell of hint.evidence) this.at(cell)?.classList.add("evidence");
  }

  focus(cell: Cell) {
    this.at(cell)?.focus();
  }

  private at({ row, col }: Cell) {
    return this.buttons[row]?.[col];
  }

  // The board is one stop for Tab; the arrows move within it.
  private moveTabStop(cell: Cell) {
    this.tabStop?.setAttribute("tabindex", "-1");
    this.tabStop = this.at(cell);
    this.tabStop?.setAttribute("tabindex", "0");
  }

  private newButton(cell: Cell) {
    const button = document.createElement("button");
    const isOpen = () => /\d/.test(button.dataset.symbol ?? "");
    const toggleFlag = () => this.onMove(button.dataset.symbol === "#" ? "unflag" : "flag", cell);

    button.tabIndex = -1;
    button.onfocus = () => this.moveTabStop(cell);
    button.onclick = () => this.onMove(isOpen() ? "chord" : "reveal", cell);
    button.oncontextmenu = (event) => {
      event.preventDefault();
      toggleFlag();
    };
    button.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const step = ARROWS[event.key];
      if (step) this.focus({ row: cell.row + step.row, col: cell.col + step.col });
      else if (event.key.toLowerCase() === "f") toggleFlag();
      else return;
      event.preventDefault();
    };
    return button;
  }
}
