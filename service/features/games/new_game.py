"""The request for a new game, and which of its fields go together."""

from typing import Annotated

from pydantic import Field, StrictBool, StrictInt

from service.engine.grid import Point
from service.engine.options import MAX_SEED, MAX_SIDE, PRESETS, FirstClick, Preset, Size, most_mines
from service.features.games.board_fields import LayoutRows
from service.features.games.creation import Order
from service.web.schemas import Col, Request, Row, any_case
from service.web.validation import FieldCode, Invalid

Side = Annotated[StrictInt, Field(ge=1, le=MAX_SIDE)]

_CUSTOM = ("rows", "cols", "mines")


class StartCell(Request):
    """Where a no-guess game begins."""

    row: Row
    col: Col


class NewGame(Request):
    """Every field is optional: `{}` is a beginner game."""

    preset: Annotated[Preset, any_case] | None = None
    """A standard size. Default: `beginner`."""
    rows: Side | None = None
    """A custom size takes `rows`, `cols` and `mines` together, and no `preset`."""
    cols: Side | None = None
    """Part of a custom size."""
    mines: Annotated[StrictInt, Field(ge=1, le=MAX_SIDE**2 - 1)] | None = None
    """Part of a custom size. It must leave one safe cell, or a 3x3 block with `opening`."""
    first_click: Annotated[FirstClick, any_case] | None = None
    """Default: `safe`."""
    protect_flags: StrictBool | None = None
    """True: revealing a flagged cell does nothing. Default: false, which opens the cell."""
    seed: (
        Annotated[StrictInt, Field(ge=0, le=MAX_SEED, json_schema_extra={"format": "int64"})] | None
    ) = None
    """The same seed, size, `first_click` and first cell give the same board in every release."""
    layout: LayoutRows | None = None
    """Your own board, for tests and puzzles: one string a row, `1` for a mine and `0` for none.
    It sets the size and `unprotected`, and goes with `protect_flags` only."""
    no_guess: StrictBool | None = None
    """True: logic alone solves the board from `start`. It implies `opening`, and does not go with
    `seed` or `layout`. Default: false."""
    start: StartCell | None = None
    """With `no_guess` only. Default: the server chooses."""

    def order(self) -> Order:
        protect_flags = bool(self.protect_flags)
        if self.layout is not None:
            self._refuse_beside(
                "layout", "preset", *_CUSTOM, "first_click", "seed", "no_guess", "start"
            )
            size = _size_of(self.layout)
            return Order(size, FirstClick.UNPROTECTED, protect_flags, layout=self.layout)
        if self.no_guess:
            self._refuse_beside("no_guess", "seed")
            if self.first_click not in (None, FirstClick.OPENING):
                raise Invalid.at("/first_click", "A no-guess game always has `opening`.")
            start = None if self.start is None else Point(self.start.row, self.start.col)
            size = self._size(FirstClick.OPENING)
            return Order(size, FirstClick.OPENING, protect_flags, no_guess=True, start=start)
        if self.start is not None:
            raise Invalid.at("/start", "`start` needs `no_guess` to be true.")
        first_click = self.first_click or FirstClick.SAFE
        return Order(self._size(first_click), first_click, protect_flags, self.seed)

    def _size(self, first_click: FirstClick) -> Size:
        if self.preset is not None:
            self._refuse_beside("preset", *_CUSTOM)
        missing = [name for name in _CUSTOM if getattr(self, name) is None]
        if len(missing) == len(_CUSTOM):
            return PRESETS[self.preset or Preset.BEGINNER]
        if self.rows is None or self.cols is None or self.mines is None:
            detail = "A custom size needs `rows`, `cols` and `mines` together."
            raise Invalid([(f"/{name}", FieldCode.MISSING, detail) for name in missing])
        most = most_mines(self.rows, self.cols, first_click)
        if self.mines > most:
            raise Invalid.at(
                "/mines",
                f"A {self.rows}x{self.cols} board with the first click `{first_click}` holds at "
                f"most {most} mines. Use fewer mines or a larger board.",
                FieldCode.OUT_OF_RANGE,
            )
        return Size(self.rows, self.cols, self.mines)

    def _refuse_beside(self, given: str, *others: str) -> None:
        clashes = [
            (f"/{name}", FieldCode.INVALID, f"`{name}` does not go with `{given}`. Drop one.")
            for name in others
            if (value := getattr(self, name)) is not None and value is not False
        ]
        if clashes:
            raise Invalid(clashes)


def _size_of(layout: list[str]) -> Size:
    size = Size(len(layout), len(layout[0]), sum(row.count("1") for row in layout))
    if not 0 < size.mines < size.rows * size.cols:
        raise Invalid.at("/layout", "A layout needs at least one mine and one safe cell.")
    return size
