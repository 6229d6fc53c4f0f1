"""Shares a few workers among clients, so that one client's backlog cannot block the others."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from service.errors import Code, Refusal

MAX_WAITING = 1_024
MAX_WAITING_PER_CLIENT = 256
# With the solver's own budget, this keeps an answer or a refusal within five seconds.
_WAIT_S = 2.5


class FairQueue:
    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._running: Counter[str] = Counter()
        self._waiting: dict[str, deque[asyncio.Event]] = {}

    @asynccontextmanager
    async def turn(self, client: str) -> AsyncIterator[None]:
        all_waiting = sum(map(len, self._waiting.values()))
        if (
            all_waiting >= MAX_WAITING
            or len(self._waiting.get(client, ())) >= MAX_WAITING_PER_CLIENT
        ):
            raise _busy()
        turn = asyncio.Event()
        self._waiting.setdefault(client, deque()).append(turn)
        self._assign_workers()
        try:
            try:
                async with asyncio.timeout(_WAIT_S):
                    await turn.wait()
            except TimeoutError:
                raise _busy() from None
            yield
        finally:
            if turn.is_set():
                self._running -= Counter([client])
                self._assign_workers()
            else:
                self._leave(client, turn)

    def _assign_workers(self) -> None:
        while self._waiting and self._running.total() < self._workers:
            # The client with the fewest workers. Of equals, the one that was served longest ago.
            client = min(self._waiting, key=lambda client: self._running[client])
            queue = self._waiting.pop(client)
            queue.popleft().set()
            self._running[client] += 1
            if queue:
                self._waiting[client] = queue

    def _leave(self, client: str, turn: asyncio.Event) -> None:
        self._waiting[client].remove(turn)
        if not self._waiting[client]:
            del self._waiting[client]


def _busy() -> Refusal:
    return Refusal(Code.UNAVAILABLE, "The solver is busy. Try again shortly.")
