"""Rate limits, counted for each client address in this process."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from service.errors import Code, Refusal
from service.settings import Settings

_STREAM_RETRY_S = 5


class Allowance(StrEnum):
    GAMES = "new games"
    PLAYERS = "new players"
    SOLVER_CALLS = "hints, analyses and reviews"


class Allowances:
    def __init__(self, settings: Settings) -> None:
        self._on = settings.rate_limits
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self._rates = {
            Allowance.GAMES: RateLimitItemPerMinute(settings.games_per_minute),
            Allowance.PLAYERS: RateLimitItemPerMinute(settings.players_per_minute),
            Allowance.SOLVER_CALLS: RateLimitItemPerMinute(settings.solver_calls_per_minute),
        }
        self._most_streams = settings.streams_per_client
        self._streams: Counter[str] = Counter()

    def spend(self, allowance: Allowance, address: str) -> None:
        rate = self._rates[allowance]
        if self._on and not self._limiter.hit(rate, allowance.name, address):
            reset = self._limiter.get_window_stats(rate, allowance.name, address).reset_time
            wait_s = max(1, math.ceil(reset - time.time()))
            raise _limited(f"{rate.amount:,} {allowance} a minute. Wait {wait_s} s.", wait_s)

    @contextmanager
    def stream(self, address: str) -> Iterator[None]:
        if self._on and self._streams[address] >= self._most_streams:
            raise _limited(f"{self._most_streams:,} open streams. Close one.", _STREAM_RETRY_S)
        self._streams[address] += 1
        try:
            yield
        finally:
            self._streams[address] -= 1
            if not self._streams[address]:
                del self._streams[address]


def _limited(limit: str, wait_s: int) -> Refusal:
    refusal = Refusal(Code.RATE_LIMITED, f"One address may have {limit}")
    refusal.retry_after_s = wait_s
    return refusal
