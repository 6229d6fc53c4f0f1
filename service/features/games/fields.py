"""Field types for cells and boards, which several schemas share."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field, StrictInt, WithJsonSchema

from service.engine.options import MAX_SIDE
from service.engine.view import SYMBOLS
from service.web.schemas import Reply

Row = Annotated[StrictInt, Field(description="From 0 at the top.")]
Col = Annotated[StrictInt, Field(description="From 0 at the left.")]


class Cell(Reply):
    """A cell of the board."""

    row: Row
    col: Col


def _row_of(symbols: str) -> WithJsonSchema:
    return WithJsonSchema({"type": "string", "pattern": f"^[{symbols}]{{1,{MAX_SIDE}}}$"})


def _rectangle_of(symbols: str) -> AfterValidator:
    def check(rows: list[str]) -> list[str]:
        width = len(rows[0])
        if not 1 <= width <= MAX_SIDE:
            raise ValueError(f"A row has 1 to {MAX_SIDE} cells, and row 0 has {width}.")
        for index, row in enumerate(rows):
            if rest := row.lstrip(symbols):
                raise ValueError(
                    f"Row {index} has U+{ord(rest[0]):04X} at col {len(row) - len(rest)}. "
                    f"A cell is one of `{symbols}`."
                )
            if len(row) != width:
                raise ValueError(f"Row {index} has {len(row)} cells, but row 0 has {width}.")
        return rows

    return AfterValidator(check)


_HEIGHT: Any = Field(min_length=1, max_length=MAX_SIDE)

LayoutRows = Annotated[list[Annotated[str, _row_of("01")]], _HEIGHT, _rectangle_of("01")]
BoardRows = Annotated[list[Annotated[str, _row_of(SYMBOLS)]], _HEIGHT, _rectangle_of(SYMBOLS)]
