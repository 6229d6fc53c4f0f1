"""Records finished games. This is where a win enters the rankings."""

from sqlalchemy import Connection, insert
from sqlalchemy.dialects import postgresql, sqlite

from service.db.tables import bests, results
from service.engine.options import BoardSource
from service.engine.state import GameState
from service.engine.status import Status


def record_result(connection: Connection, game: GameState) -> None:
    """Saves a game that counts: one of a player, on a preset, with random mines."""
    preset, is_random = game.options.preset, game.options.source is BoardSource.RANDOM
    if game.owner is None or game.score is None or preset is None or not is_random:
        return
    won = game.status is Status.WON
    ranked_ms = game.elapsed_ms if won and game.unranked_reason is None else None
    best = {
        "preset": preset.value,
        "no_guess": game.options.no_guess,
        "first_click": game.options.first_click.value,
        "player_id": game.owner.id,
        "ranked_ms": ranked_ms,
        "finished_at": game.finished_at,
    }
    result = best | {"game_id": game.id, "won": won, "bbbv": game.score.value.bbbv}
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
