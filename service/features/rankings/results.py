"""Writes the results of games. This is where a win enters the rankings, and where it leaves."""

import hashlib
import re
from enum import IntEnum
from typing import Any

from sqlalchemy import Connection, Table, delete, insert, select, tuple_, update
from sqlalchemy.dialects import postgresql, sqlite

from service.db.tables import abandoned, bests, results
from service.engine.options import BoardSource
from service.engine.state import GameState
from service.engine.status import Status
from service.features.players import repository as players
from service.features.players.repository import PlayerRow

_RECORD_ID = re.compile(r"([0-9]{1,18})-[0-9a-f]+")
_CATEGORY = ("preset", "no_guess", "first_click")


class League(IntEnum):
    """Where a player's wins are listed. Each win has a copy, so a ranking reads one index only."""

    PEOPLE = 0
    BOTS = 1
    UNLISTED = 2

    @classmethod
    def of(cls, player: PlayerRow) -> "League":
        if player.name is None or player.banned:
            return cls.UNLISTED
        return cls.BOTS if player.bot else cls.PEOPLE


def record_result(connection: Connection, game: GameState) -> None:
    kind = _counted_kind(game)
    if kind is None or game.score is None:
        return
    won = game.status is Status.WON
    ranked_ms = game.elapsed_ms if won and game.unranked_reason is None else None
    best = kind | {"ranked_ms": ranked_ms, "finished_at": game.finished_at}
    # The lock keeps a ban or a rename on another node from missing this win.
    if ranked_ms is not None and (
        player := players.lock_by_id(connection, kind["player_id"], True)
    ):
        best["league"] = League.of(player).value
    result = best | {"game_id": game.id, "won": won, "bbbv": game.score.value.bbbv}
    key = connection.execute(insert(results), result).inserted_primary_key
    if key and ranked_ms is not None:
        _keep_if_faster(connection, best | {"result_key": key[0]})


def record_deletion(connection: Connection, game: GameState) -> None:
    """Deleting a game that is going badly must leave a trace in the statistics."""
    kind = _counted_kind(game)
    if kind is not None and game.status in (Status.PLAYING, Status.PAUSED):
        counting = _upsert(connection, abandoned).on_conflict_do_update(
            index_elements=abandoned.primary_key, set_={"games": abandoned.c.games + 1}
        )
        connection.execute(counting, kind | {"games": 1})


def update_league(connection: Connection, before: PlayerRow, after: PlayerRow) -> None:
    if League.of(before) is not League.of(after):
        for table in (results, bests):
            wins = update(table).where(
                table.c.player_id == after.id, table.c.ranked_ms.is_not(None)
            )
            connection.execute(wins, {"league": League.of(after).value})


def record_id(result_key: int, game_id: str) -> str:
    """The key finds the row. SQLite may give a key out again, but a game's id is never reused."""
    return f"{result_key}-{hashlib.sha256(game_id.encode()).hexdigest()[:16]}"


def void_record(connection: Connection, wanted_id: str) -> tuple[str, str] | None:
    """Stops a win from ranking. Returns its player's and its game's ids, or None without one."""
    match = _RECORD_ID.fullmatch(wanted_id)
    if match is None:
        return None
    is_the_win = (results.c.key == int(match[1])) & results.c.ranked_ms.is_not(None)
    win = connection.execute(select(results).where(is_the_win)).first()
    if win is None or record_id(win.key, win.game_id) != wanted_id:
        return None
    # The player's new wins wait, so the next best that is found below stays the best.
    players.lock_by_id(connection, win.player_id)
    if not connection.execute(update(results).where(is_the_win), {"ranked_ms": None}).rowcount:
        return None
    kind = {name: win._mapping[name] for name in ("player_id", *_CATEGORY)}
    connection.execute(delete(bests).filter_by(**kind))
    order = results.c["ranked_ms", "finished_at", "key"]
    next_best = (
        select(*results.c[(*kind, "league")], *order)
        .filter_by(**kind)
        .where(results.c.ranked_ms.is_not(None))
        .order_by(*order)
        .limit(1)
    )
    columns = [*kind, "league", "ranked_ms", "finished_at", "result_key"]
    connection.execute(insert(bests).from_select(columns, next_best))
    return win.player_id, win.game_id


def _counted_kind(game: GameState) -> dict[str, Any] | None:
    """None unless the game counts: it is a player's, on a preset, with ungraded random mines."""
    options = game.options
    is_ordinary = options.source is BoardSource.RANDOM and options.difficulty is None
    if game.owner is None or options.preset is None or not is_ordinary:
        return None
    return {
        "player_id": game.owner.id,
        "preset": options.preset.value,
        "no_guess": options.no_guess,
        "first_click": options.first_click.value,
    }


def _keep_if_faster(connection: Connection, best: dict[str, object]) -> None:
    upsert = _upsert(connection, bests)
    order = ("ranked_ms", "finished_at", "result_key")
    upsert = upsert.on_conflict_do_update(
        index_elements=bests.primary_key,
        set_={name: upsert.excluded[name] for name in order},
        where=tuple_(*upsert.excluded[order]) < tuple_(*bests.c[order]),
    )
    connection.execute(upsert, best)


def _upsert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)
