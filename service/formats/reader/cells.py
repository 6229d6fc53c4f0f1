"""Turns rows of written cells into a rectangle with one symbol for each cell."""

import json
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from service.engine.options import MAX_SIDE
from service.engine.view import NUMBERS
from service.wording import counted

BLANK = " "
_MAX_SHOWN = 8

# The symbol for each way to write a cell.
Spellings: TypeAlias = Mapping[str | int, str]


class BoardError(ValueError):
    """The message is for the person who wrote the board."""


class TooManyRows(BoardError):
    def __init__(self) -> None:
        super().__init__(f"A board has at most {MAX_SIDE} rows.")


class Board(NamedTuple):
    rows: list[str]
    # From a header, if there is one that counts them.
    mines: int | None = None


class Alphabet(NamedTuple):
    spellings: Spellings
    # Tells a person what a cell may be.
    advice: str


def spellings_of(symbols: str, synonyms: Spellings) -> Spellings:
    """Adds blanks, the numbers 0 to 8, each letter case, and numbers as text like `3` and `3.0`."""
    spellings: dict[str | int, str] = {"": BLANK}
    cells: dict[str | int, str] = {symbol: symbol for symbol in BLANK + symbols}
    cells.update({int(number): number for number in NUMBERS})
    cells.update(synonyms)
    for cell, symbol in cells.items():
        if isinstance(cell, int):
            spellings |= dict.fromkeys((cell, str(cell), f"{cell}.0"), symbol)
        else:
            spellings |= dict.fromkeys((cell.lower(), cell.upper(), cell.title()), symbol)
    return spellings


def rectangle(rows: Iterable[Sequence[Any]], alphabet: Alphabet) -> list[str]:
    """It stops at the first bad row, so lazy `rows` are split no further than that."""
    result: list[str] = []
    for index, cells in enumerate(rows):
        if index == MAX_SIDE:
            raise TooManyRows
        if not cells:
            raise BoardError(f"Row {index} is empty.")
        if len(cells) > MAX_SIDE:
            raise BoardError(f"Row {index} has more than {MAX_SIDE} cells.")
        result.append(_symbols(index, cells, alphabet))
        if len(cells) != len(result[0]):
            raise BoardError(
                f"Row {index} has {counted(len(cells), 'cell')}, but row 0 has {len(result[0])}."
            )
    if not result:
        raise BoardError("Row 0 is empty.")
    return result


def first_of(symbols: Iterable[str], rows: list[str]) -> str:
    """The start of a message about the first cell with one of `symbols`. There must be one."""
    cells = "".join(rows)
    first = min(cells.index(symbol) for symbol in symbols if symbol in cells)
    row, col = divmod(first, len(rows[0]))
    return cell_at(row, col, cells[first])


def cell_at(row: int, col: int, cell: object) -> str:
    return f"Row {row} has {shown(cell)} at col {col}"


def shown(cell: object) -> str:
    """Short, and safe to print in a terminal.

    >>> shown("é"), shown("\\x1b"), shown(None)
    ('`é`', 'U+001B', '`null`')
    """
    if isinstance(cell, list | dict):
        return "an array" if isinstance(cell, list) else "an object"
    text = cell if isinstance(cell, str) else json.dumps(cell)
    if text in ("", BLANK):
        return "a blank"
    start = text[:_MAX_SHOWN]
    for character in start:
        if not _is_visible(character):
            return f"U+{ord(character):04X}"
    return f"`{start}`" if start == text else f"a long word that starts `{start}`"


def _is_visible(character: str) -> bool:
    # Python also calls marks, Hangul fillers and the empty Braille pattern printable.
    return (
        character.isprintable()
        and not unicodedata.category(character).startswith("M")
        and not unicodedata.name(character, "").endswith(("FILLER", "PATTERN BLANK"))
    )


def _symbols(row: int, cells: Sequence[Any], alphabet: Alphabet) -> str:
    spellings = alphabet.spellings
    if not isinstance(cells, str) and bool in map(type, cells):
        # As keys, they would pass for 1 and 0.
        cells = ["true" if c is True else "false" if c is False else c for c in cells]
    try:
        return "".join(map(spellings.__getitem__, cells))
    except (KeyError, TypeError):
        col = next(
            col
            for col, cell in enumerate(cells)
            if isinstance(cell, list | dict) or cell not in spellings
        )
        cell, advice = cells[col], alphabet.advice
        if isinstance(cell, str) and len(cell) > 2 and spellings.keys() >= set(cell[:_MAX_SHOWN]):
            advice = "That is several cells. Give one row a line, and separate all cells or none."
        raise BoardError(f"{cell_at(row, col, cell)}. {advice}") from None
