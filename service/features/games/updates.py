"""The group-commit command that changes games: lock them, apply each rule, save them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from sqlalchemy import Connection

from service.db.group_commit import in_savepoint
from service.engine.state import (
    GameState,
    Owner,
    Transition,
    unrank_if_clock_went_back,
    unrank_if_too_fast,
)
from service.engine.status import OVER
from service.errors import Refusal
from service.features.games import rows, update_sql
from service.features.games.schemas import game_not_found
from service.features.players import repository as players
from service.features.players.auth import require_owner_or_none
from service.features.players.repository import PlayerRow
from service.runtime import clock
from service.wording import Message

UPDATES_PER_BATCH = 256
_NOT_YOURS = Message("This game belongs to another player. You may only watch it.")

# A pure function of the game and the time of the request.
Rule: TypeAlias = Callable[[GameState, int], Transition]
# Called inside the transaction, with games that it has locked. See `db/locks.py` for what a
# listener may lock then.
GamesListener: TypeAlias = Callable[[Connection, Sequence[GameState]], None]


class GameUpdate(NamedTuple):
    game_id: str
    token_hash: str | None
    rule: Rule
    # When the request arrived. A wait for the database is not on the player's clock.
    time: int
    max_area: int


class BoardTooLarge(Exception):
    """The board has more cells than the update's `max_area`, so the rule was not run."""

    def __init__(self, area: int) -> None:
        self.area = area


class UpdateResult(NamedTuple):
    before: GameState
    after: GameState
    refusal: Refusal | None = None


Outcome: TypeAlias = UpdateResult | BaseException


def update_games(
    finish_listeners: Sequence[GamesListener],
    max_human_speed: float | None,
    connection: Connection,
    updates: list[GameUpdate],
) -> list[Outcome]:
    batch = _Batch(connection, updates, max_human_speed)
    outcomes: list[Outcome] = []
    for update in updates:
        try:
            outcomes.append(batch.apply(update))
        # Rules are pure, so one that crashes has changed nothing. Only its own request fails.
        except BaseException as error:
            outcomes.append(error)
    for game_id, failure in _report(finish_listeners, batch.finished, connection).items():
        batch.discard(game_id)
        outcomes = [
            failure if update.game_id == game_id else outcome
            for update, outcome in zip(updates, outcomes, strict=True)
        ]
    if batch.states:
        update_sql.save(connection, batch.states, batch.entries)
    return outcomes


def _report(
    listeners: Sequence[GamesListener], finished: list[GameState], connection: Connection
) -> dict[str, BaseException]:
    """Tells the listeners of all the games at once. Returns the games for which one raised."""

    def tell(connection: Connection) -> None:
        for listener in listeners:
            listener(connection, finished)

    if not finished or (failure := in_savepoint(connection, tell)) is None:
        return {}
    if len(finished) == 1:
        return {finished[0].id: failure}
    # A bug. One game at a time, so that the others are still saved. That breaks the order of
    # locks, and at worst the batch is run again.
    failures: dict[str, BaseException] = {}
    for game in finished:
        failures |= _report(listeners, [game], connection)
    return failures


def require_owner(game: GameState, caller: PlayerRow | None) -> None:
    """`caller` is None without a valid token."""
    require_owner_or_none(game.owner and game.owner.id, caller, _NOT_YOURS)


class _Batch:
    """The locked games of one transaction, and what has changed so far."""

    def __init__(
        self, connection: Connection, updates: list[GameUpdate], max_human_speed: float | None
    ) -> None:
        self._max_human_speed = max_human_speed
        locked = update_sql.lock(connection, list({update.game_id for update in updates}))
        self._rows = {rows.id_of(row): row for row in locked}
        hashes = list({update.token_hash for update in updates if update.token_hash})
        self._callers = players.by_tokens(connection, hashes) if hashes else {}
        self._locked_at = clock.now_ms()
        self._changed: dict[str, GameState] = {}
        self.states: dict[int, rows.ChangingColumns] = {}
        self.entries: list[rows.EntryColumns] = []
        self.finished: list[GameState] = []

    def apply(self, update: GameUpdate) -> Outcome:
        row = self._rows.get(update.game_id)
        if row is None:
            return game_not_found()
        game = self._changed.get(update.game_id) or rows.game_from(row)
        caller = self._callers.get(update.token_hash or "")
        require_owner(game, caller)
        if caller and game.owner and caller.bot != game.owner.bot:
            # A moderator has changed it since the game was created.
            game = game._replace(owner=Owner(caller.id, caller.bot))
        if game.options.grid.area > update.max_area:
            return BoardTooLarge(game.options.grid.area)
        try:
            after, entries = update.rule(game, update.time)
        except Refusal as refusal:
            return UpdateResult(game, game, refusal)
        if after is not game:
            after = unrank_if_clock_went_back(game, after, self._locked_at)
            if self._max_human_speed is not None:
                after = unrank_if_too_fast(after, self._max_human_speed)
            # Encoded first: if that fails, nothing of this update is saved.
            key, state = rows.key_of(row), rows.changing_columns(after)
            self.entries += [rows.entry_columns(key, entry) for entry in entries]
            self.states[key] = state
            self._changed[game.id] = after
            if after.status in OVER and game.status not in OVER:
                self.finished.append(after)
        return UpdateResult(game, after)

    def discard(self, game_id: str) -> None:
        key = rows.key_of(self._rows[game_id])
        del self.states[key]
        self.entries = [entry for entry in self.entries if entry.game_key != key]
