"""Changing challenges and their entrants: lock, change, save.

The clock is read under the lock. So of two nodes that end a race's last two games, the later sees
both, and a win is ranked only if the challenge is still open.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import ColumnElement, Connection, func, select

from service.db.tables import entrants
from service.features.challenges import repository
from service.features.challenges.repository import ChallengeRow
from service.features.challenges.schemas import Kind
from service.features.players.repository import League
from service.runtime import clock

_FINISHED = (
    select(entrants.c.challenge_key, func.count(entrants.c.outcome))
    .where(entrants.c.division < League.UNLISTED.value)
    .group_by(entrants.c.challenge_key)
)


class LockedChallenges:
    def __init__(self, by_id: dict[str, ChallengeRow]) -> None:
        self.by_id = by_id
        self.now = clock.now_ms()
        self.changed_ids: set[str] = set()

    def change(self, challenge: ChallengeRow, *, more_entrants: int = 0) -> None:
        """Call it after each change that the challenge's streams should show."""
        self.by_id[challenge.id] = challenge._replace(
            revision=challenge.revision + 1, entrant_count=challenge.entrant_count + more_entrants
        )
        self.changed_ids.add(challenge.id)


@contextmanager
def changing(connection: Connection, chosen: ColumnElement[bool]) -> Iterator[LockedChallenges]:
    """At the end of the block it saves what changed, and closes races whose games are all over."""
    locked = LockedChallenges(repository.lock(connection, chosen))
    yield locked
    changed = {each.key: each for each in locked.by_id.values() if each.id in locked.changed_ids}
    if races := [key for key, each in changed.items() if _is_running_race(each, locked.now)]:
        of_races = _FINISHED.where(entrants.c.challenge_key.in_(races))
        finished = dict(connection.execute(of_races).all())
        changed |= {key: _settled(changed[key], finished.get(key, 0), locked.now) for key in races}
    if changed:
        repository.save(connection, changed.values())


def _is_running_race(challenge: ChallengeRow, now: int) -> bool:
    is_started = challenge.opens_at is not None
    return challenge.kind == Kind.RACE and is_started and not challenge.is_closed(now)


def _settled(race: ChallengeRow, finished: int, now: int) -> ChallengeRow:
    assert race.opens_at is not None
    if 0 < race.entrant_count == finished:
        # During the countdown this is not final: somebody may still enter.
        return race._replace(closes_at=max(now, race.opens_at), closed_early=now >= race.opens_at)
    return race._replace(closes_at=race.opens_at + race.duration_ms)
