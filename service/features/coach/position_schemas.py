"""Defines the request models for a position that a client sends to the solver."""

from typing import Annotated

from pydantic import (
    Field,
    StrictInt,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    field_validator,
)
from pydantic_core import PydanticKnownError

from service.engine.options import MAX_SIDE
from service.engine.view import SYMBOLS, View
from service.features.games.fields import Col, Row, read_by
from service.formats.reader.cells import Board
from service.formats.reader.positions import read_position
from service.web.schemas import RequestBody


class Position(RequestBody):
    """A position is a board as its player sees it. It does not have to come from a game here."""

    board: Annotated[Board, read_by(read_position, SYMBOLS)]
    """Send one string for each row, using the same symbols as a game's `board`. Digits are open
    cells, and flags are ignored. An `X` means an opened mine if the position uses only those
    symbols and contains a `*` or a `?`. Otherwise an `X` means a hidden cell.

    Other formats are accepted too. You may send one string with line breaks, such as the contents
    of `board.txt`, or send each row as an array. Cells may be separated by spaces or commas. `H`,
    `x` and 10 mean a hidden cell, and `F` and 11 mean a flag. A dot means a zero if the board has
    another symbol for hidden cells, and it means a hidden cell if the board uses `0` for zeros. An
    optional header line, such as `30x16x99`, gives the size and the number of mines.
    """
    mines: Annotated[StrictInt, Field(ge=0, le=MAX_SIDE**2)] = Field(None, validate_default=True)
    """This is the total number of mines on the board, including flagged ones. You may leave it out
    if `board` has a header line that gives it."""

    @field_validator("mines", mode="wrap")
    @classmethod
    def _agree_with_header(
        cls, given: object, validate: ValidatorFunctionWrapHandler, info: ValidationInfo
    ) -> object:
        if "board" not in info.data:
            # `board` failed validation, so we cannot know whether its header gives the mines.
            return None if given is None else validate(given)
        in_header = info.data["board"].mines
        if given is None and in_header is None:
            raise PydanticKnownError("missing")
        mines = validate(in_header if given is None else given)
        if in_header not in (None, mines):
            raise ValueError(f"The header of `board` gives {in_header}. Change or remove one.")
        return mines

    def view(self) -> View:
        return View.of(self.board.rows, self.mines).without_marks()


class PositionAndCell(Position):
    """This is a position, together with the hidden cell to reveal in it."""

    row: Row
    col: Col
