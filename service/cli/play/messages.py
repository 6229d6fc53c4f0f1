"""What the game tells the player."""

from service.cli.play.commands import TypedMove
from service.cli.play.drawing import HINTED, percent
from service.engine import view
from service.errors import Code
from service.features.coach.schemas import Hint, Review
from service.features.games.creation_schemas import NewGame
from service.features.games.move_schemas import MoveAction
from service.features.games.schemas import Game, Problem
from service.solver.review import Verdict
from service.wording import counted

OPENING = "3 4 reveals row 3, column 4. f 3 4 flags it. h hint, o odds, q leave, ? help."

GONE = "The server no longer has this game."

HELP = """\
Open every cell that has no mine. A number counts the mines around it.
  3 4     reveal row 3, column 4
  f 3 4   flag it as a mine
  u 3 4   take the flag off
  c 3 4   chord: open all around a number that has its flags
  h       hint: the best cell to reveal, and why
  o       odds: the chance of a mine under each cell
  b       draw the board again
  q       give up and go back to the menu
On the board, * is unopened and # is a flag."""

_ENDING_KEY = {
    view.EXPLODED: "the mine you hit",
    view.MINE: "a mine",
    view.WRONG_FLAG: "a wrong flag",
}


def place(row: int, col: int) -> str:
    return f"row {row + 1}, column {col + 1}"


def clock(game: Game) -> str:
    minutes, seconds = divmod(game.elapsed_ms // 1000, 60)
    return f"{minutes}:{seconds:02}"


def status(game: Game) -> str:
    return f"Mines left: {game.mines_left}   Time: {clock(game)}"


def ending_key(game: Game) -> str:
    """Only the symbols that are on the board: a server may keep the mines hidden."""
    symbols = "".join(game.board)
    key = ", ".join(f"{symbol} {name}" for symbol, name in _ENDING_KEY.items() if symbol in symbols)
    return key and f"({key})"


def off_board(game: Game) -> str:
    return f"That is off the board: rows go from 1 to {game.rows}, columns from 1 to {game.cols}."


def why_no_game(order: NewGame, problem: Problem) -> str:
    if problem.code == Code.NO_GUESS_UNAVAILABLE:
        # A hard board may need more mines, not fewer.
        fix = "another size or difficulty" if order.difficulty else "fewer mines or a larger board"
        return f"No such board was found. Try {fix}."
    return GONE if problem.code == Code.GAME_NOT_FOUND else problem.detail


def why_idle(game: Game, move: TypedMove) -> str:
    """Why a move changed nothing."""
    where = place(move.row, move.col).capitalize()
    is_open = game.board[move.row][move.col] in view.NUMBERS
    if move.action is MoveAction.CHORD:
        if not is_open:
            return f"{where} is not open. A chord needs an open number."
        return _why_no_chord(game.board, move.row, move.col)
    if is_open:
        return f"{where} is already open."
    if move.action is MoveAction.UNFLAG:
        return f"{where} has no flag."
    return f"{where} is already flagged."


def _why_no_chord(board: list[str], row: int, col: int) -> str:
    around = "".join(line[max(col - 1, 0) : col + 2] for line in board[max(row - 1, 0) : row + 2])
    number, flags = int(board[row][col]), around.count(view.FLAG)
    if flags == number:
        return f"There is nothing left to open around {place(row, col)}."
    flagged = counted(flags, "flag")
    return f"The chord does not fit: {place(row, col)} is a {number} with {flagged} around it."


def hint_line(hint: Hint) -> str:
    """It uses only the risk and the explanation, so a new technique needs no new words here."""
    advice = "guess" if hint.mine_probability else "reveal"
    return f"Hint: {advice} {place(hint.row, hint.col)} ({HINTED}). {hint.explanation}"


def review_line(review: Review) -> str:
    """Judges the losing move, which is the last."""
    match review.moves[-1:]:
        case [move] if move.verdict == Verdict.BLUNDER:
            return "Avoidable: the numbers proved that a mine was there."
        case [move] if move.mine_probability is not None:
            risk = f"the risk was {percent(move.mine_probability)}"
            if move.verdict == Verdict.FORCED_GUESS:
                return f"Bad luck: no cell was certain to be safe, and {risk}."
            if move.verdict == Verdict.NEEDLESS_GUESS:
                return f"Avoidable: {risk}, and another cell was certain to be safe."
            return f"On that move {risk}."
    return "The solver could not judge that move."
