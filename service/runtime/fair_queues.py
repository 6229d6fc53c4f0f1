"""Provides queues that serve clients in turn, so that one client's backlog cannot block others.

The writer has a `FairQueue` for each kind of write. The readers, the solver's pool, the sandbox,
uploads and the costly routes each have a `FairSemaphore`. Both classes skip a client during its
cooldown, which `cooldowns.py` explains.
"""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from itertools import chain
from typing import Generic, Protocol, TypeVar
from weakref import WeakValueDictionary

from service.errors import Busy
from service.runtime.cooldowns import Cooldowns
from service.runtime.request_context import MAX_WAIT_S, RequestContext, current_context

MAX_WAITING_PER_CLIENT = 1_000
# The event loop's timers cannot wait for less than this.
_TIMER_TICK_S = 0.001


class _Queued(Protocol):
    context: RequestContext


Item = TypeVar("Item", bound=_Queued)


class FairQueue(Generic[Item]):
    """Holds items for a consumer that takes them in batches. Each client's items stay in order."""

    def __init__(self) -> None:
        self.cooldowns = Cooldowns()
        # The order of the keys is the order in which the clients will be served.
        self._by_client: dict[str, deque[Item]] = {}
        self._length = 0

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Item]:
        return chain.from_iterable(self._by_client.values())

    def count(self, client: str) -> int:
        return len(self._by_client.get(client, ()))

    def add(self, item: Item) -> None:
        if self.count(item.context.client) >= MAX_WAITING_PER_CLIENT:
            raise Busy
        self._by_client.setdefault(item.context.client, deque()).append(item)
        self._length += 1

    def take(self, most: int) -> list[Item]:
        """Takes up to `most` items, one from each client in turn, skipping those in a cooldown."""
        taken: list[Item] = []
        ready = deque(client for client in self._by_client if not self.cooldowns.left_s(client))
        while ready and len(taken) < most:
            items = self._by_client.pop(client := ready.popleft())
            taken.append(items.popleft())
            if items:
                self._by_client[client] = items
                ready.append(client)
        self._length -= len(taken)
        return taken

    def put_back(self, batch: Sequence[Item], done: int) -> None:
        """Puts a batch's unprocessed items, which are those after the first `done`, back in line.

        Clients that had no item processed move to the front.
        """
        if left := batch[done:]:
            for item in reversed(left):
                self._by_client.setdefault(item.context.client, deque()).appendleft(item)
            self._length += len(left)
            served = {item.context.client for item in batch[:done]}
            skipped = (client for item in left if (client := item.context.client) not in served)
            self._by_client = {each: self._by_client[each] for each in skipped} | self._by_client

    def ready_in_s(self) -> float:
        """Returns how long to wait until `take` finds an item. The queue must not be empty."""
        return max(_TIMER_TICK_S, min(map(self.cooldowns.left_s, self._by_client)))


class _ClientSlots(asyncio.Semaphore):
    waiting = 0


class FairSemaphore:
    """Limits how many requests use a resource at once, and shares the slots fairly among clients.

    A request first waits behind its own client's requests, and only then joins the line for the
    shared slots. The shared line therefore holds at most `per_client` requests of each client.
    """

    def __init__(self, slots: int, *, per_client: int = 1, wait_s: float | None = None) -> None:
        self._slots = asyncio.Semaphore(slots)
        self._per_client = per_client
        self._wait_s = wait_s or MAX_WAIT_S
        self._cooldowns = Cooldowns()
        # The references are weak, so a client's entry disappears when its last request is done.
        self._by_client: WeakValueDictionary[str, _ClientSlots] = WeakValueDictionary()

    @asynccontextmanager
    async def slot(self, *, allows_others: bool = False) -> AsyncIterator[None]:
        """Holds a slot during the block. Raises `Busy` if the wait for it is too long.

        With `allows_others`, the block still waits for the slots of other semaphores. That suits a
        slot which stands for memory, because the memory is in use while the request waits.
        """
        context = current_context()
        if context.holds_slot:
            # A request that already holds a slot of any semaphore takes no second one. While it
            # waited, its first slot would sit unused and block other clients.
            yield
            return
        own = self._by_client.setdefault(context.client, _ClientSlots(self._per_client))
        await self._acquire(own, context)
        context.start_metering(self._cooldowns)
        context.holds_slot = not allows_others
        try:
            yield
        finally:
            context.charge(self._cooldowns, context.thread_s)
            context.holds_slot, context.thread_s = False, 0.0
            self._slots.release()
            # Release the client's own slot a moment later, so that the client's next request also
            # waits while the caller builds its reply.
            asyncio.get_running_loop().call_soon(own.release)

    async def _acquire(self, own: _ClientSlots, context: RequestContext) -> None:
        # A request that has just used this resource is never refused, because it has begun its work
        # and may not be able to undo it. Nor is background work, or a reply that is being streamed.
        has_begun = context.cooldowns is self._cooldowns or context.is_streaming
        may_refuse = not (has_begun or context.is_background)
        if may_refuse and own.waiting >= MAX_WAITING_PER_CLIENT:
            raise Busy
        own.waiting += 1
        try:
            async with asyncio.timeout(self._wait_s if may_refuse else None):
                await own.acquire()
                try:
                    if left_s := self._cooldowns.left_s(context.client):
                        await asyncio.sleep(left_s)
                    await self._slots.acquire()
                except asyncio.CancelledError:
                    own.release()
                    raise
        except TimeoutError:
            raise Busy from None
        finally:
            own.waiting -= 1
