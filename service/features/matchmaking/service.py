"""Joins and leaves the queue for a match."""

from service.db.database import Database
from service.engine.options import Preset
from service.features.games.creation import lay_board
from service.features.matchmaking import repository
from service.features.matchmaking.queue import (
    REQUESTS_PER_BATCH,
    Joining,
    Leaving,
    NeedsBoard,
    serve_all,
)
from service.features.matchmaking.repository import MatchKit
from service.features.matchmaking.schemas import QueueStatus
from service.features.players.auth import Caller, refuse_if_banned
from service.runtime import ids, metrics
from service.runtime.process_pool import ProcessPool
from service.web.rate_limits import RateLimit, RateLimiter


class MatchmakingService:
    def __init__(self, database: Database, pool: ProcessPool) -> None:
        self._database = database
        self._pool = pool
        self._requests = database.writer.queue_for(serve_all, REQUESTS_PER_BATCH)

    async def join(
        self, preset: Preset, protect_flags: bool, caller: Caller, limiter: RateLimiter
    ) -> QueueStatus:
        """A board is laid only once there is an opponent, so waiting takes no solver."""
        refuse_if_banned(caller.player.banned)
        matched = await self._database.look_up(repository.running_matches, [caller.player.id])
        if caller.player.id in matched:
            return matched[caller.player.id]
        request = Joining(caller, preset.value, protect_flags)
        try:
            return await self._submit(request)
        except NeedsBoard:
            limiter.hit(RateLimit.GAMES)
        async with self._pool.turn():
            layout = await lay_board(self._pool, repository.match_options(preset))
        kit = MatchKit(layout, ids.new_id(), (ids.new_id(), ids.new_id()))
        status = await self._submit(request._replace(kit=kit))
        if status.challenge_id == kit.challenge_id:
            metrics.games_created.inc(len(kit.game_ids))
        return status

    async def leave(self, caller: Caller) -> None:
        await self._requests.submit(Leaving(caller))

    async def _submit(self, request: Joining) -> QueueStatus:
        status = await self._requests.submit(request)
        assert status is not None
        return status
