"""Who wins a match that has closed, and whether it counts for ratings."""

from collections.abc import Sequence
from typing import NamedTuple

from service.engine.status import UnrankedReason

_LOSING_FOULS = frozenset({UnrankedReason.BATCHED, UnrankedReason.TOO_FAST})


class Contender(NamedTuple):
    """A player's game as it was at the close."""

    player_id: str
    is_ranked_win: bool
    safe_opened: int
    fouls: Sequence[str]


def winner_of(contenders: Sequence[Contender]) -> Contender | None:
    """None is a draw. Leave out a player who was banned or deleted."""
    if ranked := [each for each in contenders if each.is_ranked_win]:
        return ranked[0]
    fair = [
        each for each in contenders if each.safe_opened and _LOSING_FOULS.isdisjoint(each.fouls)
    ]
    most = max((each.safe_opened for each in fair), default=0)
    leaders = [each for each in fair if each.safe_opened == most]
    return leaders[0] if len(leaders) == 1 else None


def is_rated(contenders: Sequence[Contender]) -> bool:
    return (
        len(contenders) == 2
        and any(each.safe_opened for each in contenders)
        and not any(UnrankedReason.CLOCK_ERROR in each.fouls for each in contenders)
    )
