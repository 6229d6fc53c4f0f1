"""Stores the ranks of large challenges after their close, a step at a time.

A rank is a count of the faster winners, and a page of a player's history needs one for each of its
challenges. Until a rank is stored, it is counted.
"""

from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, update

from service.db.connections import read_snapshot
from service.db.database import Database
from service.db.tables import challenges
from service.features.challenges import repository, standings
from service.features.challenges.repository import CHANGE_ENTRANT, NO_TIME, ChallengeRow
from service.features.challenges.standings import CURSORS, EVERYONE, StandingKey
from service.features.players.repository import League
from service.runtime import clock

# Up to this many, counting is cheap, and has the merit that it follows every ban.
MAX_COUNTED_ENTRANTS = 1_000
RANKS_PER_STEP = 500

_NEXT = (
    repository.CHALLENGES.add_columns(challenges.c.ranked_to)
    .where(challenges.c.ranked_to.is_not(None), challenges.c.closes_at <= bindparam("now"))
    .order_by(challenges.c.closes_at.desc())
    .limit(1)
)


class _Step(NamedTuple):
    challenge_key: int
    ranks: dict[str, int]
    # Values of `ranked_to`.
    start: str
    end: str | None


async def store_final_ranks(database: Database) -> None:
    """A chore."""
    while await database.read(_next_challenge):
        if step := await database.read_slowly(_next_step):
            await database.write_slowly(partial(_save, step))


def start_over(connection: Connection, locked: ChallengeRow) -> None:
    """After a void, since everyone behind it moves up."""
    # Before every winner, and unlike any earlier start, so that a step under way is not saved.
    start = CURSORS.encode(StandingKey(time_ms=0, sequence=locked.revision))
    connection.execute(update(challenges).filter_by(key=locked.key), {"ranked_to": start})


def _next_challenge(connection: Connection) -> tuple[ChallengeRow, str] | None:
    row = connection.execute(_NEXT, {"now": clock.now_ms()}).first()
    return None if row is None else (ChallengeRow._make(row[:-1]), row[-1])


def _next_step(connection: Connection) -> _Step | None:
    with read_snapshot(connection):
        if (found := _next_challenge(connection)) is None:
            return None
        challenge, start = found
        if challenge.entrant_count <= MAX_COUNTED_ENTRANTS:
            return _Step(challenge.key, {}, start, None)
        after = CURSORS.decode(start or None)
        rows = standings.following(connection, challenge, EVERYONE, after, RANKS_PER_STEP)
        passed = {division: _count(connection, challenge, division, after) for division in EVERYONE}
    winners, ranks = [row for row in rows if row.time_ms != NO_TIME], {}
    for row in winners:
        passed[row.division] += 1
        rivals = standings.divisions_with(challenge, row.division)
        ranks[row.player_id] = sum(passed[each] for each in rivals)
    last = standings.key_of(winners[-1]) if len(winners) == RANKS_PER_STEP else None
    return _Step(challenge.key, ranks, start, CURSORS.encode(last))


def _count(
    connection: Connection, challenge: ChallengeRow, division: League, up_to: StandingKey | None
) -> int:
    return standings.count_up_to(connection, challenge, [division], [up_to])[up_to] if up_to else 0


def _save(step: _Step, connection: Connection) -> None:
    """It changes nothing if another node has taken the step, or a void has started them over."""
    key = step.challenge_key
    advance = update(challenges).filter_by(key=key, ranked_to=step.start)
    if connection.execute(advance, {"ranked_to": step.end}).rowcount and step.ranks:
        changes = [
            {"of_challenge": key, "of_player": player_id, "final_rank": rank}
            for player_id, rank in step.ranks.items()
        ]
        connection.execute(CHANGE_ENTRANT, changes)
