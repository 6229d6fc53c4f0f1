"""Deletes games in bulk, for a deleted player or for `minesweeper prune`."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, exists, select

from service.db.tables import games, players
from service.features.games import repository
from service.features.games.listing import is_unsealed
from service.features.wiring import RetentionRules

_GAMES_PER_STEP = 100
_LOG_ENTRIES_PER_STEP = 5_000


def delete_games(
    connection: Connection, chosen: ColumnElement[bool], rules: Sequence[RetentionRules]
) -> int:
    deleted = repository.remove(connection, chosen)
    for each in rules:
        each.games_deleted(connection, deleted)
    return len(deleted)


def next_games(connection: Connection, condition: ColumnElement[bool], after: int = 0) -> list[int]:
    """Returns the keys of the oldest matching games, as many as one transaction should delete."""
    query = select(games.c.key, games.c.version).where(condition, games.c.key > after)
    keys: list[int] = []
    entries = 0
    for key, version in connection.execute(
        query.order_by(games.c.key).limit(_GAMES_PER_STEP)
    ).all():
        entries += version
        if keys and entries > _LOG_ENTRIES_PER_STEP:
            break
        keys.append(key)
    return keys


def _erase_player(connection: Connection, player_id: str) -> bool:
    if keys := next_games(connection, games.c.player_id == player_id):
        repository.remove(connection, games.c.key.in_(keys))
    return bool(keys)


def _was_active(since: int) -> ColumnElement[bool]:
    return exists().where(games.c.player_id == players.c.id, games.c.updated_at >= since)


RULES = RetentionRules(
    erase_player=_erase_player, was_active=_was_active, keeps_game=lambda now: ~is_unsealed(now)
)
