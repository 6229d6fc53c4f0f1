"""Removes what nobody has used for long, in transactions too small for moves to notice."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import URL, ColumnElement, Connection, exists, func, select

from service.db import deletion
from service.db.connections import Report, operating_on, prepare_for_writing, transaction
from service.db.migrate import require_current, require_file
from service.db.tables import games, players, results

_GUESTS_PER_STEP = 1_000
_LOCK_WAIT_S = 60


def prune_before(url: URL, cutoff: int, dry_run: bool, report: Report) -> tuple[int, int]:
    """Returns how many ownerless games and idle guests were removed, or would be."""
    old_game = games.c.player_id.is_(None) & (games.c.updated_at < cutoff)
    idle_guest = (
        players.c.name.is_(None)
        & players.c.subject.is_(None)
        & (players.c.created_at < cutoff)
        & ~exists().where(games.c.player_id == players.c.id, games.c.updated_at >= cutoff)
        & ~exists().where(results.c.player_id == players.c.id, results.c.finished_at >= cutoff)
    )
    require_file(url)
    with operating_on(url) as connection:
        require_current(connection)
        game_count = connection.execute(select(func.count()).where(old_game)).scalar_one()
        guests = select(func.count()).select_from(players).where(idle_guest)
        guest_count = connection.execute(guests).scalar_one()
        if dry_run:
            return game_count, guest_count
        prepare_for_writing(connection)
        removed_games = removed_guests = 0
        for count in _remove_games(connection, old_game):
            removed_games += count
            report("games", removed_games, game_count)
        for player_id in _ids(connection, idle_guest):
            removed_guests += _remove_guest(connection, player_id, idle_guest)
            report("guests", removed_guests, guest_count)
        return removed_games, removed_guests


def _remove_games(connection: Connection, old: ColumnElement[bool]) -> Iterator[int]:
    keys = [0]
    while keys := deletion.next_games(connection, old, after=keys[-1]):
        with _short_transaction(connection):
            count = deletion.delete_games(connection, keys, old)
        yield count


def _ids(connection: Connection, condition: ColumnElement[bool]) -> Iterator[str]:
    query = select(players.c.id).where(condition).order_by(players.c.id).limit(_GUESTS_PER_STEP)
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
