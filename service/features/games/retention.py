"""Deleting games in bulk, and what each feature has to say about deleting and pruning."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, exists, false, select

from service.db.tables import games, players
from service.features.games import repository
from service.features.games.updates import GamesListener
from service.features.players.deletion import Eraser

_GAMES_PER_STEP = 100
_LOG_ENTRIES_PER_STEP = 5_000


class RetentionRules(NamedTuple):
    """One feature's rules for the data in its tables."""

    erase_player: Eraser
    # Given a time, SQL about a row of `players`: whether they have used the feature since then.
    was_active: Callable[[int], ColumnElement[bool]]
    # Given the time now, SQL about a row of `games`: whether `prune` must keep it.
    keeps_game: Callable[[int], ColumnElement[bool]] = lambda _now: false()
    # For games that are deleted while their owner stays.
    games_deleted: GamesListener = lambda _connection, _games: None


def delete_games(
    connection: Connection, chosen: ColumnElement[bool], rules: Sequence[RetentionRules]
) -> int:
    deleted = repository.remove(connection, chosen)
    for each in rules:
        each.games_deleted(connection, deleted)
    return len(deleted)


def next_games(connection: Connection, condition: ColumnElement[bool], after: int = 0) -> list[int]:
    """The keys of the oldest games that match: as many as one step should delete."""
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


RULES = RetentionRules(erase_player=_erase_player, was_active=_was_active)
