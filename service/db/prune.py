"""Removes what nobody has used for long, in transactions too small for moves to notice."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy import URL, ColumnElement, Connection, Table, delete, exists, func, select

from service.db import deletion
from service.db.connections import Report, operating_on, prepare_for_writing, transaction
from service.db.migrate import require_current, require_file
from service.db.tables import challenges, entrants, games, players, results

_IDS_PER_STEP = 1_000
_LOCK_WAIT_S = 60


class Pruned(NamedTuple):
    ownerless_games: int
    idle_guests: int
    empty_challenges: int


def prune_before(url: URL, cutoff: int, dry_run: bool, report: Report) -> Pruned:
    """Returns how much was removed, or would be."""
    recent_challenge = challenges.c.closes_at >= cutoff
    hosted = select(challenges.c.key).where(challenges.c.host_id == players.c.id)
    entered = (
        select(challenges.c.key)
        .join_from(entrants, challenges)
        .where(entrants.c.player_id == players.c.id)
    )
    old_game = games.c.player_id.is_(None) & (games.c.updated_at < cutoff)
    idle_guest = (
        players.c.name.is_(None)
        & players.c.subject.is_(None)
        & (players.c.created_at < cutoff)
        & ~exists().where(games.c.player_id == players.c.id, games.c.updated_at >= cutoff)
        & ~exists().where(results.c.player_id == players.c.id, results.c.finished_at >= cutoff)
        & ~hosted.where(recent_challenge).correlate(players).exists()
        & ~entered.where(recent_challenge).correlate(players).exists()
    )
    require_file(url)
    with operating_on(url) as connection:
        require_current(connection)
        game_count = _count(connection, games, old_game)
        guest_count = _count(connection, players, idle_guest)
        if dry_run:
            # Those that the idle guests would leave empty count too.
            staying = select(entrants.c.player_id).join_from(entrants, players).where(~idle_guest)
            staying = staying.where(entrants.c.challenge_key == challenges.c.key)
            emptied = ~recent_challenge & ~staying.exists()
            return Pruned(game_count, guest_count, _count(connection, challenges, emptied))
        prepare_for_writing(connection)
        removed_games = removed_guests = 0
        for count in _remove_games(connection, old_game):
            removed_games += count
            report("games", removed_games, game_count)
        for player_id in _ids(connection, idle_guest):
            removed_guests += _remove_guest(connection, player_id, idle_guest)
            report("guests", removed_guests, guest_count)
        return Pruned(removed_games, removed_guests, _remove_challenges(connection, cutoff))


def _count(connection: Connection, table: Table, condition: ColumnElement[bool]) -> int:
    return connection.execute(select(func.count()).select_from(table).where(condition)).scalar_one()


def _remove_challenges(connection: Connection, cutoff: int) -> int:
    """They have closed, so nobody can enter one meanwhile."""
    empty = select(challenges.c.key).where(
        challenges.c.closes_at < cutoff,
        ~exists().where(entrants.c.challenge_key == challenges.c.key),
    )
    empty = empty.order_by(challenges.c.key).limit(_IDS_PER_STEP)
    removed, keys = 0, [0]
    while keys := list(connection.scalars(empty.where(challenges.c.key > keys[-1]))):
        with _short_transaction(connection):
            deleting = delete(challenges).where(challenges.c.key.in_(keys))
            removed += connection.execute(deleting).rowcount
    return removed


def _remove_games(connection: Connection, old: ColumnElement[bool]) -> Iterator[int]:
    keys = [0]
    while keys := deletion.next_games(connection, old, after=keys[-1]):
        with _short_transaction(connection):
            count = deletion.delete_games(connection, keys, old)
        yield count


def _ids(connection: Connection, condition: ColumnElement[bool]) -> Iterator[str]:
    query = select(players.c.id).where(condition).order_by(players.c.id).limit(_IDS_PER_STEP)
    ids = [""]
    while ids := list(connection.scalars(query.where(players.c.id > ids[-1]))):
        yield from ids


def _remove_guest(connection: Connection, player_id: str, idle: ColumnElement[bool]) -> bool:
    """Stops, and returns False, if the guest comes back meanwhile."""
    guest = select(players.c.id).where(players.c.id == player_id)
    while True:
        with _short_transaction(connection):
            # Locked first, so that the check sees a game that was being created just now.
            connection.execute(guest.with_for_update(key_share=True)).close()
            if connection.scalar(guest.where(idle)) is None:
                return False
            if deletion.delete_part_of_player(connection, player_id):
                return True


@contextmanager
def _short_transaction(connection: Connection) -> Iterator[None]:
    """A write transaction, then a pause of the same length, in which the service gets the lock."""
    connection.commit()
    with transaction(connection, _LOCK_WAIT_S):
        started = time.monotonic()
        yield
    time.sleep(time.monotonic() - started)
