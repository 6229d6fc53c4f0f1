// The board as a table of buttons, for the mouse, the keyboard and touch.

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

const HOLD_MS = 350;

export class Board {
  /** While it is on, a click on a closed cell flags it. */
  flagMode = false;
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
    if (game.start && game.status === "ready") this.at(game.start)?.classList.add("start");
    if (!hint) return;
    this.at(hint)?.classList.add(hint.technique === "guess" ? "guessed" : "hinted");
    for (const cell of hint.evidence) this.at(cell)?.classList.add("evidence");
  }

  focus(cell: Cell) {
    this.at(cell)?.focus();
    this.at(cell)?.scrollIntoView({ block: "nearest", inline: "nearest" });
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

    // iOS has no event for a long press, so it is timed here. Android also sends `contextmenu`,
    // and a click may follow on either: `finger` makes sure that one press is one move.
    let finger: "down" | "held" | undefined;
    let holdTimer: number | undefined;
    const hold = () => {
      if (finger !== "down") return;
      finger = "held";
      if (isOpen()) this.onMove("chord", cell);
      else toggleFlag();
    };

    button.tabIndex = -1;
    button.onfocus = () => this.moveTabStop(cell);
    button.onpointerdown = (event) => {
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
      else if (event.key.toLowerCase() === "f") toggleFlag();
      else return;
      event.preventDefault();
    };
    return button;
  }
}
