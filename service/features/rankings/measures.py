"""Defines the measures by which wins are ranked, and the score that sorts a win by each.

A *score* is an integer, and the lowest score is the best. By time, it is the win's milliseconds.
Speed and efficiency are ratios, so their score is the inverse ratio in fixed point: the
milliseconds or the clicks that the win took for each 3BV, multiplied by `SCALE` and rounded down.

This order is exact. Equal ratios get equal scores. Two unequal ratios a/b and c/d differ by at
least 1/(b*d), and b*d is less than `SCALE`, so their scores differ by at least 1.
"""

from enum import StrEnum, auto
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, ColumnElement, Row, case, cast, literal_column

from service.db.tables import results

# Only presets are ranked. A board's 3BV is less than its number of cells, which is at most 480, and
# 480 * 480 is less than this scale. Scores are stored, so changing the scale needs a migration.
SCALE = 2**18
# A win can take over a century only if the clock is wrong. Such a win is scored as if it took this
# long, which keeps every score under 10**18. A score then fits both a BIGINT and a cursor.
MAX_SCORED_MS = 100 * 365 * 86_400_000


class Measure(StrEnum):
    """`speed` is 3BV per second, and `efficiency` is 3BV per click."""

    TIME = auto()
    SPEED = auto()
    EFFICIENCY = auto()


def _constant(value: int) -> ColumnElement[int]:
    return literal_column(str(value), BigInteger)


def _per_bbbv(cost: ColumnElement[int]) -> ColumnElement[int]:
    return cast(cost, BigInteger) * _constant(SCALE) // results.c.bbbv


_ms, _longest = results.c.ranked_ms, _constant(MAX_SCORED_MS)
_SCORES = {
    Measure.TIME: _ms,
    Measure.SPEED: _per_bbbv(case((_ms > _longest, _longest), (_ms > _constant(0), _ms))),
    Measure.EFFICIENCY: _per_bbbv(case((_ms.is_not(None), results.c.clicks))),
}


class Ranking(NamedTuple):
    """A ranking is one way to rank wins. Each category has a leaderboard for each ranking."""

    measure: Measure
    # If this is true, only the wins in which the player never placed a flag take part.
    no_flags: bool

    @property
    def score(self) -> ColumnElement[int]:
        """Returns SQL for the score of a row of `results`. It is null if the row takes no part."""
        score = _SCORES[self.measure]
        return case((results.c.no_flags, score)) if self.no_flags else score

    @property
    def columns(self) -> dict[str, object]:
        """Returns the values that identify this ranking in the `bests` table."""
        return {"measure": self.measure.value, "no_flags": self.no_flags}


RANKINGS = [Ranking(measure, no_flags) for measure in Measure for no_flags in (False, True)]

# A query must select these columns to get a row that `win_fields` can read.
WIN_COLUMNS = results.c["ranked_ms", "bbbv", "clicks", "no_flags", "finished_at"]


def win_fields(win: Row[*tuple[Any, ...]]) -> dict[str, Any]:
    """Returns the fields that describe a ranked win in a leaderboard and in a player's records."""
    return {
        "elapsed_ms": win.ranked_ms,
        "bbbv_per_second": win.bbbv * 1000 / win.ranked_ms if win.ranked_ms else None,
        "efficiency": None if win.clicks is None else win.bbbv / win.clicks,
        "no_flags": win.no_flags,
        "finished_at": win.finished_at,
    }
