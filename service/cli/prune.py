"""`minesweeper prune`, which removes data that has not been used for a long time.

It works in short transactions, so that it does not noticeably delay a running service.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from sqlalchemy import URL, ColumnElement, Connection, Table, delete, false, func, or_, select

from service.app import FEATURES, JOB_KINDS
from service.db import jobs
from service.db.connections import Report, operating_on, prepare_for_writing, transaction
from service.db.locks import locking
from service.db.migrate import require_current, require_file
from service.db.tables import challenges, games, players, puzzles, tournaments
from service.features.challenges.retention import is_empty as is_empty_challenge
from service.features.games.public import delete_games, next_games
from service.features.players import repository as player_repository
from service.features.players.deletion import begin_deletion
from service.features.puzzles.retention import is_unused
from service.features.tournaments.retention import is_empty as is_empty_tournament
from service.runtime import clock

_IDS_PER_STEP = 1_000
_LOCK_WAIT_S = 60


class Pruned(NamedTuple):
    ownerless_games: int
    idle_guests: int
    owned_games: int
    empty_challenges: int
    empty_tournaments: int
    puzzles: int


def prune_before(
    url: URL, cutoff: int, report: Report, *, owned_games: bool = False, dry_run: bool = False
) -> Pruned:
    """Removes what was last used before `cutoff`, and returns the counts. A dry run only counts."""
    is_old = games.c.updated_at < cutoff
    ownerless = is_old & games.c.player_id.is_(None)
    idle_guest = (
        players.c.name.is_(None)
        & players.c.subject.is_(None)
        & (players.c.created_at < cutoff)
        & ~or_(*(rules.was_active(cutoff) for rules in FEATURES.retention))
    )
    is_kept = or_(*(rules.keeps_game(clock.now_ms()) for rules in FEATURES.retention))
    owned = is_old & games.c.player_id.is_not(None) & ~is_kept if owned_games else false()
    old_puzzle = is_unused(cutoff, even_if_owned=owned_games)
    require_file(url)
    with operating_on(url) as connection:
        require_current(connection)
        guests = select(players.c.id).where(idle_guest)
        of_guests = puzzles.c.player_id.is_not(None) & puzzles.c.player_id.in_(guests)
        found = Pruned(
            _count(connection, games, ownerless),
            _count(connection, players, idle_guest),
            _count(connection, games, owned & games.c.player_id.not_in(guests)),
            _count(connection, challenges, is_empty_challenge(cutoff, leaving=idle_guest)),
            _count(connection, tournaments, is_empty_tournament(cutoff, leaving=idle_guest)),
            _count(connection, puzzles, old_puzzle & ~of_guests),
        )
        if dry_run:
            return found
        prepare_for_writing(connection)

        def total(stage: str, steps: Iterator[int], expected: int) -> int:
            done = 0
            for count in steps:
                done += count
                report(stage, done, expected)
            return done

        old_challenges = _remove(connection, challenges, is_empty_challenge(cutoff, false()))
        old_tournaments = _remove(connection, tournaments, is_empty_tournament(cutoff, false()))
        return Pruned(
            total("games", _remove_games(connection, ownerless), found.ownerless_games),
            total("guests", _remove_guests(connection, idle_guest), found.idle_guests),
            total("owned games", _remove_games(connection, owned), found.owned_games),
            total("challenges", old_challenges, found.empty_challenges),
            total("tournaments", old_tournaments, found.empty_tournaments),
            total("puzzles", _remove(connection, puzzles, old_puzzle), found.puzzles),
        )


def _count(connection: Connection, table: Table, condition: ColumnElement[bool]) -> int:
    return connection.execute(select(func.count()).select_from(table).where(condition)).scalar_one()


def _remove_games(connection: Connection, old: ColumnElement[bool]) -> Iterator[int]:
    keys = [0]
    while keys := next_games(connection, old, after=keys[-1]):
        with _short_transaction(connection):
            count = delete_games(connection, games.c.key.in_(keys) & old, FEATURES.retention)
        yield count


def _remove_guests(connection: Connection, idle: ColumnElement[bool]) -> Iterator[int]:
    kinds = {kind.name: kind for kind in JOB_KINDS}
    for ids in _pages_of_ids(connection, players, idle):
        for player_id in ids:
            with _short_transaction(connection):
                # The player is locked before the check, so that the check sees a game that the
                # player was creating at this moment.
                player_repository.lock(connection, [player_id])
                if not _count(connection, players, idle & (players.c.id == player_id)):
                    continue
                begin_deletion(connection, player_id)
            while job := jobs.first_of_subject(connection, player_id):
                # A running service works on this job too, and finishes it if this command is
                # stopped. `Overtaken` means that the service took this step first.
                with suppress(jobs.Overtaken), _short_transaction(connection):
                    jobs.take_step(connection, kinds[job.name], job)
            yield 1


def _remove(connection: Connection, table: Table, unused: ColumnElement[bool]) -> Iterator[int]:
    """Deletes the `unused` rows in steps, and yields the number of rows that each step deleted.

    Only cascading foreign keys clean up other tables. So `unused` must match only rows that no
    other kind of foreign key refers to.
    """
    for ids in _pages_of_ids(connection, table, unused):
        locked = locking(select(table.c.id).where(table.c.id.in_(ids), unused), table)
        deleting = delete(table).where(table.c.id.in_(locked.correlate(None)))
        with _short_transaction(connection):
            count = connection.execute(deleting).rowcount
        yield count


def _pages_of_ids(
    connection: Connection, table: Table, condition: ColumnElement[bool]
) -> Iterator[list[str]]:
    query = select(table.c.id).where(condition).order_by(table.c.id).limit(_IDS_PER_STEP)
    ids = [""]
    while ids := list(connection.scalars(query.where(table.c.id > ids[-1]))):
        yield ids


@contextmanager
def _short_transaction(connection: Connection) -> Iterator[None]:
    """Runs a write transaction, and then sleeps equally long so that the service gets the lock."""
    connection.commit()
    with transaction(connection, _LOCK_WAIT_S):
        started = time.monotonic()
        yield
    time.sleep(time.monotonic() - started)
