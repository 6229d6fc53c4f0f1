"""Refuses a move that cannot work, and says how to correct it.

The service accepts most of these moves and does nothing, which would leave an agent guessing why.
The checks use only the visible board.
"""

from minesweeper import Game

from service.cli.mcp_server.board_text import Place, outcome, place, places
from service.cli.mcp_server.errors import ToolError
from service.engine.status import OVER
from service.engine.view import FLAG, HIDDEN, NUMBERS, QUESTION
from service.wording import counted


def require_unfinished(game: Game) -> None:
    if game.status in OVER:
        raise ToolError(
            f"This game is over. {outcome(game)}. Call review to see your mistakes, or new_game "
            "for another board."
        )


def check_reveal(game: Game, row: int, col: int) -> None:
    symbol = _symbol(game, row, col)
    if symbol == FLAG:
        raise ToolError(
            f"{place(row, col)} has your flag, so it was not opened. If you now think that it is "
            "safe, call flag on it to remove the flag, and then reveal it."
        )
    if symbol in NUMBERS:
        raise _already_open("reveal", game, row, col)


def check_flag(game: Game, row: int, col: int) -> None:
    if _symbol(game, row, col) in NUMBERS:
        raise _already_open("flag", game, row, col)


def check_chord(game: Game, row: int, col: int) -> None:
    symbol, cell = _symbol(game, row, col), place(row, col)
    if symbol not in NUMBERS:
        state = "flagged" if symbol == FLAG else "hidden"
        raise ToolError(
            f"{cell} is {state}, and chord works only on an open number. Call chord on a number "
            "whose mines you have all flagged, or call reveal to open one hidden cell."
        )
    flags = _neighbours(game, row, col, FLAG)
    hidden = _neighbours(game, row, col, HIDDEN + QUESTION)
    facts = f"{cell} shows {symbol} but has {counted(len(flags), 'flag')} next to it"
    if len(flags) > int(symbol):
        raise ToolError(
            f"{facts}, at {places(flags)}. Nothing was opened. Call flag on each wrong flag to "
            "remove it."
        )
    if not hidden:
        raise ToolError(
            f"{cell} has no hidden, unflagged neighbour, so a chord has nothing to open. Choose "
            "another cell."
        )
    if len(flags) < int(symbol):
        raise ToolError(
            f"{facts}, so nothing was opened. Its unflagged hidden neighbours are "
            f"{places(hidden)}. Flag {int(symbol) - len(flags)} of them first, if you can tell "
            "where the mines are, or choose another move."
        )


def _symbol(game: Game, row: int, col: int) -> str:
    require_unfinished(game)
    if not (0 <= row < game.rows and 0 <= col < game.cols):
        raise ToolError(
            f"{place(row, col)} is off the board. Give a row from 0 to {game.rows - 1}, and a col "
            f"from 0 to {game.cols - 1}."
        )
    return game.board[row][col]


def _already_open(tool: str, game: Game, row: int, col: int) -> ToolError:
    message = (
        f"{place(row, col)} is already open and shows {game.board[row][col]}, so nothing changed. "
        f"Call {tool} on a hidden cell, which the board shows as ?."
    )
    if hidden := _neighbours(game, row, col, HIDDEN + QUESTION):
        message += f" The hidden cells next to this one are {places(hidden)}."
    return ToolError(message)


def _neighbours(game: Game, row: int, col: int, symbols: str) -> list[Place]:
    """Returns the cells around an open cell that show one of `symbols`."""
    return [
        (r, c)
        for r in range(max(row - 1, 0), min(row + 2, game.rows))
        for c in range(max(col - 1, 0), min(col + 2, game.cols))
        if game.board[r][c] in symbols
    ]
