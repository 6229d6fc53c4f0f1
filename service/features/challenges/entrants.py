"""Keeps the standings in line with the entrants' games and profiles."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, bindparam, delete, select, update

from service.db.tables import challenges, entrants
from service.engine.challenge import ChallengeStatus
from service.engine.state import GameState
from service.engine.status import OVER, Status
from service.features.challenges.locked import LockedChallenges, changing
from service.features.challenges.repository import ChallengeRow
from service.features.challenges.schemas import Kind
from service.features.players import repository as players
from service.features.players.repository import League
from service.features.players.service import FollowUp

CHALLENGES_PER_STEP = 100

_CHANGE = update(entrants).where(
    entrants.c.challenge_key == bindparam("of_challenge"),
    entrants.c.player_id == bindparam("of_player"),
)


def record_finishes(connection: Connection, games: Sequence[GameState]) -> None:
    if not (entries := _by_challenge(games)):
        return
    with changing(connection, challenges.c.id.in_(dict(entries))) as locked:
        ranked, unranked = [], []
        for challenge_id, game in entries:
            challenge = locked.by_id[challenge_id]
            outcome = _outcome(challenge, game, game.status)
            if time_ms := _ranked_time(challenge, game, locked.now):
                ranked.append(outcome | {"time_ms": time_ms, "sequence": challenge.revision})
            else:
                unranked.append(outcome)
            locked.change(challenge)
        for changes in filter(None, (ranked, unranked)):
            connection.execute(_CHANGE, changes)


def record_deletions(connection: Connection, games: Sequence[GameState]) -> None:
    """The standing stays, so there is no second try. Only a race that waits has shown nothing."""
    if not (entries := _by_challenge(games)):
        return
    with changing(connection, challenges.c.id.in_(dict(entries))) as locked:
        for challenge_id, game in entries:
            challenge = locked.by_id[challenge_id]
            is_waiting = challenge.schedule.status(locked.now) is ChallengeStatus.WAITING
            # By a node whose clock is ahead, it may have been played all the same.
            if is_waiting and game.status is Status.READY and game.owner:
                withdraw(connection, locked, [challenge], game.owner.id)
            else:
                status = game.status if game.status in OVER else Status.RESIGNED
                connection.execute(_CHANGE, _outcome(challenge, game, status) | {"game_id": None})
                locked.change(challenge)


def withdraw(
    connection: Connection, locked: LockedChallenges, left: Sequence[ChallengeRow], player_id: str
) -> None:
    by_key = {challenge.key: challenge for challenge in left}
    leaving = delete(entrants).where(_entries_of(player_id, list(by_key)))
    for key, division in connection.execute(
        leaving.returning(entrants.c.challenge_key, entrants.c.division)
    ).all():
        locked.change(by_key[key], more_entrants=-_counted(division))


def refresh_some(player_id: str, connection: Connection, before: int | None) -> int | None:
    """Brings some of a player's standings in line with their profile, newest first.

    Returns the key to continue before, or None at the end.
    """
    player = players.lock(connection, [player_id], shared=True).get(player_id)
    entered = select(entrants.c.challenge_key).where(entrants.c.player_id == player_id)
    if before is not None:
        entered = entered.where(entrants.c.challenge_key < before)
    newest = entered.order_by(entrants.c.challenge_key.desc()).limit(CHALLENGES_PER_STEP)
    keys = connection.scalars(newest).all()
    if player is None or not keys:
        return None
    division, theirs = League.of(player, lists_guests=True).value, _entries_of(player_id, keys)
    with changing(connection, challenges.c.key.in_(keys)) as locked:
        by_key = {challenge.key: challenge for challenge in locked.by_id.values()}
        earlier = select(entrants.c.challenge_key, entrants.c.division).where(theirs)
        for key, old in connection.execute(earlier).all():
            locked.change(by_key[key], more_entrants=_counted(division) - _counted(old))
        moving = update(entrants).where(theirs, entrants.c.division != division)
        connection.execute(moving, {"division": division})
    return keys[-1] if len(keys) == CHALLENGES_PER_STEP else None


REFRESHING = FollowUp({"name", "bot", "public", "banned"}, refresh_some)


def _by_challenge(games: Sequence[GameState]) -> list[tuple[str, GameState]]:
    return [(game.challenge.challenge_id, game) for game in games if game.challenge]


def _entries_of(player_id: str, challenge_keys: Sequence[int]) -> ColumnElement[bool]:
    # With the list alone, PostgreSQL may read all of the player's entries.
    key = entrants.c.challenge_key
    in_range = key.between(min(challenge_keys, default=0), max(challenge_keys, default=0))
    return (entrants.c.player_id == player_id) & in_range & key.in_(challenge_keys)


def _counted(division: int) -> int:
    return int(division != League.UNLISTED)


def _ranked_time(challenge: ChallengeRow, game: GameState, now: int) -> int | None:
    """A time of 0 ms does not rank either."""
    is_open = challenge.schedule.status(now) is ChallengeStatus.OPEN
    if game.status is not Status.WON or game.disqualified or not is_open:
        return None
    if challenge.kind == Kind.RACE and challenge.opens_at is not None:
        return max(0, game.updated_at - challenge.opens_at)
    return game.elapsed_ms


def _outcome(challenge: ChallengeRow, game: GameState, status: Status) -> dict[str, object]:
    """Parameters for `_CHANGE`."""
    assert game.owner is not None
    return {
        "of_challenge": challenge.key,
        "of_player": game.owner.id,
        "outcome": status.value,
        "safe_left": (game.layout.safe & ~game.opened).bit_count(),
    }
