"""The `limit` and `cursor` parameters of lists."""

import re
from typing import Any, Generic, TypeVar

from fastapi import Query
from pydantic import AfterValidator, TypeAdapter

Position = TypeVar("Position")

# The pattern for a part of a cursor that must fit a 64-bit integer column.
BIGINT = "[0-9]{1,18}"
CURSOR: Any = Query(description="The previous page's `next_cursor`. Omit it for the first page.")


def page_limit(default: int, maximum: int) -> Any:
    return Query(ge=1, le=maximum, description=f"The maximum number of items. Default: {default}.")


class CursorFormat(Generic[Position]):
    """Encodes, decodes and validates the cursors of one list.

    A cursor is a letter that identifies the list, followed by a position in that list. A position
    is a number, or a tuple whose parts are joined by dots.
    """

    def __init__(self, letter: str, position: type[Position], *parts: str) -> None:
        """`parts` has a regular expression for each part of the position.

        Each expression must accept only values that fit the type of that part's database column.
        """
        self._letter = letter
        self._pattern = re.compile(letter + r"\.".join(parts))
        self._position = TypeAdapter(position)
        self.validator = AfterValidator(self._check)

    def encode(self, position: Position | None) -> str | None:
        parts = position if isinstance(position, tuple) else [position]
        return None if position is None else self._letter + ".".join(map(str, parts))

    def decode(self, cursor: str | None) -> Position | None:
        if cursor is None:
            return None
        return self._position.validate_python(
            cursor[1:].split(".") if "." in cursor else cursor[1:]
        )

    def accepts(self, cursor: str) -> bool:
        return self._pattern.fullmatch(cursor) is not None

    def _check(self, cursor: str) -> str:
        if not self.accepts(cursor):
            raise ValueError("Give a `next_cursor` of this list, unchanged.")
        return cursor
