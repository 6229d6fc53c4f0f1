"""What is fixed when a game is created: its size, its mine count and its options."""

from enum import Enum, StrEnum, auto
from typing import NamedTuple

from service.engine.grid import CellIndex, Grid

MAX_SIDE = 100
MAX_LIVES = 100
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
    """`safe`: the first revealed cell is never a mine. `opening`: its neighbours are not mines
    either. `unprotected`: it may be a mine."""

    SAFE = auto()
    OPENING = auto()
    UNPROTECTED = auto()


class Difficulty(StrEnum):
    """What following the hints takes on a no-guess board. `easy`: only `single`. `medium`: `pair`
    at least once, and nothing harder. `hard`: `enumeration` at least once."""

    EASY = auto()
    MEDIUM = auto()
    HARD = auto()


class BoardSource(Enum):
    """Who chose the mines. With any but `RANDOM`, somebody may know where they are."""

    RANDOM = auto()
    SEED = auto()
    LAYOUT = auto()
    REPLAY = auto()
    CHALLENGE = auto()


class GameOptions(NamedTuple):
    """Holds no secret, so the solver and the replies may have it."""

    grid: Grid
    mines: int
    first_click: FirstClick = FirstClick.SAFE
    protect_flags: bool = False
    no_guess: bool = False
    # Where the first reveal must be. None lets the player choose.
    start: CellIndex | None = None
    source: BoardSource = BoardSource.RANDOM
    difficulty: Difficulty | None = None
    lives: int = 1
    # Whether a forced guess is always safe.
    forgiving: bool = False
    coop: bool = False

    @property
    def preset(self) -> Preset | None:
        return _PRESET_OF_SIZE.get((self.grid.rows, self.grid.cols, self.mines))


class GameKind(StrEnum):
    """Decided when a game is created, and stored with it.

    Only a `CLASSIC` game counts in statistics, and can rank. A `COOP` game is in no list that a
    stranger can read.
    """

    CLASSIC = auto()
    # The classic rules, on a board that is chosen, graded or of a custom size.
    SPECIAL_BOARD = auto()
    CASUAL = auto()
    COOP = auto()

    @classmethod
    def of(cls, options: GameOptions) -> "GameKind":
        if options.coop:
            return cls.COOP
        if options.lives > 1 or options.forgiving:
            return cls.CASUAL
        is_random = options.source is BoardSource.RANDOM and options.difficulty is None
        return cls.CLASSIC if is_random and options.preset else cls.SPECIAL_BOARD


def max_mines(rows: int, cols: int, first_click: FirstClick) -> int:
    """The most mines for which the first-click rule holds wherever the player clicks."""
    kept_clear = min(rows, 3) * min(cols, 3) if first_click is FirstClick.OPENING else 1
    return rows * cols - kept_clear
