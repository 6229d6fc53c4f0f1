"""Every write to a challenge's entrants, and the closing of a race that follows from them.

Each holds the challenge's lock and reads the clock under it. So of two nodes that end a race's last
two games, the later sees both, and a win is ranked only if the challenge is still open.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, insert, select, update

from service.db.group_commit import in_savepoint
from service.db.revisions import mark_changed
from service.db.tables import challenges, entrants
from service.engine.challenge import ChallengeStatus
from service.engine.state import GameState, Owner, new_game
from service.engine.status import OVER, Status
from service.errors import Code, Refusal
from service.features.challenges import repository
from service.features.challenges.repository import ChallengeRow
from service.features.challenges.schemas import Kind
from service.features.challenges.standings import GAME_ID, NO_TIME, Division
from service.features.games import repository as games
from service.features.players import repository as players
from service.features.players.auth import lock_player
from service.features.players.repository import PlayerRow
from service.runtime import clock

MAX_RACE_ENTRANTS = 50
_CHALLENGES_PER_STEP = 100

_OF_CHALLENGE = entrants.c.challenge_key == bindparam("of_challenge")
_IS_ENTRANT = _OF_CHALLENGE & (entrants.c.player_id == bindparam("of_player"))
_CHANGE = update(entrants).where(_IS_ENTRANT)
_ALL_AND_FINISHED = select(func.count(), func.count(entrants.c.outcome)).where(
    _OF_CHALLENGE, entrants.c.division != Division.BANNED.value
)


class EntryRequest(NamedTuple):
    challenge_id: str
    token_hash: str
    protect_flags: bool
    new_game_id: str


def enter_all(
    connection: Connection, requests: list[EntryRequest]
) -> Sequence[GameState | BaseException]:
    """A group-commit command. As ordinary writes, a crowd's entries to several challenges would
    lock them in any order, and two nodes would deadlock."""
    outcomes: dict[EntryRequest, GameState | BaseException] = {}
    admitted = []
    for request in sorted(requests):
        try:
            admitted.append((request, lock_player(connection, request.token_hash, shared=True)))
        except Refusal as refusal:
            outcomes[request] = refusal
    for request, player in admitted:
        outcomes[request] = in_savepoint(connection, partial(_enter, request, player))
    return [outcomes[request] for request in requests]


def _enter(request: EntryRequest, player: PlayerRow, connection: Connection) -> GameState:
    challenge = repository.lock(connection, request.challenge_id)
    now = clock.now_ms()
    entrant = {"challenge_key": challenge.key, "player_id": player.id}
    if earlier := connection.execute(GAME_ID, entrant).first():
        if not (found := games.get_many(connection, [earlier.game_id] if earlier.game_id else [])):
            detail = "You have had your try at this challenge, and deleted that game."
            raise Refusal(Code.ALREADY_ENTERED, detail)
        return found[0]
    if challenge.is_closed(now):
        raise challenge_closed()
    if challenge.kind == Kind.RACE and _counts(connection, challenge)[0] >= MAX_RACE_ENTRANTS:
        raise Refusal(Code.CHALLENGE_FULL, f"A race takes {MAX_RACE_ENTRANTS} entrants.")
    game = new_game(
        request.new_game_id,
        challenge.options._replace(protect_flags=request.protect_flags),
        now,
        owner=Owner(player.id, player.bot),
        layout=repository.layout_of(connection, challenge),
        challenge=challenge.schedule,
    )
    games.add(connection, game)
    row = entrant | {
        "game_id": game.id,
        "division": Division.of(player).value,
        "time_ms": NO_TIME,
        "sequence": challenge.revision,
    }
    connection.execute(insert(entrants), row)
    settle(connection, challenge, now)
    return game


def record_finish(connection: Connection, game: GameState) -> None:
    if game.challenge is None:
        return
    challenge = repository.lock(connection, game.challenge.challenge_id)
    now = clock.now_ms()
    changes = _outcome(game, game.status)
    if time_ms := _ranked_time(challenge, game, now):
        changes |= {"time_ms": time_ms, "sequence": challenge.revision}
    _change_entrant(connection, challenge, game, changes, now)


def record_deletion(connection: Connection, game: GameState) -> None:
    """The standing stays, so deleting a game gives no second try."""
    if game.challenge is None:
        return
    challenge = repository.lock(connection, game.challenge.challenge_id)
    changes = _outcome(game, game.status if game.status in OVER else Status.RESIGNED)
    _change_entrant(connection, challenge, game, changes | {"game_id": None}, clock.now_ms())


def refresh_some(player_id: str, connection: Connection, before: int | None) -> int | None:
    """Brings some of a player's standings in line with their profile, newest first.

    Returns the key to continue before, or None at the end.
    """
    player = players.lock_by_id(connection, player_id, shared=True)
    theirs = entrants.c.player_id == player_id
    entered = select(entrants.c.challenge_key).where(theirs)
    if before is not None:
        entered = entered.where(entrants.c.challenge_key < before)
    newest = entered.order_by(entrants.c.challenge_key.desc()).limit(_CHALLENGES_PER_STEP)
    keys = connection.scalars(newest).all()
    if player is None or not keys:
        return None
    mark_changed(connection, challenges.c.key.in_(keys))
    division = Division.of(player).value
    moving = update(entrants).where(
        theirs, entrants.c.challenge_key.in_(keys), entrants.c.division != division
    )
    if connection.execute(moving, {"division": division}).rowcount:
        settle_races(connection, keys)
    return keys[-1] if len(keys) == _CHALLENGES_PER_STEP else None


def settle_races(connection: Connection, locked_keys: Sequence[int]) -> None:
    """A race must not go on waiting for a player who was banned or removed."""
    now = clock.now_ms()
    running = repository.CHALLENGES.where(
        challenges.c.key.in_(locked_keys),
        challenges.c.kind == Kind.RACE.value,
        challenges.c.closes_at > now,
    )
    for row in connection.execute(running).all():
        settle(connection, ChallengeRow._make(row), now)


def settle(connection: Connection, challenge: ChallengeRow, now: int) -> None:
    """Saves a locked challenge after any change, and closes a race whose games are all over."""
    opens_at = challenge.opens_at
    if challenge.kind == Kind.RACE and opens_at is not None and not challenge.is_closed(now):
        count, finished = _counts(connection, challenge)
        if 0 < count == finished:
            # During the countdown this is not final: somebody may still enter.
            challenge = challenge._replace(
                closes_at=max(now, opens_at), closed_early=now >= opens_at
            )
        else:
            challenge = challenge._replace(closes_at=opens_at + challenge.duration_ms)
    repository.save(connection, challenge)


def challenge_closed() -> Refusal:
    return Refusal(Code.CHALLENGE_CLOSED, "This challenge has closed. Create a new one.")


def _ranked_time(challenge: ChallengeRow, game: GameState, now: int) -> int | None:
    """A time of 0 ms does not rank either."""
    is_open = challenge.schedule.status(now) is ChallengeStatus.OPEN
    if game.status is not Status.WON or game.disqualified or not is_open:
        return None
    if challenge.kind == Kind.RACE and challenge.opens_at is not None:
        return max(0, game.updated_at - challenge.opens_at)
    return game.elapsed_ms


def _outcome(game: GameState, status: Status) -> dict[str, object]:
    return {"outcome": status.value, "safe_left": (game.layout.safe & ~game.opened).bit_count()}


def _change_entrant(
    connection: Connection,
    challenge: ChallengeRow,
    game: GameState,
    changes: dict[str, object],
    now: int,
) -> None:
    assert game.owner is not None
    entrant = {"of_challenge": challenge.key, "of_player": game.owner.id}
    connection.execute(_CHANGE, changes | entrant)
    settle(connection, challenge, now)


def _counts(connection: Connection, race: ChallengeRow) -> tuple[int, int]:
    """The entrants who are not banned, and how many of their games are over."""
    count, finished = connection.execute(_ALL_AND_FINISHED, {"of_challenge": race.key}).one()
    return count, finished
