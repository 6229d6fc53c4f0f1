"""A game's status, and the reasons why a game is not ranked."""

from enum import StrEnum, auto

from service.engine.options import Preset


class Status(StrEnum):
    """`ready` until the first reveal, then `playing` or `paused`. `won`, `lost` and `resigned` are
    final."""

    READY = auto()
    PLAYING = auto()
    PAUSED = auto()
    WON = auto()
    LOST = auto()
    RESIGNED = auto()


OVER = frozenset({Status.WON, Status.LOST, Status.RESIGNED})


class UnrankedReason(StrEnum):
    """A game keeps the first reason that applies. If two apply at once, the earlier here wins."""

    ANONYMOUS = auto()
    LAYOUT = auto()
    SEEDED = auto()
    REPLAYED = auto()
    CHALLENGE = auto()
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


# These also keep a win out of its challenge's ranks. A lucky board is the same for everyone there.
DISQUALIFYING = frozenset(
    {UnrankedReason.BATCHED, UnrankedReason.CLOCK_ERROR, UnrankedReason.TOO_FAST}
)

_MIN_RANKED_BBBV = {Preset.BEGINNER: 2, Preset.INTERMEDIATE: 30, Preset.EXPERT: 100}


def is_lucky(preset: Preset | None, bbbv: int) -> bool:
    """Whether a board needs too few clicks for its time to mean anything."""
    return preset is not None and bbbv < _MIN_RANKED_BBBV[preset]
