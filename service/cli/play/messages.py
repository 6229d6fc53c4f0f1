"""The messages that the player sees during a game."""

from minesweeper import ApiError, Game

from service.cli.play.commands import TypedMove
from service.cli.play.drawing import HINTED, percent
from service.engine import view
from service.errors import Code
from service.features.coach.schemas import Advice, ReviewedMove
from service.features.games.creation_schemas import NewGame
from service.features.games.move_schemas import MoveAction
from service.solver.verdicts import Verdict
from service.wording import Message, Plural, Text, listed

OPENING = Message(
    "Type 3 4 to reveal row 3, column 4, or f 3 4 to flag it.\n"
    "Type h for a hint, o for the odds, q to leave or ? for help."
)

GONE = Message("The server no longer has this game.")

HELP = Message("""\
Open every cell that has no mine. A number counts the mines around it.
  3 4     reveal row 3, column 4
  f 3 4   flag it as a mine
  u 3 4   take the flag off
  c 3 4   chord: open a number's neighbours once its mines are flagged
  h       hint: the best cell to reveal, and why
  o       odds: the chance of a mine under each cell
  b       draw the board again
  q       give up and go back to the menu
On the board, * is unopened and # is a flag.""")

_ENDING_KEY = {
    view.EXPLODED: Message("X the mine you hit"),
    view.MINE: Message("M a mine"),
    view.WRONG_FLAG: Message("! a wrong flag"),
}


def place(row: int, col: int) -> Message:
    return Message("row {row}, column {col}", row=row + 1, col=col + 1)


def clock(game: Game) -> str:
    minutes, seconds = divmod(game.elapsed_ms // 1000, 60)
    return f"{minutes}:{seconds:02}"


def status(game: Game) -> Message:
    """Returns the status line that is shown below the board.

    The line explains only those symbols of a loss that are on the board, because a server may keep
    the mines hidden.
    """
    line = Message("Mines left: {mines}   Time: {time}", mines=game.mines_left, time=clock(game))
    if game.lives > 1:
        line = Message("{status}   Lives: {lives}", status=line, lives=game.lives_left)
    symbols = "".join(game.board)
    if names := [name for symbol, name in _ENDING_KEY.items() if symbol in symbols]:
        return Message("{status}   ({key})", status=line, key=listed(*names))
    return line


def off_board(rows: int, cols: int) -> Message:
    return Message(
        "That is off the board: rows go from 1 to {rows}, columns from 1 to {cols}.",
        rows=rows,
        cols=cols,
    )


def already_open(row: int, col: int) -> Message:
    return Message("Row {row}, column {col} is already open.", row=row + 1, col=col + 1)


def already_hit(row: int, col: int) -> Message:
    return Message(
        "Row {row}, column {col} is a mine that you have already hit.", row=row + 1, col=col + 1
    )


def why_no_game(order: NewGame, problem: ApiError) -> Text:
    if problem.code != Code.NO_GUESS_UNAVAILABLE:
        return GONE if problem.code == Code.GAME_NOT_FOUND else problem.detail
    # The advice to try fewer mines would be wrong here, because a hard board may need more.
    if order.difficulty:
        return Message("No matching no-guess board was found. Try another size or difficulty.")
    return Message("No matching no-guess board was found. Try fewer mines or a larger board.")


def why_idle(game: Game, move: TypedMove) -> Message:
    """Returns a message that explains why a move changed nothing."""
    where = {"row": move.row + 1, "col": move.col + 1}
    is_open = game.board[move.row][move.col] in view.NUMBERS
    if game.board[move.row][move.col] == view.EXPLODED:
        return already_hit(move.row, move.col)
    if move.action is MoveAction.CHORD:
        if not is_open:
            return Message(
                "Row {row}, column {col} is not open. A chord needs an open number.", **where
            )
        return _why_no_chord(game.board, move.row, move.col)
    if is_open:
        return already_open(move.row, move.col)
    if move.action is MoveAction.UNFLAG:
        return Message("Row {row}, column {col} has no flag.", **where)
    return Message("Row {row}, column {col} is already flagged.", **where)


def _why_no_chord(board: list[str], row: int, col: int) -> Message:
    around = "".join(line[max(col - 1, 0) : col + 2] for line in board[max(row - 1, 0) : row + 2])
    number, flags = int(board[row][col]), around.count(view.FLAG) + around.count(view.EXPLODED)
    if flags == number:
        return Message("There is nothing left to open around {place}.", place=place(row, col))
    return Plural(
        "Cannot chord: {place} is a {number} with {n} flag around it.",
        "Cannot chord: {place} is a {number} with {n} flags around it.",
        flags,
        place=place(row, col),
        number=number,
    )


def hint_line(hint: Advice) -> Message:
    """Returns the text of a hint.

    The text does not name the solver's technique, so a new technique needs no change here.
    """
    if hint.mine_probability:
        return Message("Hint: guess {place} ({mark}). {why}", **advice_values(hint))
    return Message("Hint: reveal {place} ({mark}). {why}", **advice_values(hint))


def better_line(best: Advice) -> Message:
    return Message("The better move was {place} ({mark}). {why}", **advice_values(best))


def advice_values(advice: Advice) -> dict[str, Text]:
    return {"place": place(advice.row, advice.col), "mark": HINTED, "why": advice.explanation}


def verdict_line(fatal: ReviewedMove) -> Message:
    if fatal.verdict == Verdict.BLUNDER:
        return Message("Avoidable: the numbers proved that a mine was there.")
    if fatal.mine_probability is None:
        return Message("The solver could not judge that move.")
    risk = percent(fatal.mine_probability)
    match fatal.verdict:
        case Verdict.FORCED_GUESS if fatal.best and not fatal.best.mine_probability:
            return Message(
                "Bad luck: playing on could not have avoided that guess, and the risk was {risk}.",
                risk=risk,
            )
        case Verdict.FORCED_GUESS:
            return Message(
                "Bad luck: no cell was certain to be safe, and the risk was {risk}.", risk=risk
            )
        case Verdict.POOR_GUESS:
            return Message(
                "Avoidable: you had to guess, but the risk was {risk}, "
                "and another guess was much safer.",
                risk=risk,
            )
        case Verdict.NEEDLESS_GUESS:
            return Message(
                "Avoidable: the risk was {risk}, and another cell was certain to be safe.",
                risk=risk,
            )
    return Message("On that move the risk was {risk}.", risk=risk)
