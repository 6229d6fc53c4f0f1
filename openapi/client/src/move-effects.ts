// This module knows what moves do to a board, as far as a client can tell without the mines.

import type { ErrorCode } from "./error-codes.js";
import type { BatchMove, Cell, Game, MoveAction } from "./schema.js";

const MARKS: Partial<Record<MoveAction, string>> = { flag: "#", question: "?", unflag: "*" };

/** Returns true if the game is won, lost or resigned. */
export const isOver = (game: Pick<Game, "status">) =>
  ["won", "lost", "resigned"].includes(game.status);

export const isMark = ({ action }: BatchMove) => MARKS[action] !== undefined;

const isUnopened = (symbol?: string) => symbol === "*" || symbol === "#" || symbol === "?";
const isAt = (cell: Cell) => (other: Cell) => other.row === cell.row && other.col === cell.col;

/**
 * Returns the game with the unconfirmed flag, question and unflag moves applied. These moves do not
 * toggle, so it is harmless to apply one that the service has already played.
 */
export function withMarks(game: Game, moves: readonly BatchMove[]): Game {
  if (!moves.some(isMark)) return game;
  const board = [...game.board];
  let added = 0;
  for (const { action, row, col } of moves) {
    const [mark, line] = [MARKS[action], board[row]];
    if (!mark || !line || !isUnopened(line[col])) continue;
    board[row] = line.slice(0, col) + mark + line.slice(col + 1);
    added += Number(mark === "#") - Number(line[col] === "#");
  }
  return { ...game, board, flags: game.flags + added, mines_left: game.mines_left - added };
}

/**
 * Works out whether a move was refused, and returns the reason if it was. The service names a
 * refusal only in one reply, so this is needed when that reply is lost. `game` is the state after
 * the move and the `later` ones.
 */
export function refusalOf(move: BatchMove, later: BatchMove[], game: Game): ErrorCode | undefined {
  if (game.board[move.row]?.[move.col] === undefined) return "out_of_bounds";
  if (isOver(game) || !lacksEffect(move, later, game)) return undefined;
  if (game.status === "paused") return "game_paused";
  const { start, status } = game;
  if (start && move.action === "reveal" && !isAt(start)(move)) {
    if (status === "ready" || later.some(isAt(start))) return "start_required";
  }
  return status === "ready" && game.challenge_id ? "challenge_not_open" : "move_not_played";
}

/** Returns true if the board would look different had the move been played. */
function lacksEffect(move: BatchMove, later: BatchMove[], { board, protect_flags }: Game) {
  const symbol = board[move.row]?.[move.col];
  const laterMarks = later.filter(isMark);
  const nextMark = laterMarks.find(isAt(move));
  if (move.action === "chord") {
    const isNear = ({ row, col }: Cell) =>
      Math.abs(row - move.row) <= 1 && Math.abs(col - move.col) <= 1;
    const near = board
      .slice(Math.max(move.row - 1, 0), move.row + 2)
      .map((line) => line.slice(Math.max(move.col - 1, 0), move.col + 2))
      .join("");
    const flags = near.replace(/[^#X]/g, "").length;
    return `${flags}` === symbol && /[*?]/.test(near) && !laterMarks.some(isNear);
  }
  if (!isUnopened(symbol)) return false;
  if (isMark(move)) return !nextMark && symbol !== MARKS[move.action];
  const wasFlagged = nextMark ? nextMark.action !== "flag" : symbol === "#";
  return !(protect_flags && wasFlagged);
}
