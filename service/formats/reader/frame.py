"""Reads a board as `board_text` draws it: in a frame, with numbered rows and columns."""

import re
from collections.abc import Iterator

from service.engine.options import MAX_SIDE
from service.formats.reader.cells import BLANK, Alphabet, Board, BoardError, rectangle

_BORDER = re.compile(r"\s*+\+(-++)\+\s*+")
_ROW = re.compile(r"\s*+([0-9]{1,3}) *+\|([^|]*+)\|\s*+")
# A whole clause, so that `7 mines left` and a legend's `1 to 8 mines around` are no counts.
_MINE_COUNT = re.compile(
    r"(?:^|[,.;:(|]|\bwith|\band) *+"
    r"(?:([0-9]{1,5}) mines?(?: in all)?|mines[:=]? *+([0-9]{1,5})) *+(?=$|[,.;)|])",
    re.IGNORECASE | re.MULTILINE,
)
_MAX_CAPTION = 2_000


def read_frame(lines: list[str], alphabet: Alphabet) -> Board | None:
    """None if there is no frame. Of the lines around it, only a count of the mines is read."""
    borders = {at: match[1] for at, line in enumerate(lines) if (match := _BORDER.fullmatch(line))}
    if not borders:
        return None
    if len(borders) != 2:
        raise BoardError("Give one whole frame, with a border above the rows and one below them.")
    top, bottom = borders
    numbers = lines[top - 1].split(maxsplit=MAX_SIDE) if top else []
    inner_width = len(borders[top])
    # Zeros are blank, so only the column numbers tell how wide a cell is.
    if not "".join(numbers).isdecimal() or (inner_width - 1) % len(numbers) or inner_width == 1:
        raise BoardError("A frame needs its line of column numbers above it, as in `board.txt`.")
    rows = _rows(lines[top + 1 : bottom], inner_width, (inner_width - 1) // len(numbers))
    caption = "\n".join(lines[: top - 1] + lines[bottom + 1 :])
    return Board(rectangle(rows, alphabet), _mine_count(caption))


def _rows(lines: list[str], inner_width: int, step: int) -> Iterator[str]:
    first_number = 0
    for index, line in enumerate(lines):
        match = _ROW.fullmatch(line)
        if not match:
            raise BoardError(f"Row {index} must be its number, then its cells between two `|`.")
        number, inner = int(match[1]), match[2]
        if index == 0:
            # The terminal game counts from 1.
            first_number = min(number, 1)
        if number != first_number + index:
            raise BoardError(f"Row {index} is numbered {number}. A row is missing or repeated.")
        cells = inner[step - 1 : -1 : step]
        if len(inner) != inner_width or inner.replace(BLANK, "") != cells.replace(BLANK, ""):
            raise BoardError(f"Row {index} does not line up with the frame. Keep all its spaces.")
        yield cells.replace(BLANK, "0")


def _mine_count(caption: str) -> int | None:
    if len(caption) > _MAX_CAPTION:
        raise BoardError(f"The text around a frame has at most {_MAX_CAPTION:,} characters.")
    counts = {int(before or after) for before, after in _MINE_COUNT.findall(caption)}
    if len(counts) > 1:
        raise BoardError("The text around the frame gives several counts of mines. Keep one.")
    return counts.pop() if counts else None
