"""The `limit` and `cursor` parameters of lists."""

import re
from typing import Any, NamedTuple

from fastapi import Query
from pydantic import AfterValidator

CURSOR: Any = Query(description="The previous page's `next_cursor`. Default: the first page.")


def page_limit(default: int, maximum: int) -> Any:
    return Query(ge=1, le=maximum, description=f"The maximum number of items. Default: {default}.")


def cursor_matching(pattern: str) -> AfterValidator:
    def check(cursor: str) -> str:
        if not re.fullmatch(pattern, cursor):
            raise ValueError("Give a `next_cursor` of this list, unchanged.")
        return cursor

    return AfterValidator(check)


class CursorFormat(NamedTuple):
    """The cursors of one list: a letter that tells the lists apart, and a position."""

    letter: str
    # Keeps a position within its column's integer type.
    max_digits: int

    @property
    def validator(self) -> AfterValidator:
        return cursor_matching(f"{self.letter}[0-9]{{1,{self.max_digits}}}")

    def encode(self, position: int | None) -> str | None:
        return None if position is None else f"{self.letter}{position}"

    def decode(self, cursor: str | None) -> int | None:
        return None if cursor is None else int(cursor[1:])
