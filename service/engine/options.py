"""What is fixed when a game is made: its size, its mine count and its options."""

from enum import StrEnum, auto
from typing import NamedTuple

from service.engine.grid import Cell, Grid

MAX_SIDE = 100
MAX_SEED = 2**53 - 1


class Size(NamedTuple):
    rows: int
    cols: int
    mines: int


class Preset(StrEnum):
    """`beginner` is 9x9 with 10 mines, `intermediate` 16x16 with 40, `expert` 16x30 with 99."""

    BEGINNER = auto()
    INTERMEDIATE = auto()
    EXPERT = auto()


PRESETS = {
    Preset.BEGINNER: Size(9, 9, 10),
    Preset.INTERMEDIATE: Size(16, 16, 40),
    Preset.EXPERT: Size(16, 30, 99),
}
_PRESET_OF_SIZE: dict[tuple[int, int, int], Preset] = {size: name for name, size in PRESETS.items()}


class FirstClick(StrEnum):
    """`safe`: the first revealed cell is no mine. `opening`: nor are its neighbours.
    `unprotected`: it may be a mine."""

    SAFE = auto()
    OPENING = auto()
    UNPROTECTED = auto()


class Rules(NamedTuple):
    grid: Grid
    mines: int
    first_click: FirstClick = FirstClick.SAFE
    protect_flags: bool = False
    # Where a no-guess game must begin. Other games have none.
    start: Cell | None = None

    @property
    def preset(self) -> Preset | None:
        return _PRESET_OF_SIZE.get((self.grid.rows, self.grid.cols, self.mines))

    @property
    def no_guess(self) -> bool:
        return self.start is not None


def most_mines(rows: int, cols: int, first_click: FirstClick) -> int:
    """The most mines for which the first-click rule holds wherever the player clicks."""
    kept_clear = min(rows, 3) * min(cols, 3) if first_click is FirstClick.OPENING else 1
    return rows * cols - kept_clear
