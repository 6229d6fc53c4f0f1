"""Deletes many rows in steps, each so small that moves never wait long behind it."""

from collections.abc import Callable, Sequence

from sqlalchemy import Column, ColumnElement, Connection, delete, select

from service.db.revisions import has_entrant, mark_changed
from service.db.tables import challenges, entrants, games, players, results

_GAMES_PER_STEP = 100
_LOG_ENTRIES_PER_STEP = 5_000
_ROWS_PER_STEP = 2_000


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


def delete_games(connection: Connection, keys: list[int], condition: ColumnElement[bool]) -> int:
    """Deletes those of the games that still match."""
    locked = select(games.c.key).where(games.c.key.in_(keys), condition)
    locked = locked.order_by(games.c.id).with_for_update()
    return connection.execute(delete(games).where(games.c.key.in_(locked))).rowcount


def delete_part_of_player(
    connection: Connection,
    player_id: str,
    before_last: Sequence[Callable[[Connection, str], None]] = (),
) -> bool:
    """Deletes a small part of a player's data, and returns whether the player is gone.

    The player goes last, so a deletion that is interrupted can be requested again.
    """
    owned = games.c.player_id == player_id
    if keys := next_games(connection, owned):
        delete_games(connection, keys, owned)
        return False
    if (some := _surplus(connection, results.c.player_id == player_id, results.c.key)) is not None:
        connection.execute(delete(results).where(some))
        return False
    hosted = challenges.c.host_id == player_id
    if (some := _surplus(connection, hosted, challenges.c.key)) is not None:
        mark_changed(connection, some, host_id=None)
        return False
    entered = entrants.c.player_id == player_id
    if (some := _surplus(connection, entered, entrants.c.challenge_key)) is not None:
        mark_changed(connection, has_entrant(some))
        connection.execute(delete(entrants).where(some))
        return False
    # The player is locked before their challenges, as when they enter one.
    connection.execute(
        select(players.c.id).where(players.c.id == player_id).with_for_update()
    ).all()
    mark_changed(connection, has_entrant(entered))
    mark_changed(connection, hosted)
    for listener in before_last:
        listener(connection, player_id)
    connection.execute(delete(players).where(players.c.id == player_id))
    return True


def _surplus(
    connection: Connection, theirs: ColumnElement[bool], key: Column[int]
) -> ColumnElement[bool] | None:
    """Selects one step's worth of rows. None if the rest can go with the player, in one piece."""
    cut = connection.scalar(select(key).where(theirs).order_by(key).offset(_ROWS_PER_STEP).limit(1))
    return None if cut is None else theirs & (key < cut)
