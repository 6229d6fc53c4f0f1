"""Finished games as results, and a player's statistics from them."""

from typing import NamedTuple

from sqlalchemy import Connection, case, func, insert, select
from sqlalchemy.dialects import postgresql, sqlite

from service.db.tables import bests, results
from service.engine.options import Preset
from service.engine.state import Game
from service.engine.status import Status


class Record(NamedTuple):
    preset: Preset
    no_guess: bool
    played: int
    won: int
    best_ms: int | None
    streak: int
    best_streak: int


def add(connection: Connection, finished: list[Game]) -> None:
    """Keeps the results of the games that count: a player's, on a preset, on a random board."""
    # In the order of the players, so that two nodes lock their bests in the same order.
    for game in sorted(finished, key=lambda game: game.owner or ()):
        preset = game.rules.preset
        if game.owner is None or game.score is None or preset is None or game.chosen_board:
            continue
        won = game.status is Status.WON
        ranked_ms = game.elapsed_ms if won and game.unranked_reason is None else None
        best = {
            "preset": preset.value,
            "no_guess": game.rules.no_guess,
            "first_click": game.rules.first_click.value,
            "player_id": game.owner.id,
            "ranked_ms": ranked_ms,
            "finished_at": game.finished_at,
        }
        result = best | {"game_id": game.id, "won": won, "bbbv": game.score.bbbv}
        key = connection.execute(insert(results), result).inserted_primary_key
        if key and ranked_ms is not None:
            _keep_if_faster(connection, best | {"result_key": key[0]})


def _keep_if_faster(connection: Connection, best: dict[str, object]) -> None:
    upsert = (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(bests)
    upsert = upsert.on_conflict_do_update(
        index_elements=bests.primary_key,
        set_={name: upsert.excluded[name] for name in ("ranked_ms", "finished_at", "result_key")},
        where=upsert.excluded.ranked_ms < bests.c.ranked_ms,
    )
    connection.execute(upsert, best)


def records(connection: Connection, player_id: str) -> list[Record]:
    # A loss and the wins after it share the number of losses so far. That makes them one run.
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
        Record(Preset(preset), no_guess, int(games), int(won), best_ms, streak, best_streak)
        for preset, no_guess, games, won, best_ms, streak, best_streak in connection.execute(totals)
    ]
    return sorted(found, key=lambda record: (list(Preset).index(record.preset), record.no_guess))
