"""Changes games in batches, on the writer's thread.

A batch is one transaction. It locks the games, applies each request's rule, and saves the results.
A rule is a pure function from a game to its next state and its new log entries.
"""

from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from sqlalchemy import Connection

from service.db.operations import in_savepoint
from service.db.write_queue import BATCH_BUDGET_S, Charged
from service.engine.coop import act_as
from service.engine.state import (
    GameState,
    Member,
    Owner,
    Rule,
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
from service.features.wiring import GamesListener
from service.runtime import clock
from service.wording import Message

T = TypeVar("T")

UPDATES_PER_BATCH = 256
# This is the estimated processor time for one move.
_MOVE_COST_S = 20e-6
# This is the estimated processor time for each cell that a move changes.
_CELL_COST_S = 3e-6
# A move in bulk costs less than other moves, because it shares a request with many others.
_BULK_MOVE_COST_S = 10e-6
# This is the estimated processor time for loading, saving and drawing a game in bulk.
_BULK_GAME_COST_S = 60e-6
# Each cell of the board adds this much to that time.
_BULK_AREA_COST_S = 25e-9
# This is the estimated processor time for updating the standings of one challenge, or of one
# entrant of a tournament. It is spent once, however many of their games end in the batch.
_STANDINGS_COST_S = 1e-3
_NOT_YOURS = Message("This game belongs to another player. You may only watch it.")
_NOT_A_MEMBER = Message("You are not in this game. To play, ask its owner for an invitation.")
_NOT_THE_OWNER = Message("Only the player who created this game may do that.")


class GameRequest(NamedTuple):
    """Says which game a request wants to change, and who sent the request."""

    game_id: str
    token_hash: str | None
    # If this is false, the members of a co-op game may make the change too.
    owner_only: bool = False


class GameUpdate(NamedTuple):
    request: GameRequest
    rule: Rule[Any]
    move_count: int = 1
    # This is true if the update is one of many in a request, whose reply lists no changed cells.
    in_bulk: bool = False


class UpdateResult(NamedTuple, Generic[T]):
    before: GameState
    after: GameState
    # This is what the rule returned for its caller.
    value: T


class RuleRefused(NamedTuple):
    game: GameState
    refusal: Refusal


Outcome: TypeAlias = UpdateResult[Any] | RuleRefused


def update_games(
    finish_listeners: Sequence[GamesListener],
    max_human_speed: float | None,
    connection: Connection,
    updates: list[GameUpdate],
    budget_s: float = BATCH_BUDGET_S,
) -> list[Charged[Outcome]]:
    batch = _Batch(connection, updates, max_human_speed)
    outcomes: list[Charged[Outcome]] = []
    spent_s = 0.0
    for update in updates:
        outcome: Outcome | BaseException
        standings_before = len(batch.standings)
        try:
            outcome = batch.apply(update)
        # Rules are pure, so one that crashes has changed nothing. Only its own request fails.
        except BaseException as error:
            outcome = error
        cost_s = _estimated_cost_s(update, outcome)
        cost_s += (len(batch.standings) - standings_before) * _STANDINGS_COST_S
        outcomes.append(Charged(outcome, cost_s))
        if (spent_s := spent_s + cost_s) > budget_s:
            break
    finished = list(batch.finished.values())
    for game_id, failure in _report(finish_listeners, finished, connection).items():
        batch.discard(game_id)
        outcomes = [
            charged._replace(outcome=failure) if update.request.game_id == game_id else charged
            for update, charged in zip(updates, outcomes, strict=False)
        ]
    if batch.states:
        update_sql.save(connection, batch.states, batch.entries)
    return outcomes


def _estimated_cost_s(update: GameUpdate, outcome: Outcome | BaseException) -> float:
    """Estimates the time for an update and its reply. Measuring it would slow moves by 4%.

    The cost depends on the hidden mines only if the moves were really played. Otherwise a client
    could learn where mines are from the length of its cooldown after a refused request.
    """
    cost_s = update.move_count * (_BULK_MOVE_COST_S if update.in_bulk else _MOVE_COST_S)
    if update.in_bulk and not isinstance(outcome, BaseException):
        game = outcome.game if isinstance(outcome, RuleRefused) else outcome.after
        cost_s += _BULK_GAME_COST_S + game.options.grid.area * _BULK_AREA_COST_S
    if isinstance(outcome, UpdateResult):
        before, after, _ = outcome
        cells = 0 if update.in_bulk else (after.opened ^ before.opened).bit_count()
        if after.status is not before.status and (not before.opened or after.status in OVER):
            # The first reveal also places the mines, and the last move scores and shows the board.
            cells += after.options.mines + after.options.grid.area // 4
        cost_s += cells * _CELL_COST_S
    return cost_s


def _report(
    listeners: Sequence[GamesListener], finished: list[GameState], connection: Connection
) -> dict[str, BaseException]:
    """Passes all the finished games to each listener in one call.

    Returns the exception, by game id, for each game that made a listener fail.
    """

    def tell(connection: Connection) -> None:
        for listener in listeners:
            listener(connection, finished)

    if not finished or (failure := in_savepoint(connection, tell)) is None:
        return {}
    if len(finished) == 1:
        return {finished[0].id: failure}
    # A listener has a bug. We try again with one game at a time, so that the other games are still
    # saved. This can break the lock order, but at worst a deadlock makes the batch run again.
    failures: dict[str, BaseException] = {}
    for game in finished:
        failures |= _report(listeners, [game], connection)
    return failures


def require_access(game: GameState, caller: PlayerRow | None, *, owner_only: bool) -> Member | None:
    """Raises a `Refusal` unless `caller` may change the game.

    `caller` is None if the request has no valid token. The result is the caller's `Member` in a
    co-op game, and None in any other game.
    """
    member = game.member(caller.id) if caller and game.members else None
    if member and not owner_only:
        allowed: str | None = member.player_id
    else:
        allowed = game.owner.id if game.owner else None
    detail = _NOT_THE_OWNER if member else _NOT_A_MEMBER if game.members else _NOT_YOURS
    require_owner_or_none(allowed, caller, detail)
    return member


class _Batch:
    """Holds the locked games of one transaction, and the changes made to them so far."""

    def __init__(
        self, connection: Connection, updates: list[GameUpdate], max_human_speed: float | None
    ) -> None:
        self._max_human_speed = max_human_speed
        locked = update_sql.lock(connection, list({update.request.game_id for update in updates}))
        self._rows = {rows.id_of(row): row for row in locked}
        hashes = list({token for update in updates if (token := update.request.token_hash)})
        self._callers = players.by_tokens(connection, hashes) if hashes else {}
        # Every move in the batch gets this time. The time at which a request began cannot be
        # trusted: a client could begin several requests, think, and then finish sending only one.
        self._now = clock.now_ms()
        self._changed: dict[str, GameState] = {}
        self.states: dict[int, rows.ChangingColumns] = {}
        self.entries: list[rows.EntryRow] = []
        # These games are passed to the listeners. A game is here if it has just ended, or if this
        # is its first change since its challenge closed. In the second case, the listeners settle
        # the match before the late move is saved, so that the move cannot count.
        self.finished: dict[str, GameState] = {}
        # Those games cause updates of standings, and the batch is charged for each update. The set
        # has one item for each challenge, and one for each entrant of a tournament.
        self.standings: set[object] = set()

    def apply(self, update: GameUpdate) -> Outcome:
        (game_id, token_hash, owner_only), rule = update.request, update.rule
        if (row := self._rows.get(game_id)) is None:
            raise game_not_found()
        game, now = self._changed.get(game_id) or rows.game_from(row), self._now
        caller = self._callers.get(token_hash or "")
        if caller and game.owner and caller.bot != game.owner.bot and caller.id == game.owner.id:
            # A moderator has changed the owner's `bot` flag since the game was created.
            game = game._replace(owner=Owner(caller.id, caller.bot))
        try:
            member = require_access(game, caller, owner_only=owner_only)
            (after, entries), value = act_as(game, member, rule, now) if member else rule(game, now)
        except Refusal as refusal:
            return RuleRefused(game, refusal)
        if after is not game:
            after = unrank_if_clock_went_back(game, after, now)
            if self._max_human_speed is not None:
                after = unrank_if_too_fast(after, self._max_human_speed)
            # The rows are encoded before the batch is changed, so that an encoding error leaves no
            # part of this update to be saved.
            key, state = rows.key_of(row), rows.changing_columns(after)
            self.entries += rows.entry_rows(key, entries)
            self.states[key] = state
            self._changed[game.id] = after
            is_late = game.seal_has_just_ended(now)
            if (after.status in OVER or is_late) and game.status not in OVER:
                self.finished[game.id] = after
                if game.contest_id:
                    self.standings.add((game.contest_id, game.tournament_id and game.owner))
        return UpdateResult(game, after, value)

    def discard(self, game_id: str) -> None:
        key = rows.key_of(self._rows[game_id])
        del self.states[key]
        self.entries = [entry for entry in self.entries if entry[0] != key]
