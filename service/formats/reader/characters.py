"""Reads full-width characters and keycap emoji as the plain ones that they stand for."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any

from service.engine.options import MAX_SIDE
from service.formats.reader.cells import Board, BoardError
from service.formats.reader.text import Written, text_of

# Only these are normalised, each to one character. All of NFKC would make cells of `²` and `⑩`,
# and up to 18 characters of one.
_FULL_WIDTH = range(0xFF01, 0xFF5F)
_SPACES = (*range(0x2000, 0x200B), 0x3000)
_PLAIN = {code: unicodedata.normalize("NFKC", chr(code)) for code in (*_FULL_WIDTH, *_SPACES)} | {
    # What the dot key types on a Chinese keyboard.
    ord("\N{IDEOGRAPHIC FULL STOP}"): ".",
    ord("\N{VARIATION SELECTOR-15}"): "",
    ord("\N{VARIATION SELECTOR-16}"): "",
}
_KEYCAP = re.compile("(?<=[0-9#*])\N{COMBINING ENCLOSING KEYCAP}")


def plain(text: str) -> str:
    return text if text.isascii() else _KEYCAP.sub("", text.translate(_PLAIN))


def read_in_any_characters(written: Written, read: Callable[[Written, str | None], Board]) -> Board:
    """`read` gets the board and its `text_of`.

    What makes sense as it stands is left so: a wide space that indents must not become a cell.
    """
    # This checks the sizes, before anything is replaced.
    text = text_of(written)
    try:
        return read(written, text)
    except BoardError:
        replaced = plain(written) if isinstance(written, str) else list(map(_plain_row, written))
        if replaced == written:
            raise
    return read(replaced, text_of(replaced))


def _plain_row(row: str | list[Any]) -> str | list[Any]:
    if isinstance(row, str):
        return plain(row)
    if len(row) > MAX_SIDE:
        return row
    return [plain(cell) if isinstance(cell, str) and len(cell) < MAX_SIDE else cell for cell in row]
