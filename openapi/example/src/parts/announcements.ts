// This module describes cells and moves for a screen reader.

import { type Cell, type Game, isOver } from "minesweeper-client";
import { lookUp, t } from "../text";

export const cellText = (cell: Cell, symbol: string) =>
  t.board.cell(cell, lookUp(t.board.symbols, symbol) ?? symbol);

/** Describes what has changed on the board. It returns undefined if no cell has changed. */
export function changeText(before: Game, after: Game) {
  // A finished game shows its mines when its contest closes. That is not a move to announce.
  if (isOver(before)) return undefined;
  const changes = after.board.flatMap((line, row) =>
    line === before.board[row]
      ? []
      : [...line].flatMap((symbol, col) =>
          symbol === before.board[row]?.[col] ? [] : [{ row, col, symbol }],
        ),
  );
  const opened = before.safe_left - after.safe_left;
  const exploded = changes.find(({ symbol }) => symbol === "X");
  const first = exploded ?? changes.find(({ symbol }) => opened < 1 || /\d/.test(symbol));
  if (!first) return undefined;
  const cell = t.spoken.changed(cellText(first, first.symbol));
  if (exploded) return t.sentences([cell, after.lives > 1 ? t.spoken.lives(after.lives_left) : ""]);
  if (opened < 1) return cell;
  return t.sentences([opened > 1 ? t.spoken.opened(opened) : cell, t.spoken.left(after.safe_left)]);
}
