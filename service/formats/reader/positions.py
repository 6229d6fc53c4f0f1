"""Reads a position: what a player sees of a board."""

import re

from service.engine.grid import members
from service.engine.options import MAX_SIDE
from service.engine.view import FLAG, HIDDEN, QUESTION, SYMBOLS, View
from service.formats.reader.cells import (
    BLANK,
    Alphabet,
    Board,
    BoardError,
    cell_at,
    first_of,
    spellings_of,
)
from service.formats.reader.characters import read_in_any_characters
from service.formats.reader.readings import read_board
from service.formats.reader.text import Written
from service.solver.known_board import KnownBoard

# Some people write these for a zero, and others for a hidden cell.
_DOTS = ".-_"
_ALPHABET = Alphabet(
    spellings_of(
        SYMBOLS + _DOTS,
        {
            **dict.fromkeys("XHUE\N{BLACK SQUARE}", HIDDEN),
            **dict.fromkeys("F\N{TRIANGULAR FLAG ON POST}", FLAG),
            "\N{MIDDLE DOT}": ".",
            -1: HIDDEN,
            10: HIDDEN,
            11: FLAG,
            # After a loss in ms-toollib: a wrong flag, the mine that was hit, and another mine.
            **dict.fromkeys((14, 15, 16), HIDDEN),
        },
    ),
    "Write `0` to `8` for an open cell, `*` for a hidden one and `#` for a flag.",
)
_OUR_ROW = re.compile(f"[{SYMBOLS}]{{1,{MAX_SIDE}}}")


def read_position(written: Written) -> Board:
    """Rows in the symbols of a game's board, and the mine count if a header gives it.

    >>> read_position("3x2x1\\n01H\\n01F")
    Board(rows=['01*', '01#'], mines=1)
    """
    # A game's own board has one meaning, even if its first row looks like the header `3X2X1`.
    if isinstance(written, list) and _is_our_board(written):
        return Board(written)
    return read_in_any_characters(written, _read)


def _read(written: Written, text: str | None) -> Board:
    return read_board(written, text, _ALPHABET, _interpret)


def _is_our_board(rows: list[str]) -> bool:
    return 1 <= len(rows) <= MAX_SIDE and all(
        isinstance(row, str) and _OUR_ROW.fullmatch(row) and len(row) == len(rows[0])
        for row in rows
    )


def _interpret(board: Board) -> Board:
    cells = "\n".join(board.rows)
    unclear = [symbol for symbol in _DOTS + BLANK if symbol in cells]
    if not unclear:
        return board
    # It stands for whichever of the two has no symbol yet. A flag tells nothing: both have flags.
    has_zero, has_hidden = "0" in cells, HIDDEN in cells or QUESTION in cells
    if len(unclear) > 1 or has_zero == has_hidden or (has_zero and BLANK in unclear):
        raise BoardError(
            f"{first_of(unclear, board.rows)}, which could be either a zero or a hidden cell. "
            "Write `0` for a zero and `*` for a hidden cell."
        )
    rows = cells.replace(unclear[0], HIDDEN if has_zero else "0").split("\n")
    if BLANK in unclear:
        _check_blank_zeros(rows)
    return board._replace(rows=rows)


def _check_blank_zeros(rows: list[str]) -> None:
    """A zero opens its neighbours. That tells it from the separator in `1 *`."""
    board = KnownBoard.of(View.of(rows, mines=0))
    zeros = board.clues_satisfied_by(0)
    if wrong := zeros & board.grid.around(board.hidden):
        row, col = board.grid.point(next(members(wrong)))
        raise BoardError(
            f"{cell_at(row, col, BLANK)}, next to an unopened cell. Write `0` for a zero and `*` "
            "for a hidden cell."
        )
