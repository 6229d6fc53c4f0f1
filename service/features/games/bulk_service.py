"""Plays a batch of moves in each of many games. It returns only what a player may see."""

from collections.abc import AsyncIterator, Sequence
from functools import partial
from typing import NamedTuple

from service.engine.log import Move
from service.engine.moves import play_batch
from service.engine.state import GameState, Transition
from service.engine.view import VisibleGame
from service.errors import Code, Refusal
from service.features.games.forgiving import MINE_PLACER
from service.features.games.store import GameStore
from service.features.games.updates import GameRequest, GameUpdate, Outcome, RuleRefused
from service.runtime.ids import is_id
from service.wording import Message

_FORGIVING = Message(
    "A forgiving game cannot be played together with other games. "
    "Send its moves to `POST /v1/games/{{id}}/moves`."
)


class GameBatch(NamedTuple):
    game_id: str
    moves: Sequence[Move]
    expected_version: int | None


class PlayedBatch(NamedTuple):
    game_id: str
    # This is None if the game does not exist.
    game: VisibleGame | None
    applied: int = 0
    refusal: Refusal | None = None


class BulkService:
    def __init__(self, store: GameStore) -> None:
        self._store = store

    async def play(
        self, batches: Sequence[GameBatch], token_hash: str | None
    ) -> AsyncIterator[PlayedBatch]:
        """Plays the batches in order, and yields the result of each once it is on disk."""
        updates = [
            # Text that is not an id must stay out of queries. No game has the empty id.
            GameUpdate(
                GameRequest(batch.game_id if is_id(batch.game_id) else "", token_hash),
                partial(_play, batch),
                len(batch.moves),
                in_bulk=True,
            )
            for batch in batches
        ]
        game_ids = (batch.game_id for batch in batches)
        async for outcome in self._store.update_many(updates):
            yield self._shown(next(game_ids), outcome)

    def _shown(self, game_id: str, outcome: Outcome | Refusal) -> PlayedBatch:
        if isinstance(outcome, Refusal):
            return PlayedBatch(game_id, None, refusal=outcome)
        if isinstance(outcome, RuleRefused):
            return PlayedBatch(game_id, self._store.show(outcome.game), refusal=outcome.refusal)
        return PlayedBatch(game_id, self._store.show(outcome.after), outcome.value)


def _play(batch: GameBatch, game: GameState, now: int) -> tuple[Transition, int]:
    # A guess in a forgiving game must wait for the solver, which would hold up all the other games.
    if game.options.forgiving:
        raise Refusal(Code.NOT_CLASSIC, _FORGIVING)
    return play_batch(game, batch.moves, now, MINE_PLACER, batch.expected_version)
