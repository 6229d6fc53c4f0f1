"""Reads a layout, which is a board that says of every cell whether it is a mine."""

from service.engine.grid import each_cell
from service.engine.view import View
from service.formats.reader.cells import (
    BLANK,
    Alphabet,
    Board,
    BoardError,
    cell_at,
    first_of,
    shown,
    spellings_of,
)
from service.formats.reader.characters import read_in_any_characters
from service.formats.reader.mbf_hex import read_mbf_hex
from service.formats.reader.readings import read_board
from service.formats.reader.text import Written
from service.solver.counts import count_neighbours
from service.solver.known_board import KnownBoard
from service.wording import counted

_MINES = "*XM#F9"
_SAFE = "0.-_EO" + BLANK
_COUNTS = "12345678"
# These symbols appear only on a game's board as the player sees it. They are in the alphabet only
# so that `_refuse_unfinished` can reject them with a helpful message.
_IN_PLAY = "?!HU"
_ALPHABET = Alphabet(
    spellings_of(
        _MINES + _SAFE + _IN_PLAY,
        {-1: "*", 9: "9", "true": "1", "false": "0", "\N{BOMB}": "*", "\N{MIDDLE DOT}": "."},
    ),
    "Write `1` for a mine and `0` for a safe cell, or `*` and `.`.",
    allows_csv_gaps=True,
)


def read_layout(written: Written) -> list[str]:
    """Parses a layout into rows that have `1` for a mine and `0` for a safe cell.

    >>> read_layout("2 3\\n*..\\n..*")
    ['100', '001']
    """
    return read_in_any_characters(written, _read).rows


def _read(written: Written, text: str | None) -> Board:
    if text and (rows := read_mbf_hex(text)):
        return _interpret(Board(rows))
    return read_board(written, text, _ALPHABET, _interpret)


def _interpret(board: Board) -> Board:
    """Works out which symbol means a mine, and converts the board to `1` and `0`."""
    cells = "\n".join(board.rows)
    used = {symbol for symbol in _MINES + _SAFE + _COUNTS + _IN_PLAY if symbol in cells}
    _refuse_unfinished(board.rows, used)
    mine = _one_of(_MINES, "a mine", board.rows, used)
    safe = _one_of(_SAFE, "a safe cell", board.rows, used)
    if mine is None:
        mine = "1"
        if numbers := used.intersection(_COUNTS) - {mine}:
            raise BoardError(f"{first_of(numbers, board.rows)}, but no cell is a mine like `*`.")
    elif used.intersection(_COUNTS):
        _check_numbers(cells.replace(safe or "0", "0").split("\n"), board.rows)
    if mine not in used or used == {mine}:
        raise BoardError("A layout needs at least one mine and one safe cell.")
    if board.mines not in (None, mines := cells.count(mine)):
        raise BoardError(f"The header's mine count is {board.mines}, but the rows have {mines}.")
    digits = {ord(symbol): "1" if symbol == mine else "0" for symbol in used}
    return Board(cells.translate(digits).split("\n"))


def _refuse_unfinished(rows: list[str], used: set[str]) -> None:
    """Raises `BoardError` if the rows look like a player's view of a lost or unfinished game."""
    if "!" in used or (used & set("XM") and len(used & set("XM*#?")) > 1):
        raise BoardError(
            f"{first_of('XM!', rows)}, as a lost game's board does, where `*` is not a mine. To "
            "play that board again, give the game's id as `from_game`. Otherwise use one symbol "
            "for all mines."
        )
    if used.intersection(_IN_PLAY):
        raise BoardError(
            f"{first_of(_IN_PLAY, rows)}, a hidden cell. A layout says of every cell whether it "
            "is a mine."
        )


def _one_of(symbols: str, meaning: str, rows: list[str], used: set[str]) -> str | None:
    """Returns the one symbol of `symbols` that the board uses, or None if it uses none.

    Using two of them is an error, because the writer probably meant two different things.
    """
    found = sorted(used.intersection(symbols), key="".join(rows).index)
    if len(found) > 1:
        raise BoardError(
            f"{first_of(found[1], rows)}, and {shown(found[0])} comes before it. Either could "
            f"be {meaning}, so use only one."
        )
    return found[0] if found else None


def _check_numbers(solved: list[str], as_written: list[str]) -> None:
    """Raises `BoardError` if a number does not match the mines around it.

    In `solved`, every safe cell is a digit, and every other cell is a mine. `as_written` holds the
    original symbols, for the error message.
    """
    board = KnownBoard.of(View.of(solved, mines=0))
    if wrong := board.opened ^ board.clues_satisfied_by(board.hidden):
        cell = next(each_cell(wrong))
        row, col = board.grid.point(cell)
        around = count_neighbours(board.grid, board.hidden).at(cell)
        raise BoardError(
            f"{cell_at(row, col, as_written[row][col])}, but that cell touches "
            f"{counted(around, 'mine')}. Correct the numbers, or write `.` for every safe cell."
        )
