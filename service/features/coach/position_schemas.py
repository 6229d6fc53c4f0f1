"""A position that a client sends for analysis."""

from typing import Annotated

from pydantic import Field, StrictInt

from service.engine.options import MAX_SIDE
from service.engine.view import View
from service.features.games.fields import BoardRows
from service.web.schemas import RequestBody


class Position(RequestBody):
    """Any board to analyse."""

    board: BoardRows
    """One string per row, in the symbols of a Game's `board`. Only digits count as open."""
    mines: Annotated[StrictInt, Field(ge=0, le=MAX_SIDE**2)]
    """All the mines on the board, flagged or not."""

    def view(self) -> View:
        return View.of(self.board, self.mines)
