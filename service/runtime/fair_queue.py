"""Shares a few slots among clients, so that one client's backlog cannot block the others."""

import asyncio
import time
from collections import Counter, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from service.errors import Code, Refusal

MAX_WAITING = 1_024
MAX_WAITING_PER_CLIENT = 256
# After a turn, its client rests for twice the processor time that this process spent during it. So
# one client's heavy work takes a third of the process at most. Cheap turns are free.
_REST_FACTOR = 2
_FREE_CPU_S = 0.003
# The measurement includes other clients' work, which in a long turn is most of it.
_MAX_REST_S = 0.25
_MARK_S = 0.5


class FairQueue:
    def __init__(self, name: str, slots: int, per_client: int, wait_s: float) -> None:
        """`name` is for the error message. A client holds `per_client` slots at most."""
        self._name = name
        self._free = slots
        self._per_client = per_client
        self._wait_s = wait_s
        # Turns that are running, or whose rest is not over.
        self._held: Counter[str] = Counter()
        self._waiting: dict[str, deque[asyncio.Event]] = {}
        self._marks: dict[str, asyncio.TimerHandle] = {}

    def mark(self, client: str) -> None:
        """Notes, for a moment, that this client's work has turned out heavier than it looked."""
        if earlier := self._marks.get(client):
            earlier.cancel()
        self._marks[client] = asyncio.get_running_loop().call_later(
            _MARK_S, self._marks.pop, client
        )

    def is_marked(self, client: str) -> bool:
        return client in self._marks

    @asynccontextmanager
    async def turn(self, client: str) -> AsyncIterator[None]:
        await self._acquire(client)
        started = time.process_time()
        try:
            yield
        finally:
            # Not at once: the caller goes on to build its reply, and that counts too.
            asyncio.get_running_loop().call_soon(self._release, client, started)

    async def _acquire(self, client: str) -> None:
        all_waiting = sum(map(len, self._waiting.values()))
        if (
            all_waiting >= MAX_WAITING
            or len(self._waiting.get(client, ())) >= MAX_WAITING_PER_CLIENT
        ):
            raise self._busy()
        admitted = asyncio.Event()
        self._waiting.setdefault(client, deque()).append(admitted)
        self._admit_next()
        if admitted.is_set():
            return
        try:
            async with asyncio.timeout(self._wait_s):
                await admitted.wait()
        except BaseException as error:
            if admitted.is_set():
                self._release(client, time.process_time())
            else:
                self._waiting[client].remove(admitted)
                if not self._waiting[client]:
                    del self._waiting[client]
            if isinstance(error, TimeoutError):
                raise self._busy() from None
            raise

    def _release(self, client: str, started: float) -> None:
        self._free += 1
        rest_s = min(_MAX_REST_S, _REST_FACTOR * (time.process_time() - started - _FREE_CPU_S))
        if rest_s > 0:
            asyncio.get_running_loop().call_later(rest_s, self._end_rest, client)
            self._admit_next()
        else:
            self._end_rest(client)

    def _end_rest(self, client: str) -> None:
        self._held[client] -= 1
        if not self._held[client]:
            del self._held[client]
        self._admit_next()

    def _admit_next(self) -> None:
        while self._waiting and self._free:
            # The client with the fewest slots. Of equals, the one that was served longest ago.
            client = min(self._waiting, key=self._held.__getitem__)
            if self._held[client] >= self._per_client:
                return
            queue = self._waiting.pop(client)
            queue.popleft().set()
            self._held[client] += 1
            self._free -= 1
            if queue:
                self._waiting[client] = queue

    def _busy(self) -> Refusal:
        return Refusal(Code.UNAVAILABLE, f"{self._name} is busy. Try again shortly.")
