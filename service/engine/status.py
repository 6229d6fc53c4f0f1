"""Defines a game's status, and the reasons why a game may be unranked."""

from enum import StrEnum, auto

from service.engine.options import Preset


class Status(StrEnum):
    """A game is `ready` until its first reveal, and then `playing` or `paused`. It ends as `won`,
    `lost` or `resigned`, and its status never changes after that.
    """

    READY = auto()
    PLAYING = auto()
    PAUSED = auto()
    WON = auto()
    LOST = auto()
    RESIGNED = auto()


OVER = frozenset({Status.WON, Status.LOST, Status.RESIGNED})


class UnrankedReason(StrEnum):
    """These are the reasons why a game does not count for the leaderboards.

    A game keeps the first reason that applies to it. If two reasons apply at the same moment, the
    game gets the one that is listed first here.
    """

    IMPORTED = auto()
    ANONYMOUS = auto()
    LAYOUT = auto()
    SEEDED = auto()
    REPLAYED = auto()
    CHALLENGE = auto()
    TOURNAMENT = auto()
    CUSTOM = auto()
    GRADED = auto()
    CASUAL = auto()
    PAUSED = auto()
    ASSISTED = auto()
    BATCHED = auto()
    CLOCK_ERROR = auto()
    LUCKY = auto()
    TOO_FAST = auto()
    VOIDED = auto()


# These reasons also keep a win from counting in its challenge or tournament. `LUCKY` is not among
# them, because every entrant has the same chance of an easy board.
DISQUALIFYING = frozenset(
    {UnrankedReason.BATCHED, UnrankedReason.CLOCK_ERROR, UnrankedReason.TOO_FAST}
)

_MIN_RANKED_BBBV = {Preset.BEGINNER: 2, Preset.INTERMEDIATE: 30, Preset.EXPERT: 100}


def is_lucky(preset: Preset | None, bbbv: int) -> bool:
    """Returns whether a board needs so few clicks that a fast time on it would be mere luck."""
    return preset is not None and bbbv < _MIN_RANKED_BBBV[preset]
