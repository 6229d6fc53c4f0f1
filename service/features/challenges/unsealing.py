"""Adds the games of closed challenges to the public list, a step at a time."""

from sqlalchemy import Connection, bindparam, case, select, update

from service.db.database import Database
from service.db.tables import challenges, entrants, games, players
from service.features.challenges import repository
from service.features.games import listing
from service.runtime import clock

_CHALLENGES_PER_STEP = 20

_NEWLY_CLOSED = (
    select(challenges.c.key, challenges.c.listed_to)
    .where(challenges.c.listed_to.is_not(None), challenges.c.closes_at <= bindparam("now"))
    .order_by(challenges.c.closes_at.desc())
    .limit(_CHALLENGES_PER_STEP)
)


async def list_closed_games(database: Database) -> None:
    """A chore. If two nodes take the same step, the second finds its games listed."""
    while await database.read(_newly_closed):
        await database.write_slowly(_list_some)


def _newly_closed(connection: Connection) -> dict[int, str]:
    return dict(connection.execute(_NEWLY_CLOSED, {"now": clock.now_ms()}).all())


def _list_some(connection: Connection) -> None:
    room, public_ids = listing.GAMES_PER_STEP, []
    progress: dict[int, str | None] = {}
    for key, listed_to in _newly_closed(connection).items():
        found = connection.execute(
            select(entrants.c.player_id, entrants.c.game_id, players.c.public)
            .join(players)
            .where(entrants.c.challenge_key == key, entrants.c.player_id > listed_to)
            .order_by(entrants.c.player_id)
            .limit(room)
        ).all()
        public_ids += [game_id for _, game_id, is_public in found if is_public]
        room -= len(found)
        progress[key] = None if room else found[-1].player_id
        if not room:
            break
    if progress:
        listing.relist(connection, games.c.id.in_(public_ids))
        chosen = challenges.c.key.in_(progress)
        repository.lock(connection, chosen)
        unfinished = update(challenges).where(chosen, challenges.c.listed_to.is_not(None))
        connection.execute(unfinished.values(listed_to=case(progress, value=challenges.c.key)))
