"""Defines what is fixed when a game is created: its size, its mine count and its options."""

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
    """A preset is a standard board size. `beginner` is 9x9 with 10 mines, `intermediate` is 16x16
    with 40 mines, and `expert` has 16 rows and 30 columns with 99 mines.
    """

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
    """This rule says how a game's first reveal is protected. With `safe`, the first revealed cell
    is never a mine. With `opening`, its neighbours are not mines either. With `unprotected`, the
    first revealed cell may be a mine.
    """

    SAFE = auto()
    OPENING = auto()
    UNPROTECTED = auto()


class Difficulty(StrEnum):
    """The difficulty of a no-guess board says which techniques the hints use to solve it. An `easy`
    board needs only `single`, which looks at one number at a time. A `medium` board needs `pair`,
    which compares two numbers, at least once, and needs nothing harder. A `hard` board needs
    `enumeration`, which considers several numbers together, at least once.
    """

    EASY = auto()
    MEDIUM = auto()
    HARD = auto()


class BoardSource(Enum):
    """This says where a game's mines come from.

    Only a game whose source is `RANDOM` can be ranked. With most other sources, somebody may
    already know where the mines are.
    """

    RANDOM = auto()
    SEED = auto()
    LAYOUT = auto()
    REPLAY = auto()
    CHALLENGE = auto()
    TOURNAMENT = auto()
    IMPORT = auto()


class GameOptions(NamedTuple):
    """The options hold no secret, so they may be passed to the solver and shown in replies."""

    grid: Grid
    mines: int
    first_click: FirstClick = FirstClick.SAFE
    protect_flags: bool = False
    no_guess: bool = False
    # The first reveal must be on this cell. If it is None, the player may start anywhere.
    start: CellIndex | None = None
    source: BoardSource = BoardSource.RANDOM
    difficulty: Difficulty | None = None
    lives: int = 1
    # In a forgiving game, a guess that the player is forced to make is always safe.
    forgiving: bool = False
    coop: bool = False

    @property
    def preset(self) -> Preset | None:
        return _PRESET_OF_SIZE.get((self.grid.rows, self.grid.cols, self.mines))


class GameKind(StrEnum):
    """A game's kind follows from its options. It is decided at creation and stored with the game.

    Only a `CLASSIC` game counts in statistics and can be ranked. A `COOP` or `IMPORTED` game never
    appears in a public list.
    """

    CLASSIC = auto()
    # This kind has the classic rules, but its board is not a plain random board of a preset size.
    # The board has another source, a `difficulty` or a custom size.
    SPECIAL_BOARD = auto()
    # A casual game has extra lives or is forgiving.
    CASUAL = auto()
    COOP = auto()
    # An imported game was played in another program.
    IMPORTED = auto()

    @classmethod
    def of(cls, options: GameOptions) -> "GameKind":
        if options.source is BoardSource.IMPORT:
            return cls.IMPORTED
        if options.coop:
            return cls.COOP
        if options.lives > 1 or options.forgiving:
            return cls.CASUAL
        is_random = options.source is BoardSource.RANDOM and options.difficulty is None
        return cls.CLASSIC if is_random and options.preset else cls.SPECIAL_BOARD


def max_mines(rows: int, cols: int, first_click: FirstClick) -> int:
    """Returns the most mines for which the first-click rule can be kept on any first cell."""
    kept_clear = min(rows, 3) * min(cols, 3) if first_click is FirstClick.OPENING else 1
    return rows * cols - kept_clear
