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

# This maps each accepted way to write a cell to the one-character symbol that it stands for.
Spellings: TypeAlias = Mapping[str | int, str]


class BoardError(ValueError):
    """A board could not be read. The message is meant for the person who wrote the board."""


class TooManyRows(BoardError):
    def __init__(self) -> None:
        super().__init__(f"A board has at most {MAX_SIDE} rows.")


class Board(NamedTuple):
    rows: list[str]
    # This is the mine count, if a header or the text around a frame gives one.
    mines: int | None = None


class Alphabet(NamedTuple):
    """An alphabet lists the ways in which a cell may be written in one kind of board."""

    spellings: Spellings
    # This sentence is added to error messages, to tell the user how to write a cell.
    advice: str
    # This is true if a CSV file may have a stray empty line between its rows.
    allows_csv_gaps: bool = False


def spellings_of(symbols: str, synonyms: Spellings) -> Spellings:
    """Builds the spellings for `symbols` and their `synonyms`.

    Blanks and the numbers 0 to 8 are always included. Letters and words are accepted in lower,
    upper and title case. A number is accepted as an int, or as text like `3` or `3.0`.
    """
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
    """Converts each row to a string of symbols, and checks that all rows are equally long.

    This raises at the first bad row. So if `rows` is lazy, the later rows are never split.
    """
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
    """Describes the first cell that holds one of `symbols`, as the start of an error message.

    At least one of the symbols must occur in `rows`.
    """
    cells = "".join(rows)
    first = min(cells.index(symbol) for symbol in symbols if symbol in cells)
    row, col = divmod(first, len(rows[0]))
    return cell_at(row, col, cells[first])


def cell_at(row: int, col: int, cell: object) -> str:
    return f"Row {row} has {shown(cell)} at col {col}"


def shown(cell: object) -> str:
    """Describes a cell for an error message, in a short form that is safe to print in a terminal.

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
    # `isprintable` also accepts combining marks, Hangul fillers and the empty Braille pattern, none
    # of which can be seen properly on its own.
    return (
        character.isprintable()
        and not unicodedata.category(character).startswith("M")
        and not unicodedata.name(character, "").endswith(("FILLER", "PATTERN BLANK"))
    )


def _symbols(row: int, cells: Sequence[Any], alphabet: Alphabet) -> str:
    spellings = alphabet.spellings
    if not isinstance(cells, str) and bool in map(type, cells):
        # As dict keys, True and False are equal to 1 and 0, so they would be read as those numbers.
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
