"""Maintains the `bests` table, which has each player's best win on each all-time leaderboard.

The caller of each function must hold the locks on the players whose wins it changes.
"""

from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, insert, select, tuple_

from service.db.tables import bests, results
from service.db.upsert import upsert
from service.features.rankings.measures import RANKINGS, Measure, Ranking

CATEGORY = ("preset", "no_guess", "first_click")

_COPIED = ("player_id", *CATEGORY, "league", "finished_at")
_ORDER = ("score", "finished_at", "result_key")
_WIN = [*results.c[_COPIED], results.c.key.label("result_key")]
# The scores are not taken from the RETURNING clause of the INSERT that adds a result, because
# SQLite 3.40 can evaluate `IS NOT NULL` wrongly there.
_SCORED_WINS = select(
    *_WIN, *(each.score.label(f"score_{n}") for n, each in enumerate(RANKINGS))
).where(results.c.key.in_(bindparam("keys", expanding=True)))


def add_wins(connection: Connection, result_keys: list[int]) -> None:
    """Stores each new ranked win in every ranking in which it beats the player's best win."""
    names = [*_COPIED, "result_key"]
    candidates = [
        dict(zip(names, row, strict=False), **ranking.columns, score=score)
        for row in connection.execute(_SCORED_WINS, {"keys": result_keys})
        for ranking, score in zip(RANKINGS, row[len(_WIN) :], strict=True)
        if score is not None
    ]
    adding = upsert(connection, bests)
    keeping = adding.on_conflict_do_update(
        index_elements=bests.primary_key,
        set_={name: adding.excluded[name] for name in _ORDER},
        where=tuple_(*adding.excluded[_ORDER]) < tuple_(*bests.c[_ORDER]),
    )
    connection.execute(keeping, candidates)


def replace_voided(connection: Connection, voided: Row[*tuple[Any, ...]]) -> None:
    """Replaces a voided row of `results` with the player's next best win, in every ranking."""
    category = {name: voided._mapping[name] for name in ("player_id", *CATEGORY)}
    removing = delete(bests).filter_by(**category, result_key=voided.key)
    for measure, no_flags in connection.execute(
        removing.returning(bests.c.measure, bests.c.no_flags)
    ).all():
        ranking = Ranking(Measure(measure), no_flags)
        wins = select(*_WIN, ranking.score.label("score")).filter_by(**category)
        best_first = wins.where(ranking.score.is_not(None)).order_by(*_ORDER)
        if next_best := connection.execute(best_first.limit(1)).first():
            connection.execute(insert(bests), next_best._asdict() | ranking.columns)
