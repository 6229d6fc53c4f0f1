"""What a player can do, and the entry that it leaves in a game's log."""

from enum import StrEnum, auto
from typing import NamedTuple

from service.engine.grid import Bitboard, CellIndex

MAX_LOG_ENTRIES = 50_000


class Action(StrEnum):
    REVEAL = auto()
    CHORD = auto()
    FLAG = auto()
    QUESTION = auto()
    UNFLAG = auto()
    PAUSE = auto()
    RESUME = auto()
    RESIGN = auto()
    HINT = auto()
    JOIN = auto()
    LEAVE = auto()


OPENING_ACTIONS = frozenset({Action.REVEAL, Action.CHORD})


class Move(NamedTuple):
    """One of the five cell actions, as a client sent it. It may be off the board."""

    action: Action
    row: int
    col: int


class Entry(NamedTuple):
    version: int
    action: Action
    cell: CellIndex | None
    elapsed_ms: int
    # An open cell never changes, so its symbol is read from the game and not kept here.
    opened: Bitboard
    # In a co-op game, whose entry it is: see `Member`.
    seat: int | None = None
