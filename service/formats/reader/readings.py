"""Parses a board whose text may be ambiguous, by trying every way to read it.

A reading is one set of assumptions about the text: whether the first line is a size header, whether
blanks are cells, and whether empty lines between rows (gaps) are skipped. For example, `1 1` is two
cells in one reading, and three cells with a blank in the middle in another.

A board is accepted only if all the readings that succeed give the same result. Otherwise the error
tells the user how to remove the ambiguity.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from service.formats.reader import text
from service.formats.reader.cells import BLANK, Alphabet, Board, BoardError, first_of, rectangle
from service.formats.reader.frame import Frame, find_frame
from service.formats.reader.header import SizeHeader, find_header
from service.formats.reader.numbered import find_numbered
from service.formats.reader.title import check_title, split_title

_HEADER_OR_ROW = (
    "The first line could be the board's size or its row 0. If it is the size, remove it. If it "
    "is a row, give the rows as arrays."
)
_BLANKS_OR_PADDING = (
    "The blanks at the edge of the board could be zeros or padding. Write `0` for a zero, and "
    "remove the rest."
)
_CELLS_OR_SPACING = (
    "The spaces in the frame could be cells or lie between cells. Write `0` for a zero, or number "
    "the rows and columns as `board.txt` does."
)
_NUMBERS_OR_CELLS = (
    "The first line and the first column could be cells, or the numbers of the columns and rows. "
    "Remove the numbers, or give the rows as arrays."
)
_GAP_OR_ROW = (
    "An empty line between rows could be a row of blank cells. Remove it, or write `0` for a zero."
)


class _Reading(NamedTuple):
    header: SizeHeader | None
    blanks_are_cells: bool
    skips_gaps: bool


def read_board(
    written: text.Written,
    cleaned: str | None,
    alphabet: Alphabet,
    interpret: Callable[[Board], Board],
) -> Board:
    """Parses `written` into a board, or raises `BoardError`.

    `cleaned` must be `text_of(written)`. `interpret` converts the symbols of one reading into the
    final board, and raises `BoardError` if they make no sense.
    """
    if cleaned is None:
        return interpret(Board(rectangle(written, alphabet)))
    lines = text.lines_of(cleaned)
    if frame := find_frame(lines):
        return _read_frame(frame, alphabet, interpret)
    title, body = split_title(text.without_messages(lines))
    if not title:
        return _read_body(body, alphabet, interpret)
    try:
        board = _read_body(body, alphabet, interpret)
    except BoardError as error:
        # The title may be a damaged row, whose absence is what caused the error.
        raise BoardError(f"{error} The words above the board were skipped as a title.") from None
    check_title(title, body, board.rows, alphabet)
    return board


def _read_frame(frame: Frame, alphabet: Alphabet, interpret: Callable[[Board], Board]) -> Board:
    boards, errors = [], []
    for split in frame.splits:
        try:
            boards.append(interpret(Board(rectangle(split, alphabet), frame.mines)))
        except BoardError as error:
            errors.append(error)
    if not boards:
        raise errors[0]
    if any(board != boards[0] for board in boards):
        raise BoardError(_CELLS_OR_SPACING)
    return boards[0]


def _read_body(lines: list[str], alphabet: Alphabet, interpret: Callable[[Board], Board]) -> Board:
    """Reads the lines both with and without row and column numbers. Only one way may succeed."""
    outcome = _read_lines(lines, alphabet, interpret)
    if rows := find_numbered(lines):
        try:
            numbered = interpret(Board(rectangle(rows, alphabet)))
        except BoardError:
            if isinstance(outcome, Board):
                return outcome
            raise
        if isinstance(outcome, Board):
            raise BoardError(_NUMBERS_OR_CELLS)
        return numbered
    if isinstance(outcome, BoardError):
        raise outcome
    return outcome


def _read_lines(
    lines: list[str], alphabet: Alphabet, interpret: Callable[[Board], Board]
) -> Board | BoardError:
    """Returns the board, or the reason why there is none. Raises if the text is ambiguous."""
    header = find_header(lines)

    def attempt(skips_gaps: bool) -> Board | BoardError:
        """Returns the board that the readings agree on, or the first error if they all fail.

        Raises `BoardError` if the text is ambiguous.
        """
        by_header: dict[bool, Board] = {}
        errors = []
        for reading in _readings(lines, header, skips_gaps):
            try:
                cells = _read(lines, reading, alphabet)
                board = interpret(cells)
            except BoardError as error:
                errors.append(error)
                continue
            if skips_gaps and any(BLANK in row for row in cells.rows):
                raise BoardError(_GAP_OR_ROW)
            if by_header.setdefault(reading.header is not None, board) != board:
                raise BoardError(_BLANKS_OR_PADDING)
        with_header, without_header = by_header.get(True), by_header.get(False)
        if with_header and without_header and not (header and header.wins_tie):
            raise BoardError(_HEADER_OR_ROW)
        return with_header or without_header or errors[0]

    outcome = attempt(skips_gaps=False)
    # Empty lines are skipped only as a last resort, since a line of spaces may be a row.
    if isinstance(outcome, BoardError) and any(text.gaps_of(lines)):
        retried = attempt(skips_gaps=True)
        if isinstance(retried, Board) or "" in lines:
            outcome = retried
    return outcome


def _readings(lines: list[str], header: SizeHeader | None, skips_gaps: bool) -> Iterator[_Reading]:
    """Yields the readings to try, likeliest first. If all fail, the first error is shown."""
    headers = [None] if header is None else [None, header] if header.may_be_row else [header]
    for each in headers:
        # If the text uses only one symbol, its blanks are probably cells, because without them
        # every cell of the board would be the same.
        blanks_first = text.has_one_symbol("".join(each.body if each else lines))
        yield _Reading(each, blanks_first, skips_gaps)
        yield _Reading(each, not blanks_first, skips_gaps)


def _read(lines: list[str], reading: _Reading, alphabet: Alphabet) -> Board:
    header, blanks_are_cells, skips_gaps = reading
    split = text.split_with_blanks if blanks_are_cells else text.split_without_blanks
    body = header.body if header else lines
    if skips_gaps:
        if header is None and not (alphabet.allows_csv_gaps and _is_one_csv_board(body)):
            _check_double_spaced(body)
        body = text.without_gaps(body)
    rows = rectangle(split(body), alphabet)
    if not blanks_are_cells and any(BLANK in row for row in rows):
        raise BoardError(f"{first_of(BLANK, rows)}. {alphabet.advice}")
    if header is None:
        return Board(rows)
    header.check(rows)
    return Board(rows, header.mines)


def _is_one_csv_board(lines: list[str]) -> bool:
    """Tells whether the lines are CSV, and do not look like several boards of the same size."""
    paragraphs = text.paragraphs_of(lines)
    is_series = len({len(rows) for rows in paragraphs}) == 1 and len(paragraphs[0]) > 1
    return not is_series and all(text.is_delimited(rows[0]) for rows in paragraphs)


def _check_double_spaced(lines: list[str]) -> None:
    """Raises `BoardError` if empty lines separate some of the rows, but not all of them."""
    gaps = text.gaps_of(lines)
    if any(gaps) and not all(gaps):
        raise BoardError(
            f"Row {gaps.index(True) + 1} is empty. It could be a lost row, or the start of "
            "another board. Remove the empty line, or give the size as a first line."
        )
