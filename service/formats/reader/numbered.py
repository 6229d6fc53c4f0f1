"""Reads a board whose rows and columns are numbered, as text games print it without a frame.

      0 1 2
    0 0 1 .
    1 1 2 .

The line of column numbers is called the heading. Rows and columns count from the same number, which
is 0 or 1. The heading must be indented, because that sets it apart from a row that lacks a cell.
"""

import re
from collections.abc import Iterator, Sequence

from service.engine.options import MAX_SIDE
from service.formats.reader.cells import BLANK, BoardError

_ROW_NUMBER = re.compile(r"\s*+([0-9]{1,3})(?:[\s,;:]|$)")
# Empty lines and ruled lines have no number, so they cannot be rows.
_RULE = re.compile(r"[-+=_\s]*+")


def find_numbered(lines: list[str]) -> Iterator[Sequence[str]] | None:
    """Returns the cells of each row without the numbers, or None if the board is not numbered."""
    lines = [line.replace("|", BLANK).expandtabs() for line in lines]
    lines = [line for line in lines if not _RULE.fullmatch(line)]
    if _starts_with_tens(lines):
        del lines[0]
    if len(lines) < 2 or not (match := _ROW_NUMBER.match(lines[1])):
        return None
    heading, *rows = lines
    first = min(int(match[1]), 1)
    columns = _columns(heading, first)
    if len(columns) < 2 or columns[0] <= match.end(1):
        return None
    return _rows(rows, first, columns)


def has_row_numbers(lines: list[str]) -> bool:
    numbers = [int(match[1]) if (match := _ROW_NUMBER.match(line)) else None for line in lines]
    return any(numbers == list(range(first, first + len(lines))) for first in (0, 1))


def _starts_with_tens(lines: list[str]) -> bool:
    """Tells whether the column numbers are written vertically, with their tens above them."""
    if len(lines) < 2 or not "".join(lines[0].split()).isdecimal():
        return False
    return any(first + len(_columns(lines[1], first)) > 10 for first in (0, 1))


def _columns(heading: str, first: int) -> list[int]:
    """Returns the index at which each column number ends, or nothing if the line is no heading.

    To keep columns narrow, games run numbers together, as in `8 91011`, or print only their last
    digit, as in `8 9 0 1`. Others pad them with a zero.
    """
    columns: list[int] = []
    rest = heading = heading.rstrip()
    for number in range(first, first + MAX_SIDE + 1):
        rest = rest.lstrip()
        spellings = f"{number:02}", str(number), str(number % 10)
        if not (digits := next(filter(rest.startswith, spellings), None)):
            break
        rest = rest.removeprefix(digits)
        columns.append(len(heading) - len(rest) - 1)
    return [] if rest else columns


def _rows(lines: list[str], first: int, columns: list[int]) -> Iterator[Sequence[str]]:
    for index, line in enumerate(lines):
        match = _ROW_NUMBER.match(line)
        if not match or int(match[1]) != first + index:
            raise BoardError(f"Row {index} must start with its number, {first + index}.")
        cells = line[match.end() :].split()
        if len(cells) == len(columns):
            yield cells
            continue
        # Some cells are blank or are not separated, so only their places tell their columns.
        placed = [line[column : column + 1] or BLANK for column in columns]
        if "".join(placed).replace(BLANK, "") != "".join(cells):
            raise BoardError(f"Row {index} does not line up with the column numbers.")
        yield placed
