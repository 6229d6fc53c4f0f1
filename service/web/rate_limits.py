"""Rate limits, counted for each client address in this process."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import Annotated

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from service.errors import Code, Refusal
from service.settings import Settings
from service.web.routing import provide

_STREAM_RETRY_S = 5


class RateLimit(StrEnum):
    GAMES = "new games"
    PLAYERS = "new players"
    SOLVER_CALLS = "hints, analyses and reviews"


class RateLimiter:
    def __init__(self, settings: Settings) -> None:
        self._enabled = settings.rate_limits
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self._rates = {
            RateLimit.GAMES: RateLimitItemPerMinute(settings.games_per_minute),
            RateLimit.PLAYERS: RateLimitItemPerMinute(settings.players_per_minute),
            RateLimit.SOLVER_CALLS: RateLimitItemPerMinute(settings.solver_calls_per_minute),
        }
        self._max_streams = settings.streams_per_client
        self._streams: Counter[str] = Counter()

    def hit(self, limit: RateLimit, address: str) -> None:
        rate = self._rates[limit]
        if self._enabled and not self._limiter.hit(rate, limit.name, address):
            reset = self._limiter.get_window_stats(rate, limit.name, address).reset_time
            wait_s = max(1, math.ceil(reset - time.time()))
            raise _limited(f"{rate.amount:,} {limit} a minute. Wait {wait_s} s.", wait_s)

    @contextmanager
    def stream(self, address: str) -> Iterator[None]:
        if self._enabled and self._streams[address] >= self._max_streams:
            raise _limited(f"{self._max_streams:,} open streams. Close one.", _STREAM_RETRY_S)
        self._streams[address] += 1
        try:
            yield
        finally:
            self._streams[address] -= 1
            if not self._streams[address]:
                del self._streams[address]


Limiter = Annotated[RateLimiter, provide(RateLimiter)]


def _limited(limit: str, wait_s: int) -> Refusal:
    return Refusal(Code.RATE_LIMITED, f"One address may have {limit}", wait_s)
