"""Joins and leaves the queue for a match."""

from service.db.database import Database
from service.engine.options import Preset
from service.features.challenges.schemas import preset_options
from service.features.games.creation import lay_board
from service.features.matchmaking.queue import (
    REQUESTS_PER_BATCH,
    Joining,
    Leaving,
    NeedsBoard,
    serve_all,
)
from service.features.matchmaking.repository import MatchKit
from service.features.matchmaking.schemas import QueueStatus
from service.runtime import ids, metrics
from service.runtime.process_pool import ProcessPool
from service.web.rate_limits import RateLimit, RateLimiter


class MatchmakingService:
    def __init__(self, database: Database, pool: ProcessPool) -> None:
        self._pool = pool
        # Every waiting player asks each second, and none minds a short delay as a move would.
        self._requests = database.writer.queue_for(serve_all, REQUESTS_PER_BATCH, is_patient=True)

    async def join(
        self, preset: Preset, protect_flags: bool, token_hash: str, limiter: RateLimiter
    ) -> QueueStatus:
        """A board is laid only once there is an opponent, so waiting takes no solver."""
        request = Joining(token_hash, preset.value, protect_flags)
        try:
            return await self._submit(request)
        except NeedsBoard:
            limiter.hit(RateLimit.GAMES)
        async with self._pool.turn():
            layout = await lay_board(self._pool, preset_options(preset))
        kit = MatchKit(layout, ids.new_id(), (ids.new_id(), ids.new_id()))
        status = await self._submit(request._replace(kit=kit))
        if status.challenge_id == kit.challenge_id:
            metrics.games_created.inc(len(kit.game_ids))
        return status

    async def leave(self, token_hash: str) -> None:
        await self._requests.submit(Leaving(token_hash))

    async def _submit(self, request: Joining) -> QueueStatus:
        status = await self._requests.submit(request)
        assert status is not None
        return status
