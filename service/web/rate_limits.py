"""Rate limits, counted for each client address in this process."""

import math
import time
from collections import Counter, OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum
from typing import Annotated

from service.errors import Code, Refusal
from service.runtime.request_context import current_context
from service.settings import Settings
from service.web.routing import provide
from service.wording import Message

_WINDOW_S = 60
_STREAM_RETRY_S = 5


class RateLimit(Enum):
    GAMES = Message("new games and puzzles")
    PLAYERS = Message("sign-ups and sign-ins")
    SOLVER_CALLS = Message("hints, analyses, reviews and puzzles")


@dataclass(slots=True)
class _Window:
    ends_at: float
    hits: int = 0


@dataclass(slots=True)
class Reservation:
    unused: int


class RateLimiter:
    """Counts each client's requests in fixed one-minute windows, and counts its open streams.

    The windows use the monotonic clock. The `limits` library is not used because it reads the wall
    clock, and so locks clients out when that clock is set back.
    """

    def __init__(self, settings: Settings) -> None:
        self._enabled = settings.rate_limits
        self._per_window = {
            RateLimit.GAMES: settings.games_per_minute,
            RateLimit.PLAYERS: settings.players_per_minute,
            RateLimit.SOLVER_CALLS: settings.solver_calls_per_minute,
        }
        # The windows are kept oldest first, which is also the order in which they end.
        self._windows: OrderedDict[tuple[RateLimit, str], _Window] = OrderedDict()
        self._max_streams = settings.streams_per_client
        self._streams: Counter[str] = Counter()

    def hit(self, limit: RateLimit, count: int = 1) -> None:
        """Adds `count` to the current client's window, or raises a 429 if the window is full.

        A request is admitted as long as any allowance is left, even if `count` exceeds it.
        """
        if self._enabled:
            self._window_with_room(limit).hits += count

    @contextmanager
    def reserve(self, limit: RateLimit, wanted: int) -> Iterator[Reservation]:
        """Reserves as much of `wanted` as the window has room for. Raises a 429 if it is full.

        The block lowers `Reservation.unused` by what it uses, and the rest is then given back.
        """
        if not self._enabled:
            yield Reservation(wanted)
            return
        window = self._window_with_room(limit)
        reservation = Reservation(min(wanted, self._per_window[limit] - window.hits))
        window.hits += reservation.unused
        try:
            yield reservation
        finally:
            window.hits -= reservation.unused

    @contextmanager
    def stream(self) -> Iterator[None]:
        address = current_context().client
        if self._enabled and self._streams[address] >= self._max_streams:
            detail = Message(
                "Each IP address is limited to {most:,} open streams. Close one.",
                most=self._max_streams,
            )
            raise Refusal(Code.RATE_LIMITED, detail, _STREAM_RETRY_S)
        self._streams[address] += 1
        try:
            yield
        finally:
            self._streams[address] -= 1
            if not self._streams[address]:
                del self._streams[address]

    def _window_with_room(self, limit: RateLimit) -> _Window:
        now = time.monotonic()
        while self._windows and next(iter(self._windows.values())).ends_at <= now:
            self._windows.popitem(last=False)
        address = current_context().client
        window = self._windows.setdefault((limit, address), _Window(now + _WINDOW_S))
        if window.hits >= (allowed := self._per_window[limit]):
            wait_s = min(_WINDOW_S, math.ceil(window.ends_at - now))
            detail = Message(
                "Each IP address is limited to {most:,} {things} a minute. Wait {seconds} s.",
                most=allowed,
                things=limit.value,
                seconds=wait_s,
            )
            raise Refusal(Code.RATE_LIMITED, detail, wait_s)
        return window


Limiter = Annotated[RateLimiter, provide(RateLimiter)]
