"""The `limit` and `cursor` parameters of lists."""

import re
from typing import Any, NamedTuple

from fastapi import Query

from service.web.validation import Invalid

CURSOR: Any = Query(description="The `next_cursor` of the page before. Default: the first page.")


def limit_of(default: int, most: int) -> Any:
    return Query(ge=1, le=most, description=f"The most items to give. Default: {default}.")


class Cursors(NamedTuple):
    """The cursors of one list: a letter that tells the lists apart, and a position."""

    letter: str
    # Keeps a position within its column's integer type.
    most_digits: int

    def write(self, position: int | None) -> str | None:
        return None if position is None else f"{self.letter}{position}"

    def read(self, cursor: str | None) -> int | None:
        if cursor is None:
            return None
        if not re.fullmatch(f"{self.letter}[0-9]{{1,{self.most_digits}}}", cursor):
            raise Invalid.at("/query/cursor", "Give a `next_cursor` of this list, unchanged.")
        return int(cursor[1:])
