"""The query for a player's statistics."""

from typing import NamedTuple

from sqlalchemy import Connection, case, func, select

from service.db.tables import results
from service.engine.options import Preset


class Totals(NamedTuple):
    preset: Preset
    no_guess: bool
    played: int
    won: int
    best_ms: int | None
    streak: int
    best_streak: int


def totals_of(connection: Connection, player_id: str) -> list[Totals]:
    # Streaks by "gaps and islands": a loss and the wins after it have the same running count of
    # losses, so grouping by that count gives one row for each run of wins.
    losses = func.sum(case((results.c.won, 0), else_=1)).over(
        partition_by=(results.c.preset, results.c.no_guess), order_by=results.c.key
    )
    played = (
        select(*results.c["preset", "no_guess", "won", "ranked_ms"], losses.label("run"))
        .where(results.c.player_id == player_id)
        .subquery()
    )
    kind = (played.c.preset, played.c.no_guess)
    runs = (
        select(
            *kind,
            func.count().label("played"),
            func.sum(case((played.c.won, 1), else_=0)).label("won"),
            func.min(played.c.ranked_ms).label("best_ms"),
            (played.c.run == func.max(played.c.run).over(partition_by=kind)).label("is_last"),
        )
        .group_by(*kind, played.c.run)
        .subquery()
    )
    totals = select(
        runs.c.preset,
        runs.c.no_guess,
        func.sum(runs.c.played),
        func.sum(runs.c.won),
        func.min(runs.c.best_ms),
        func.max(case((runs.c.is_last, runs.c.won), else_=0)),
        func.max(runs.c.won),
    ).group_by(runs.c.preset, runs.c.no_guess)
    found = [
        Totals(Preset(preset), no_guess, int(games), int(won), best_ms, streak, best_streak)
        for preset, no_guess, games, won, best_ms, streak, best_streak in connection.execute(totals)
    ]
    return sorted(found, key=lambda each: (list(Preset).index(each.preset), each.no_guess))
