"""Defines the types for what a player may see. None of them can hold a hidden mine."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from service.engine.grid import Grid, Point, grid_of
from service.engine.log import Action
from service.engine.options import GameOptions
from service.engine.status import Status, UnrankedReason

HIDDEN = "*"
FLAG = "#"
QUESTION = "?"
EXPLODED = "X"
MINE = "M"
WRONG_FLAG = "!"
NUMBERS = "012345678"
SYMBOLS = NUMBERS + HIDDEN + FLAG + QUESTION + EXPLODED + MINE + WRONG_FLAG
_TO_HIDDEN = {ord(symbol): HIDDEN for symbol in SYMBOLS if symbol not in NUMBERS + EXPLODED}


class View(NamedTuple):
    """A view is the board as its player sees it, together with the total number of mines."""

    grid: Grid
    mines: int
    # This is the board's rows, joined by newlines. The newlines take the place of the grid's unused
    # column, so `symbols[cell]` is the symbol of a cell.
    symbols: str

    @classmethod
    def of(cls, board: Sequence[str], mines: int) -> "View":
        return cls(grid_of(len(board), len(board[0])), mines, "\n".join(board))

    @property
    def board(self) -> list[str]:
        return self.symbols.split("\n")

    def without_marks(self) -> "View":
        """Keeps the numbers and the opened mines, and shows every other cell as hidden."""
        return self._replace(symbols=self.symbols.translate(_TO_HIDDEN))


# A changed cell is a row, a column and the cell's new symbol. It is a plain tuple for speed,
# because one move can change ten thousand cells.
ChangedCell: TypeAlias = tuple[int, int, str]


class Score(NamedTuple):
    """A score says how much work a finished game's board needed, and how much of it was done."""

    # This is the board's 3BV, which is the smallest number of reveals that clears it.
    bbbv: int
    # This is the part of the 3BV that the player completed.
    solved_bbbv: int
    # This is the number of openings, which are connected areas of zeros.
    openings: int


class VisibleMember(NamedTuple):
    player_id: str
    opened: int
    mines_hit: int
    last_cell: Point | None


class VisibleGame(NamedTuple):
    """This is what a player sees of a game at one moment.

    Points in time are in milliseconds since 1970.
    """

    id: str
    status: Status
    version: int
    options: GameOptions
    view: View
    flags: int
    safe_left: int
    elapsed_ms: int
    created_at: int
    updated_at: int
    started_at: int | None
    finished_at: int | None
    player_id: str | None
    unranked_reason: UnrankedReason | None
    hints: int
    clicks: int
    idle_clicks: int | None
    has_flagged: bool
    score: Score | None
    challenge_id: str | None
    tournament_id: str | None
    board_number: int | None
    fouls: tuple[str, ...]
    lives_left: int
    # This is None unless the game is a co-op game.
    members: list[VisibleMember] | None


class VisibleEntry(NamedTuple):
    version: int
    action: Action
    row: int | None
    col: int | None
    elapsed_ms: int
    changed: list[ChangedCell]
    player_id: str | None
