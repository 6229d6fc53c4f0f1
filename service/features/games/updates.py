"""The group-commit command that changes games: lock them, apply each rule, save them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from sqlalchemy import Connection

from service.db.group_commit import Postponed
from service.engine.state import GameState, Transition, check_clock
from service.engine.status import OVER
from service.errors import Code, Refusal
from service.features.games import rows, update_sql
from service.features.games.schemas import game_not_found
from service.features.players import repository as players
from service.features.players.auth import unauthorized
from service.runtime import clock

UPDATES_PER_BATCH = 256
# An update's work is its moves times the cells of its board. Light updates always run. Heavy ones
# share a budget in each batch and otherwise wait, so they cannot hold up the light ones.
_MAX_LIGHT_WORK = 2_000
_HEAVY_WORK_PER_BATCH = 50_000
_MIN_WORK_PER_MOVE = 100

# A pure function of the game and the time of the request.
Rule: TypeAlias = Callable[[GameState, int], Transition]
# Called inside the transaction, with the games that have just ended.
FinishListener: TypeAlias = Callable[[Connection, list[GameState]], None]


class GameUpdate(NamedTuple):
    game_id: str
    token_hash: str | None
    rule: Rule
    # When the request arrived. A wait for the database is not on the player's clock.
    time: int
    # The most cell moves that the rule can make.
    moves: int


class UpdateResult(NamedTuple):
    before: GameState
    after: GameState
    refusal: Refusal | None = None


Outcome: TypeAlias = UpdateResult | BaseException | Postponed


def update_games(
    finish_listeners: Sequence[FinishListener], connection: Connection, updates: list[GameUpdate]
) -> list[Outcome]:
    batch = _Batch(connection, updates)
    outcomes: list[Outcome] = []
    for update in updates:
        try:
            outcomes.append(batch.apply(update))
        # Rules are pure, so one that crashes has changed nothing. Only its own request fails.
        except BaseException as error:
            outcomes.append(error)
    if batch.states:
        update_sql.save(connection, batch.states, batch.entries)
    if batch.finished:
        for listener in finish_listeners:
            listener(connection, batch.finished)
    return outcomes


def require_owner(game: GameState, caller_id: str | None) -> None:
    """`caller_id` is None unless the request has a valid token."""
    if game.owner is None or game.owner.id == caller_id:
        return
    if caller_id is None:
        raise unauthorized()
    raise Refusal(Code.FORBIDDEN, "This game belongs to another player. You may only watch it.")


class _Batch:
    """The locked games of one transaction, and what has changed so far."""

    def __init__(self, connection: Connection, updates: list[GameUpdate]) -> None:
        locked = update_sql.lock(connection, list({update.game_id for update in updates}))
        self._rows = {rows.id_of(row): row for row in locked}
        hashes = list({update.token_hash for update in updates if update.token_hash})
        self._player_ids = players.player_ids_by_token(connection, hashes) if hashes else {}
        self._locked_at = clock.now_ms()
        self._budget = _HEAVY_WORK_PER_BATCH
        self._changed: dict[str, GameState] = {}
        self.states: dict[int, rows.ChangingColumns] = {}
        self.entries: list[rows.EntryColumns] = []
        self.finished: list[GameState] = []

    def apply(self, update: GameUpdate) -> Outcome:
        row = self._rows.get(update.game_id)
        if row is None:
            return game_not_found()
        game = self._changed.get(update.game_id) or rows.game_from(row)
        require_owner(game, self._player_ids.get(update.token_hash or ""))
        work = update.moves * max(game.options.grid.area, _MIN_WORK_PER_MOVE)
        if work > _MAX_LIGHT_WORK:
            if self._budget <= 0:
                return Postponed(work / _HEAVY_WORK_PER_BATCH)
            self._budget -= work
        try:
            after, entries = update.rule(game, update.time)
        except Refusal as refusal:
            return UpdateResult(game, game, refusal)
        if after is not game:
            after = check_clock(game, after, self._locked_at)
            # Encoded first: if that fails, nothing of this update is saved.
            key, state = rows.key_of(row), rows.changing_columns(after)
            self.entries += [rows.entry_columns(key, entry) for entry in entries]
            self.states[key] = state
            self._changed[game.id] = after
            if after.status in OVER:
                self.finished.append(after)
        return UpdateResult(game, after)
