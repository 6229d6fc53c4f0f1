"""Why a game may not enter a leaderboard."""

from enum import StrEnum, auto

from service.engine.options import Preset


class Unranked(StrEnum):
    """A game keeps the first reason that holds. Ties go in this order."""

    ANONYMOUS = auto()
    LAYOUT = auto()
    SEEDED = auto()
    CUSTOM = auto()
    PAUSED = auto()
    ASSISTED = auto()
    BATCHED = auto()
    LUCKY = auto()


_LEAST_RANKED_BBBV = {Preset.BEGINNER: 2, Preset.INTERMEDIATE: 30, Preset.EXPERT: 100}


def is_lucky(preset: Preset | None, bbbv: int) -> bool:
    return preset is not None and bbbv < _LEAST_RANKED_BBBV[preset]
