"""The stages of a game."""

from enum import StrEnum, auto


class Status(StrEnum):
    """`ready` until the first reveal, then `playing` or `paused`, and at last `won`, `lost` or
    `resigned` for ever."""

    READY = auto()
    PLAYING = auto()
    PAUSED = auto()
    WON = auto()
    LOST = auto()
    RESIGNED = auto()


OVER = frozenset({Status.WON, Status.LOST, Status.RESIGNED})
