"""Adds the games of closed challenges to the public list, a step at a time."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, bindparam, select, update

from service.db.database import Database
from service.db.tables import challenges, entrants, games, players
from service.features.challenges import repository
from service.features.games import listing
from service.runtime import clock

_CHALLENGES_PER_STEP = 20

_NEWLY_CLOSED = (
    select(*challenges.c["key", "listed_to", "revision"])
    .where(challenges.c.listed_to.is_not(None), challenges.c.closes_at <= bindparam("now"))
    .order_by(challenges.c.closes_at.desc())
    .limit(_CHALLENGES_PER_STEP)
)
# With a later revision, an entry may have been committed after the entrants were read.
_ADVANCE = update(challenges).where(
    challenges.c.key == bindparam("old_key"),
    challenges.c.revision == bindparam("old_revision"),
    challenges.c.listed_to.is_not(None),
)


async def list_closed_games(database: Database) -> None:
    """A chore. If two nodes take the same step, the second finds its games listed."""
    while await database.read(_newly_closed):
        await database.write_slowly(_list_some)


def _newly_closed(connection: Connection) -> Sequence[Row[*tuple[Any, ...]]]:
    return connection.execute(_NEWLY_CLOSED, {"now": clock.now_ms()}).all()


def _list_some(connection: Connection) -> None:
    room, public_ids = listing.GAMES_PER_STEP, []
    progress = []
    for key, listed_to, revision in _newly_closed(connection):
        found = connection.execute(
            select(entrants.c.player_id, entrants.c.game_id, players.c.public)
            .join(players)
            .where(entrants.c.challenge_key == key, entrants.c.player_id > listed_to)
            .order_by(entrants.c.player_id)
            .limit(room)
        ).all()
        public_ids += [game_id for _, game_id, is_public in found if is_public]
        room -= len(found)
        end = None if room else found[-1].player_id
        progress.append({"old_key": key, "old_revision": revision, "listed_to": end})
        if not room:
            break
    if progress:
        listing.relist(connection, games.c.id.in_(public_ids))
        repository.lock(connection, challenges.c.key.in_([each["old_key"] for each in progress]))
        connection.execute(_ADVANCE, progress)
