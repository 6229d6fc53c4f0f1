"""Reads a layout in MBF, the Minesweeper Board Format, written out as hexadecimal bytes.

The bytes are the number of columns, the number of rows, the mine count (two bytes), and then the
column and the row of each mine. For example, `03 02 00 01 02 00` has 3 columns, 2 rows, and one
mine in the top right corner.
"""

import re

from service.engine.options import MAX_SIDE
from service.formats.reader.cells import BoardError, shown
from service.wording import counted

_HEAD_BYTES = 4
# MBF is recognized by four groups of two hex digits at the start. No other way of writing a layout
# starts like that, except for column numbers, which are never the start of valid MBF.
_START = re.compile(
    r"\s*+(?!00\s++01\s++02|01\s++02\s++03)(?:[0-9A-Fa-f]{2}[ \t]++){3}[0-9A-Fa-f]{2}(?!\S)"
)
_BYTES = re.compile(r"(?:\s*+[0-9A-Fa-f]{2})*+\s*+", re.ASCII)
_SAFE, _MINE = b"01"


def read_mbf_hex(text: str) -> list[str] | None:
    """Returns rows with `1` for a mine and `0` for a safe cell, or None if the text is not MBF."""
    if not _START.match(text):
        return None
    data = _bytes_of(text)
    cols, rows, mines = data[0], data[1], int.from_bytes(data[2:_HEAD_BYTES])
    if not (1 <= rows <= MAX_SIDE and 1 <= cols <= MAX_SIDE):
        raise BoardError(f"As MBF, this is {cols} by {rows} cells. A side has 1 to {MAX_SIDE}.")
    if len(data) != (length := _HEAD_BYTES + 2 * mines):
        raise BoardError(
            f"MBF with {counted(mines, 'mine')} has {length} bytes, and this has {len(data)}."
        )
    board = [bytearray([_SAFE]) * cols for _ in range(rows)]
    for col, row in zip(data[_HEAD_BYTES::2], data[_HEAD_BYTES + 1 :: 2], strict=True):
        if row >= rows or col >= cols:
            raise BoardError(f"The MBF has a mine off the board, at row {row}, col {col}.")
        if board[row][col] == _MINE:
            raise BoardError(f"The MBF has the mine at row {row}, col {col} twice.")
        board[row][col] = _MINE
    return [row.decode() for row in board]


def _bytes_of(text: str) -> bytes:
    try:
        return bytes.fromhex(text)
    except ValueError:
        rest = _BYTES.sub("", text, count=1)
        raise BoardError(
            f"The MBF has {shown(rest[:2].rstrip(' '))} where two hex digits belong."
        ) from None
