"""Reads, plays and deletes games. Every method returns visible state only."""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from functools import partial
from typing import NamedTuple

from service.db.database import Database
from service.engine import controls, moves, visibility
from service.engine.log import Action, Move
from service.engine.numbered_moves import Receipt, play_numbered
from service.engine.state import GameState, Transition
from service.engine.view import ChangedCell, VisibleEntry, VisibleGame
from service.features.games import repository
from service.features.games.schemas import game_not_found
from service.features.games.store import GameStore
from service.features.games.updates import BoardTooLarge, Rule, UpdateResult
from service.runtime.accounts import charged, current_account
from service.runtime.fair_queue import FairQueue
from service.runtime.ids import checked_id

# An update with more moves than this is heavy.
_MAX_LIGHT_MOVES = 8
# On a larger board than these, all but a single mark is medium; is heavy.
MAX_LIGHT_AREA = 16 * 30
_MAX_MEDIUM_AREA = 1_000
# After a move that changed more cells than this, its client's light ones are medium for a while.
_MAX_LIGHT_CHANGES = 200
_MEDIUM_FOR_S = 0.5
MAX_LIGHT_LOG_ENTRIES = 500
_OPENING_ACTIONS = frozenset({Action.REVEAL, Action.CHORD})


class GameRequest(NamedTuple):
    """Which game a request wants to change, who sent it, and when it arrived."""

    game_id: str
    token_hash: str | None
    time: int


class Played(NamedTuple):
    game: VisibleGame
    changed: list[ChangedCell]


class GameService:
    def __init__(self, database: Database, store: GameStore, computing: FairQueue) -> None:
        self._database = database
        self._store = store
        self._computing = computing
        # Several at a time, so that a class behind one address still shares its commits.
        self._medium_updates = FairQueue(32, per_client=8)
        self._marked_clients: dict[str, asyncio.TimerHandle] = {}

    async def get(self, game_id: str) -> VisibleGame:
        game = await self._store.load(game_id)
        is_heavy = game.options.grid.area > MAX_LIGHT_AREA
        async with self._computing.turn() if is_heavy else nullcontext():
            return self._store.show(game)

    async def log_page(
        self, game_id: str, after: int, limit: int
    ) -> tuple[list[VisibleEntry], int | None]:
        """Also returns the version that the next page starts after."""
        checked_id(game_id, game_not_found)
        game, entries = await self._database.read_slowly(repository.log_page, game_id, after, limit)
        visible = visibility.show_log(game, entries, self._store.policy.shows_mines(game))
        return visible, after + limit if after + limit < game.version else None

    async def delete(self, game_id: str, token_hash: str | None) -> None:
        game = await self._store.load_as_owner(game_id, token_hash)
        is_heavy = game.version > MAX_LIGHT_LOG_ENTRIES
        async with self._database.heavy_writes.turn() if is_heavy else nullcontext():
            await self._store.delete(game_id)

    async def play(self, request: GameRequest, move: Move, expected_version: int | None) -> Played:
        def rule(game: GameState, now: int) -> Transition:
            return moves.play(game, move, now, secrets.token_bytes, expected_version)

        return self._played(
            await self._update(request, rule, is_mark=move.action not in _OPENING_ACTIONS)
        )

    async def play_batch(
        self, request: GameRequest, batch: Sequence[Move], expected_version: int | None
    ) -> tuple[Played, Receipt]:
        def rule(game: GameState, now: int) -> tuple[Transition, Receipt]:
            step, count = moves.play_batch(game, batch, now, secrets.token_bytes, expected_version)
            return step, Receipt(count)

        return await self._play_many(request, rule, batch)

    async def play_numbered(
        self, request: GameRequest, sender: str, seq: int, batch: Sequence[Move]
    ) -> tuple[Played, Receipt]:
        def rule(game: GameState, now: int) -> tuple[Transition, Receipt]:
            return play_numbered(game, sender, seq, batch, now, secrets.token_bytes)

        return await self._play_many(request, rule, batch)

    async def pause(self, request: GameRequest) -> VisibleGame:
        return self._store.show((await self._update(request, controls.pause)).after)

    async def resume(self, request: GameRequest) -> VisibleGame:
        return self._store.show((await self._update(request, controls.resume)).after)

    async def resign(self, request: GameRequest) -> VisibleGame:
        return self._store.show((await self._update(request, controls.resign)).after)

    async def _update(
        self, request: GameRequest, rule: Rule, *, count: int = 1, is_mark: bool = False
    ) -> UpdateResult:
        """Runs a rule of `count` moves at once if it is light, or else in its client's turn.

        That depends only on what the player knows. If it depended on what a move opens, a 503
        from the queue would tell something of a cell without playing it.
        """
        update = partial(self._store.update, request.game_id, request.token_hash, time=request.time)
        if count == 1 and is_mark:
            return await update(rule)
        # The board's size is known only once the game is loaded.
        area = 0
        if count <= _MAX_LIGHT_MOVES and current_account().client not in self._marked_clients:
            try:
                return await update(rule, max_area=MAX_LIGHT_AREA)
            except BoardTooLarge as board:
                area = board.area
        if count <= _MAX_LIGHT_MOVES and area <= _MAX_MEDIUM_AREA:
            with suppress(BoardTooLarge):
                async with self._medium_updates.turn():
                    return await update(charged(rule), max_area=_MAX_MEDIUM_AREA)
        async with self._database.heavy_writes.turn():
            return await update(charged(rule))

    async def _play_many(
        self,
        request: GameRequest,
        play: Callable[[GameState, int], tuple[Transition, Receipt]],
        batch: Sequence[Move],
    ) -> tuple[Played, Receipt]:
        receipts = []

        def rule(game: GameState, now: int) -> Transition:
            transition, receipt = play(game, now)
            receipts.append(receipt)
            return transition

        is_mark = batch[0].action not in _OPENING_ACTIONS
        result = await self._update(request, rule, count=len(batch), is_mark=is_mark)
        # The writer may run a rule twice. The last run is the one that was committed.
        return self._played(result), receipts[-1]

    def _played(self, result: UpdateResult) -> Played:
        shown = self._store.show(result.after)
        show_mines = self._store.policy.shows_mines(result.after)
        changed = visibility.changes(result.before, result.after, shown.view, show_mines)
        if len(changed) > _MAX_LIGHT_CHANGES:
            self._mark(current_account().client)
        return Played(shown, changed)

    def _mark(self, client: str) -> None:
        if earlier := self._marked_clients.get(client):
            earlier.cancel()
        self._marked_clients[client] = asyncio.get_running_loop().call_later(
            _MEDIUM_FOR_S, self._marked_clients.pop, client
        )
