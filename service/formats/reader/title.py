"""Recognizes a title, which is one or more lines of words above a board, such as `Puzzle 3`.

A title is ignored. So a line that may be a damaged row is refused, because ignoring it would
silently give a board with one row too few.
"""

import re

from service.formats.reader import text
from service.formats.reader.cells import BLANK, Alphabet, BoardError
from service.formats.reader.characters import plain
from service.formats.reader.numbered import has_row_numbers

# This matches Chinese text, or three or more letters that are not all cells. The letters listed
# are the cells of layouts and of positions together.
_WORD = re.compile(
    r"[\u3400-\u9fff]++|(?<![^\W\d_])(?![EFHMOUX]++(?![^\W\d_]))[^\W\d_]{3,}+", re.IGNORECASE
)
# This matches the marks of a Markdown heading or of bold text, which are made of cell symbols.
_MARKDOWN = re.compile(r"^#++ (?=[^\W\d]{2})|^\*\*([^\W\d]{2}.*)\*\*$")
_BOOLEAN = re.compile("true|false", re.IGNORECASE)
_FIELD = re.compile(r"""[^\s,;:=/|()\[\]"'`]++""")
_MAX_LENGTH = 2_000


def split_title(lines: list[str]) -> tuple[list[str], list[str]]:
    """Returns the lines of the title, if there is one, and the lines below it."""
    end = 0
    for index, line in enumerate(lines):
        if _WORD.search(_simplified(line)) and not line.lstrip().startswith("```"):
            end = index + 1
        elif not text.is_padding(line):
            break
    if not end:
        return [], lines
    if sum(map(len, lines[:end])) > _MAX_LENGTH:
        raise BoardError(f"A title has at most {_MAX_LENGTH:,} characters.")
    # The board is cleaned up again, since it may have a code fence or brackets of its own.
    body = text.lines_of(text.cleaned("\n".join(lines[end:])))
    return ([], lines) if all(map(text.is_padding, body)) else (lines[:end], body)


def check_title(title: list[str], body: list[str], rows: list[str], alphabet: Alphabet) -> None:
    """Raises `BoardError` if it is unclear where the title ends. `rows` were read from `body`."""
    filled = [line for line in body if not text.is_padding(line)]
    board = plain("".join(filled))
    width, symbols, has_booleans = len(rows[0]), set(board), _BOOLEAN.search(board)
    for written in title:
        line = _simplified(written)
        if (
            _contains_row(line, width, alphabet)
            or _is_mistyped_row(line, width, alphabet)
            or _is_mostly(line, symbols)
            or _matches_fields(line, filled, alphabet)
            or _is_damaged_csv_row(line, filled[-1], alphabet)
            or (has_booleans and _BOOLEAN.search(written))
        ):
            raise BoardError(
                "A line above the board could be a title or a row. If it is a title, remove it. "
                f"If it is a row, give only its cells. {alphabet.advice}"
            )
    is_spacer = text.is_padding(body[0]) and len(rows) > len(filled)
    is_underline = set(body[0].strip()) == {"-"} and "-" not in "".join(body[1:])
    if is_spacer or is_underline:
        raise BoardError("The line below the title could be a row. Remove the title.")


def _simplified(line: str) -> str:
    """Returns the line in plain characters, without Markdown, and with `0` for true or false."""
    return _BOOLEAN.sub("0", _MARKDOWN.sub(r"\1", plain(line)))


def _count_cells(candidates: str | list[str], alphabet: Alphabet) -> int:
    return sum(each in alphabet.spellings for each in candidates)


def _contains_row(line: str, width: int, alphabet: Alphabet) -> bool:
    """Tells whether a whole row stands beside the words, as in `Puzzle 3: 01*` or `0 1 * top`."""
    parts = _WORD.split(line)
    # In a line that starts like a row, a word may stand between two cells or in place of one.
    cells = _count_cells("".join(_FIELD.findall(" ".join(parts))), alphabet)
    if _FIELD.search(parts[0]) and width - 1 <= cells <= width:
        return True
    for part in parts:
        fields = _FIELD.findall(part)
        if _count_cells(fields, alphabet) >= width or any(
            len(field) == width == _count_cells(field, alphabet) for field in fields
        ):
            return True
    return False


def _is_mistyped_row(line: str, width: int, alphabet: Alphabet) -> bool:
    """Tells whether the line is a row with one wrong or extra character, such as `EEWE`."""
    # Spaces may be cells or separators, so the line is tried both with and without them.
    return any(
        len(characters) - 1 <= _count_cells(characters, alphabet) <= width <= len(characters)
        for characters in (line, "".join(_FIELD.findall(line)))
    )


def _is_mostly(line: str, symbols: set[str]) -> bool:
    """Tells whether most of the line is written in `symbols`, apart from its padding."""
    characters = line.strip(text.PADDING).replace(BLANK, "")
    return 2 * sum(each in symbols for each in characters) > len(characters)


def _is_damaged_csv_row(line: str, row: str, alphabet: Alphabet) -> bool:
    """Tells whether the line has a field for each column and a cell in one, as in `#DIV/0!,0,1`."""
    fields, columns = text.DELIMITER.split(line), len(text.DELIMITER.split(row))
    cells = _count_cells([field.strip(' "') for field in fields if field.strip()], alphabet)
    return 1 < columns == len(fields) and cells > 0


def _matches_fields(line: str, body: list[str], alphabet: Alphabet) -> bool:
    """Tells whether the line is split like the rows, and is one of them or names their columns.

    Examples are `0,mine,0`, and `row,left,right` above rows that start with their numbers.
    """
    last_row = plain(body[-1])
    fields, row_fields = _FIELD.findall(line), _FIELD.findall(last_row)
    if len(fields) < 2 or text.is_delimited(line) != text.is_delimited(last_row):
        return False
    if len(fields) == len(row_fields) <= 2 * _count_cells(fields, alphabet):
        return True
    names_columns = text.is_delimited(line) and len(row_fields) - len(fields) in (0, 1)
    return names_columns and has_row_numbers(body)
