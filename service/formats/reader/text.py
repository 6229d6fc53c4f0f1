"""Cleans up pasted text, and splits its lines into cells.

Editors, spreadsheets and chat programs add things to a board, such as byte order marks, quotes and
code fences. A blank is a cell that is written as a space or left empty. A gap is an empty line
between two rows.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any, TypeAlias

from service.engine.options import MAX_SIDE
from service.formats.reader.cells import BoardError, TooManyRows

# This is a board as it arrives in JSON: either one string or a list of rows.
Written: TypeAlias = str | list[Any]

# The longest valid board is MBF written in hex with 9,999 mines, which takes 60,005 bytes.
_MAX_BYTES = 64_000
# The limit on lines leaves room for a header, a frame, a legend and empty lines.
_MAX_LINES = 2 * MAX_SIDE
_MAX_LINE_LENGTH = 10 * MAX_SIDE

_DELIMITERS = ";,\t"
DELIMITER = re.compile(f"[{_DELIMITERS}]")
PADDING = " " + _DELIMITERS
_ONLY_PADDING = re.compile(f"[{PADDING}]*+")
_REPLACEMENTS = {"\ufeff": "", "\u00a0": " ", "\u202f": " ", "\u2026": "...", "\r\r\n": "\n"}
_FENCED = re.compile(r"```(?:(?:text|txt|plain|plaintext|csv|tsv|json) *\n)?(.*)```", re.DOTALL)
_BETWEEN_ARRAYS = re.compile(r"\][\s,]*\[")


def text_of(written: Written) -> str | None:
    """Returns the board as cleaned-up text, or None if its rows are lists of cells.

    The text has a line feed between rows, and no empty lines at its start or its end.
    """
    if isinstance(written, list):
        if len(written) > _MAX_LINES:
            raise TooManyRows
        kind = list if written and isinstance(written[0], list) else str
        for index, row in enumerate(written):
            if not isinstance(row, kind):
                raise BoardError(
                    f"Row {index} is not {'an array' if kind is list else 'a string'}. "
                    "Give every row as a string, or every row as an array."
                )
        if kind is list:
            return None
        written = "\n".join(row.removesuffix("\n").removesuffix("\r") for row in written)
    if len(written.encode()) > _MAX_BYTES:
        raise BoardError(f"A board's text has at most {_MAX_BYTES:,} bytes.")
    return cleaned(written)


def cleaned(written: str) -> str:
    for old, new in _REPLACEMENTS.items():
        written = written.replace(old, new)
    text = "\n".join(written.splitlines())
    if fenced := _FENCED.fullmatch(text.strip()):
        text = fenced[1]
    if (array := text.strip()).startswith("[[") and array.endswith("]]"):
        text = _BETWEEN_ARRAYS.sub("\n", array[2:-2], count=_MAX_LINES)
    text = text.strip("\n")
    return text if "\n" in text else text.replace("/", "\n")


def lines_of(text: str) -> list[str]:
    if text.count("\n") >= _MAX_LINES:
        raise TooManyRows
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if len(line) > _MAX_LINE_LENGTH:
            raise BoardError(f"Line {number} is too long for a row of {MAX_SIDE} cells at most.")
    return lines


def without_messages(lines: list[str]) -> list[str]:
    """Removes the notes, such as `MSG:toss`, that some solvers write at the end of a file."""
    end = len(lines)
    for index in reversed(range(len(lines))):
        if lines[index].lstrip().upper().startswith("MSG:"):
            end = index
        elif lines[index].strip():
            break
    return lines if end == len(lines) else "\n".join(lines[:end]).rstrip("\n").split("\n")


def _filled_lines(lines: list[str]) -> list[int]:
    """Returns the indexes of the lines that contain anything other than spaces."""
    return [index for index, line in enumerate(lines) if line.strip(" ")]


def gaps_of(lines: list[str]) -> list[bool]:
    """Tells, for each row except the last, whether an empty line follows it."""
    return [below - above > 1 for above, below in pairwise(_filled_lines(lines))]


def paragraphs_of(lines: list[str]) -> list[list[str]]:
    """Splits the lines at their gaps."""
    groups = groupby(lines, key=lambda line: bool(line.strip(" ")))
    return [list(group) for is_filled, group in groups if is_filled]


def without_gaps(lines: list[str]) -> list[str]:
    """Removes the empty lines, and the lines of spaces that lie between rows.

    A line of spaces above the first row or below the last is kept, because it could be a row of
    blank cells.
    """
    filled = _filled_lines(lines)
    inside = range(filled[0], filled[-1]) if filled else ()
    return [line for at, line in enumerate(lines) if (line.strip(" ") if at in inside else line)]


def is_padding(line: str) -> bool:
    return bool(_ONLY_PADDING.fullmatch(line))


def has_one_symbol(text: str) -> bool:
    for padding in PADDING + "\n":
        text = text.replace(padding, "")
    return text == text[:1] * len(text)


def is_delimited(line: str) -> bool:
    return _delimiter([line]) is not None


def split_without_blanks(lines: list[str]) -> Iterator[Sequence[str]]:
    """Splits lines into cells, assuming that no cell is written as a blank.

    Spaces are taken as indentation or as separators, and empty cells at the end of a row are
    dropped.
    """
    filled = [index for index, line in enumerate(lines) if not is_padding(line)]
    lines = [line.rstrip(PADDING) for line in lines[filled[0] : filled[-1] + 1]] if filled else []
    stripped = [line.strip() for line in lines]
    if delimiter := _delimiter(stripped):
        return (_split(line, delimiter) for line in lines)
    if _is_usual(" ", stripped):
        return (_unquoted(line).split(maxsplit=MAX_SIDE) for line in stripped)
    return map(_unquoted, stripped)


def split_with_blanks(lines: list[str]) -> Iterator[Sequence[str]]:
    """Splits lines into cells, assuming that a cell may be written as a blank.

    An empty field between two delimiters is a cell. If there are no delimiters, each space is a
    cell.
    """
    delimiter = _delimiter(lines)
    return (_split(line, delimiter) if delimiter else _unquoted(line) for line in lines)


def _delimiter(lines: list[str]) -> str | None:
    return next((each for each in _DELIMITERS if _is_usual(each, lines)), None)


def _is_usual(separator: str, lines: list[str]) -> bool:
    # A separator counts only if at least half of the lines have it. That way, one stray separator
    # causes an error about its own row, instead of changing how every row is split.
    return 2 * sum(separator in line for line in lines) >= len(lines)


def _split(line: str, delimiter: str) -> list[str]:
    cells = _unquoted(line).split(delimiter, MAX_SIDE) if line else []
    return list(map(str.strip, cells))


def _unquoted(line: str) -> str:
    return line.replace('"', "").replace("'", "")
