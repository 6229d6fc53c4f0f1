"""Undoes what editors, spreadsheets and chats do to a text, and splits its lines into cells."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, TypeAlias

from service.engine.options import MAX_SIDE
from service.formats.reader.cells import BoardError, TooManyRows

# A JSON value: a text, or a list of rows.
Written: TypeAlias = str | list[Any]

# The longest text of a board is MBF with 9,999 mines, at 60,005 bytes.
_MAX_BYTES = 64_000
# Leaves room for a header, a frame, a legend and empty lines.
_MAX_LINES = 2 * MAX_SIDE
_MAX_LINE_LENGTH = 10 * MAX_SIDE

_DELIMITERS = ";,\t"
_PADDING = " " + _DELIMITERS
_ONLY_PADDING = re.compile(f"[{_PADDING}]*+")
_REPLACEMENTS = {"\ufeff": "", "\u00a0": " ", "\u202f": " ", "\u2026": "...", "\r\r\n": "\n"}
_FENCED = re.compile(r"```(?:(?:text|txt|plain|plaintext|csv|tsv|json) *\n)?(.*)```", re.DOTALL)
_BETWEEN_ARRAYS = re.compile(r"\][\s,]*\[")


def text_of(written: Written) -> str | None:
    """With a line feed between rows and no empty lines around. None if the rows are lists."""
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
    """Some solvers end a file with a note like `MSG:toss`."""
    end = len(lines)
    for index in reversed(range(len(lines))):
        if lines[index].lstrip().upper().startswith("MSG:"):
            end = index
        elif lines[index].strip():
            break
    return lines if end == len(lines) else "\n".join(lines[:end]).rstrip("\n").split("\n")


def _filled_lines(lines: list[str]) -> list[int]:
    """Where the lines with more than spaces are."""
    return [index for index, line in enumerate(lines) if line.strip(" ")]


def gaps_of(lines: list[str]) -> list[bool]:
    """Whether an empty line follows each row but the last."""
    return [below - above > 1 for above, below in pairwise(_filled_lines(lines))]


def without_gaps(lines: list[str]) -> list[str]:
    """A line of spaces above or below the rows stays, since it could be a row of blanks."""
    filled = _filled_lines(lines)
    inside = range(filled[0], filled[-1]) if filled else ()
    return [line for at, line in enumerate(lines) if (line.strip(" ") if at in inside else line)]


def is_padding(line: str) -> bool:
    return bool(_ONLY_PADDING.fullmatch(line))


def has_one_symbol(text: str) -> bool:
    for padding in _PADDING + "\n":
        text = text.replace(padding, "")
    return text == text[:1] * len(text)


def is_delimited(line: str) -> bool:
    return _delimiter([line]) is not None


def split_without_blanks(lines: list[str]) -> Iterator[Sequence[str]]:
    """Takes spaces as indentation or as separators, and drops the empty cells that end a row."""
    filled = [index for index, line in enumerate(lines) if not is_padding(line)]
    lines = [line.rstrip(_PADDING) for line in lines[filled[0] : filled[-1] + 1]] if filled else []
    stripped = [line.strip() for line in lines]
    if delimiter := _delimiter(stripped):
        return (_split(line, delimiter) for line in lines)
    if _is_usual(" ", stripped):
        return (_unquoted(line).split(maxsplit=MAX_SIDE) for line in stripped)
    return map(_unquoted, stripped)


def split_with_blanks(lines: list[str]) -> Iterator[Sequence[str]]:
    """Takes each empty cell between delimiters as a cell. With no delimiters, each space is one."""
    delimiter = _delimiter(lines)
    return (_split(line, delimiter) if delimiter else _unquoted(line) for line in lines)


def _delimiter(lines: list[str]) -> str | None:
    return next((each for each in _DELIMITERS if _is_usual(each, lines)), None)


def _is_usual(separator: str, lines: list[str]) -> bool:
    # One stray separator then gives an error about its own row.
    return 2 * sum(separator in line for line in lines) >= len(lines)


def _split(line: str, delimiter: str) -> list[str]:
    cells = _unquoted(line).split(delimiter, MAX_SIDE) if line else []
    return list(map(str.strip, cells))


def _unquoted(line: str) -> str:
    return line.replace('"', "").replace("'", "")
