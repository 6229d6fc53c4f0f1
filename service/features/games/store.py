"""Loads and changes games, with their secret mines. Routes must not use this module."""

import math
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TypeAlias, TypeVar

from service.db.database import Database
from service.db.tables import games
from service.db.write_queue import BATCH_BUDGET_S, WriteQueue
from service.engine import visibility
from service.engine.state import GameState, Rule
from service.engine.status import OVER, Status
from service.engine.view import ChangedCell, VisibleEntry, VisibleGame
from service.errors import Code, Refusal, as_exception
from service.features.games import repository, rows
from service.features.games.bulk_updates import BulkUpdate, PartialOutcomes, update_in_bulk
from service.features.games.move_schemas import MAX_NUMBERED_MOVES
from service.features.games.retention import delete_games
from service.features.games.schemas import game_not_found, game_reply
from service.features.games.updates import (
    UPDATES_PER_BATCH,
    GameRequest,
    GameUpdate,
    Outcome,
    RuleRefused,
    UpdateResult,
    require_access,
    update_games,
)
from service.features.players.auth import find_player
from service.features.wiring import AllFeatures
from service.runtime import clock, metrics
from service.runtime.ids import checked_id
from service.runtime.request_context import current_context
from service.settings import Settings
from service.wording import Message

T = TypeVar("T")
_Queue: TypeAlias = WriteQueue[GameUpdate, Outcome]

# While nobody else is playing, a transaction of bulk moves may cost this much. That is enough for a
# whole request with expert games, which saves several commits.
_LONE_BULK_BUDGET_S = 5 * BATCH_BUDGET_S
# A person who is playing makes a move at least this often.
_PLAYING_FOR_S = 5


class GameStore:
    def __init__(self, database: Database, settings: Settings, features: AllFeatures) -> None:
        # These are called on the event loop, once a change is on disk.
        self.change_listeners: list[Callable[[GameState], None]] = []
        self._database = database
        self._server_shows_mines = settings.show_mines
        self._retention = features.retention
        command = partial(update_games, features.on_games_finished, settings.max_human_speed)
        self._updates: _Queue = database.writer.queue_for(command, UPDATES_PER_BATCH)
        # A request with many moves, such as a bot sends, waits in this second queue. A queue keeps
        # each client's writes in order, and people may share an address with a bot. So with only
        # one queue, their moves would wait behind all of the bot's requests.
        self._long_batches: _Queue = database.writer.queue_for(command, UPDATES_PER_BATCH)
        self._bulk: WriteQueue[BulkUpdate, PartialOutcomes] = database.writer.queue_for(
            partial(update_in_bulk, command), UPDATES_PER_BATCH
        )
        self._last_single_update_at = -math.inf

    def show(self, game: GameState) -> VisibleGame:
        return visibility.show(game, clock.now_ms(), self._shows_mines(game))

    def show_change(
        self, before: GameState, after: GameState
    ) -> tuple[VisibleGame, list[ChangedCell]]:
        show_mines = self._shows_mines(after)
        shown = visibility.show(after, clock.now_ms(), show_mines)
        return shown, visibility.changes(before, after, shown.view, show_mines)

    def show_log(self, game: GameState, log: repository.LogSlice) -> list[VisibleEntry]:
        return visibility.show_log(game, log.entries, self._shows_mines(game), log.seats)

    def has_visible_mines(self, finished: GameState) -> bool:
        return visibility.mines_are_visible(
            won=finished.status is Status.WON, show_mines=self._shows_mines(finished)
        )

    async def load(self, game_id: str) -> GameState:
        found = await self._database.batch_load(
            repository.rows_by_id, [checked_id(game_id, game_not_found)]
        )
        if game_id not in found:
            raise game_not_found()
        return rows.game_from(found[game_id])

    async def load_to_change(
        self, game_id: str, token_hash: str | None, *, owner_only: bool
    ) -> GameState:
        """Loads a game. Raises a `Refusal` unless the caller may change it."""
        game = await self.load(game_id)
        require_access(game, await find_player(self._database, token_hash), owner_only=owner_only)
        return game

    async def load_with_visible_mines(self, game_id: str) -> GameState:
        """Loads a game. Raises a `Refusal` unless its board already shows every mine."""
        game = await self.load(game_id)
        with self.refusing_with(game):
            game.require_unsealed(clock.now_ms())
            if game.status not in OVER:
                raise Refusal(
                    Code.GAME_NOT_OVER, Message("This game is not over. Finish it or resign.")
                )
            if not self.has_visible_mines(game):
                raise Refusal(
                    Code.MINES_HIDDEN, Message("This server shows the mines of won games only.")
                )
        return game

    async def delete(self, game_id: str) -> None:
        delete = partial(delete_games, chosen=games.c.id == game_id, rules=self._retention)
        if not await self._database.write(delete):
            raise game_not_found()

    async def update(
        self, request: GameRequest, rule: Rule[T], move_count: int = 1
    ) -> UpdateResult[T]:
        """Applies a rule and saves the result, if the caller may change the game."""
        checked_id(request.game_id, game_not_found)
        self._last_single_update_at = time.monotonic()
        queue = self._long_batches if move_count > MAX_NUMBERED_MOVES else self._updates
        outcome = await queue.submit(GameUpdate(request, rule, move_count))
        if isinstance(outcome, RuleRefused):
            raise self.with_game(outcome.refusal, outcome.game)
        self.announce(outcome.before, outcome.after)
        return outcome

    async def update_many(self, updates: Sequence[GameUpdate]) -> AsyncIterator[Outcome | Refusal]:
        """Saves the updates in order, and yields the outcome of each once it is on disk.

        A plain `Refusal` is the outcome for a game that does not exist.
        """
        most = len(updates)
        while updates:
            outcomes = await self._bulk.submit(BulkUpdate(updates[:most], self._bulk_budget_s()))
            for outcome in outcomes:
                if isinstance(outcome, UpdateResult):
                    self.announce(outcome.before, outcome.after)
            for outcome in outcomes:
                if isinstance(outcome, BaseException) and not isinstance(outcome, Refusal):
                    raise as_exception(outcome)
                yield outcome
            # The writer locks every game that it is offered, even if it has no time to play it. So
            # we offer at most twice as many games as it saved last time.
            updates, most = updates[len(outcomes) :], 2 * len(outcomes)

    def announce(self, before: GameState, after: GameState) -> None:
        """Reports a change to the metrics and the listeners. The change must be on disk."""
        if after.version != before.version:
            if after.status in OVER:
                metrics.games_finished.labels(after.status).inc()
            for listener in self.change_listeners:
                listener(after)

    @contextmanager
    def refusing_with(self, game: GameState) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            raise self.with_game(refusal, game) from None

    def with_game(self, refusal: Refusal, game: GameState) -> Refusal:
        """Adds the game to the refusal if it is a 409, so that the client can redraw the board."""
        if refusal.code.status == 409:
            refusal.extra["game"] = game_reply(self.show(game))
        return refusal

    def _bulk_budget_s(self) -> float:
        # People may share the bot's address, and then count as the same client.
        is_quiet = time.monotonic() > self._last_single_update_at + _PLAYING_FOR_S
        return _LONE_BULK_BUDGET_S if is_quiet and current_context().is_alone else BATCH_BUDGET_S

    def _shows_mines(self, game: GameState) -> bool:
        """Returns whether the game may show its mines if it is lost or resigned."""
        return self._server_shows_mines and not game.is_sealed(clock.now_ms())
