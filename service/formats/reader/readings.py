"""Tries each way to read a board, and accepts it only if those that make sense agree."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from service.formats.reader.cells import BLANK, Alphabet, Board, BoardError, first_of, rectangle
from service.formats.reader.frame import read_frame
from service.formats.reader.header import SizeHeader, find_header
from service.formats.reader.text import (
    Written,
    has_one_symbol,
    lines_of,
    split_with_blanks,
    split_without_blanks,
)

_HEADER_OR_ROW = (
    "The first line could be the board's size or its row 0. If it is the size, remove it. If it "
    "is a row, give the rows as arrays."
)
_BLANKS_OR_PADDING = (
    "The blanks at the edge of the board could be zeros or padding. Write `0` for a zero, and "
    "remove the rest."
)


class _Reading(NamedTuple):
    header: SizeHeader | None
    blanks_are_cells: bool


def read_board(
    written: Written, text: str | None, alphabet: Alphabet, interpret: Callable[[Board], Board]
) -> Board:
    """`text` is `text_of(written)`. `interpret` gives the symbols their meaning, or refuses."""
    if text is None:
        return interpret(Board(rectangle(written, alphabet)))
    lines = lines_of(text)
    if framed := read_frame(lines, alphabet):
        return interpret(framed)
    boards: dict[bool, Board] = {}
    errors = []
    for reading in _readings(text, lines):
        try:
            board = interpret(_read(lines, reading, alphabet))
        except BoardError as error:
            errors.append(error)
            continue
        if boards.setdefault(reading.header is None, board) != board:
            raise BoardError(_BLANKS_OR_PADDING)
    if len(boards) > 1:
        raise BoardError(_HEADER_OR_ROW)
    if not boards:
        raise errors[0]
    return boards.popitem()[1]


def _readings(text: str, lines: list[str]) -> Iterator[_Reading]:
    """The likeliest comes first: if all fail, its error is the one to show."""
    header = find_header(lines)
    headers = [None] if header is None else [None, header] if header.may_be_row else [header]
    for each in headers:
        # With one symbol, blanks are all that could tell cells apart.
        blanks_first = has_one_symbol("".join(each.body) if each else text)
        yield _Reading(each, blanks_first)
        yield _Reading(each, not blanks_first)


def _read(lines: list[str], reading: _Reading, alphabet: Alphabet) -> Board:
    header, blanks_are_cells = reading
    split = split_with_blanks if blanks_are_cells else split_without_blanks
    rows = rectangle(split(header.body if header else lines), alphabet)
    if not blanks_are_cells and any(BLANK in row for row in rows):
        raise BoardError(f"{first_of(BLANK, rows)}. {alphabet.advice}")
    if header is None:
        return Board(rows)
    header.check(rows)
    return Board(rows, header.mines)
