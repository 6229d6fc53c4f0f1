"""Deletes many rows in steps, each so small that moves never wait long behind it."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from sqlalchemy import ColumnElement, Connection, delete, select

from service.db.revisions import mark_changed
from service.db.tables import challenges, entrants, games, players, results

_GAMES_PER_STEP = 100
_LOG_ENTRIES_PER_STEP = 5_000
_RESULTS_PER_STEP = 2_000
_CHALLENGES_PER_STEP = 100

# Called with the keys of challenges that have just lost an entrant, while they are locked.
WithdrawalListener: TypeAlias = Callable[[Connection, Sequence[int]], None]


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
    connection: Connection, player_id: str, listeners: Sequence[WithdrawalListener] = ()
) -> bool:
    """Deletes a small part of a player's data, and returns whether the player is gone.

    The player goes last, so a deletion that is interrupted can be requested again.
    """

    def withdraw(challenge_keys: Sequence[int]) -> None:
        mark_changed(connection, challenges.c.key.in_(challenge_keys))
        theirs = delete(entrants).where(entrants.c.player_id == player_id)
        connection.execute(theirs.where(entrants.c.challenge_key.in_(challenge_keys)))
        for listener in listeners:
            listener(connection, challenge_keys)

    owned = games.c.player_id == player_id
    if keys := next_games(connection, owned):
        of_games = select(challenges.c.key).join(games, games.c.challenge_id == challenges.c.id)
        entered = connection.scalars(of_games.where(games.c.key.in_(keys))).all()
        delete_games(connection, keys, owned)
        if entered:
            withdraw(entered)
        return False
    theirs = select(results.c.key).where(results.c.player_id == player_id)
    # The last results go with the player, in one piece.
    cut = theirs.order_by(results.c.key).offset(_RESULTS_PER_STEP).limit(1)
    if (key := connection.scalar(cut)) is not None:
        older = delete(results).where(results.c.player_id == player_id, results.c.key < key)
        connection.execute(older)
        return False
    # Locked, so that they enter no other challenge meanwhile.
    is_player = players.c.id == player_id
    connection.execute(select(players.c.id).where(is_player).with_for_update()).close()
    without_game = select(entrants.c.challenge_key).where(entrants.c.player_id == player_id)
    if entered := connection.scalars(without_game.limit(_CHALLENGES_PER_STEP)).all():
        withdraw(entered)
        return False
    hosting = select(challenges.c.key).where(challenges.c.host_id == player_id)
    if hosted := connection.scalars(hosting.limit(_CHALLENGES_PER_STEP)).all():
        mark_changed(connection, challenges.c.key.in_(hosted), host_id=None)
        return False
    connection.execute(delete(players).where(is_player))
    return True
