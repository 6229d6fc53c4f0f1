"""Challenges as a source of events. They are only polled, which also bounds their rate."""

from sqlalchemy import ColumnElement, Connection, func, select

from service.db.connections import read_snapshot
from service.db.database import Database
from service.db.one_of import one_of
from service.db.tables import challenges, entrants, games
from service.engine.challenge import ChallengeStatus
from service.features.challenges import repository, standings
from service.features.challenges.repository import ChallengeRow
from service.features.challenges.schemas import ChallengeEvent
from service.features.live.feed import CHALLENGE, Snapshot, Topic
from service.runtime import clock
from service.runtime.ids import is_id

_LEADERS = 50
_STATUSES = list(ChallengeStatus)


def _moves_of_leaders(division: standings.Division) -> ColumnElement[int]:
    leaders = (
        select(entrants.c.game_id)
        .where(entrants.c.challenge_key == challenges.c.key, entrants.c.division == division.value)
        .order_by(*standings.ORDER)
        .limit(_LEADERS)
        .correlate(challenges)
    )
    total = select(func.coalesce(func.sum(games.c.version), 0)).where(games.c.id.in_(leaders))
    return total.scalar_subquery()


_WITH_MOVES = repository.CHALLENGES.add_columns(*map(_moves_of_leaders, standings.EVERYONE)).where(
    one_of(challenges.c.id, "ids")
)


class ChallengeSource:
    poll_limit = 100

    def __init__(self, database: Database) -> None:
        self._database = database

    async def versions(self, ids: list[str]) -> dict[str, int]:
        found = await self._database.read(_with_versions, ids, clock.now_ms())
        return {challenge.id: version for challenge, version in found}

    async def snapshots(self, ids: list[str]) -> list[Snapshot]:
        return await self._database.read_slowly(_snapshots, list(filter(is_id, ids)))


def _with_versions(
    connection: Connection, ids: list[str], now: int
) -> list[tuple[ChallengeRow, int]]:
    """A version that rises with all that an event shows, though neither the clock nor a move writes
    to the challenge. Within one revision the leaders stay the same, and their logs only grow."""
    found = []
    for *columns, moves_of_people, moves_of_bots in connection.execute(_WITH_MOVES, {"ids": ids}):
        challenge = ChallengeRow._make(columns)
        stage = _STATUSES.index(challenge.schedule.status(now))
        version = challenge.revision << 34 | stage << 32 | int(moves_of_people + moves_of_bots)
        found.append((challenge, version))
    return found


def _snapshots(connection: Connection, ids: list[str]) -> list[Snapshot]:
    with read_snapshot(connection):
        now = clock.now_ms()
        return [_snapshot(connection, *each, now) for each in _with_versions(connection, ids, now)]


def _snapshot(connection: Connection, challenge: ChallengeRow, version: int, now: int) -> Snapshot:
    data = ChallengeEvent(
        challenge=standings.describe(connection, challenge, None, now),
        standings=standings.leaders(connection, challenge, _LEADERS, now),
    ).model_dump_json()
    # Never final: after the close, games are played on and players change their names.
    return Snapshot(Topic(CHALLENGE, challenge.id), version, False, lambda: data)
