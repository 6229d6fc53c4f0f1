"""Shares the event loop among clients."""

import asyncio
import sys
import time
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from weakref import WeakValueDictionary

from starlette.types import Scope

from service.runtime.fair_queues import FairSemaphore
from service.runtime.request_context import current_context

# Parsing a body or a query string that is longer than this counts as costly work.
MAX_CHEAP_INPUT_BYTES = 2 * 1024
_COSTLY_SLOTS = 2
_LONG_RUNNING_SLOTS = 16
# With two requests at once, one can be parsed or answered while the other waits for the disk.
_LONG_RUNNING_PER_CLIENT = 2
_UPLOAD_SLOTS = 16
# With two uploads at once, one can arrive while the other is processed.
_UPLOADS_PER_CLIENT = 2
_STARTS_PER_CLIENT = 1
_SWITCH_INTERVAL_S = 0.001
_PAUSE_S = 0.00001


class LoopScheduler:
    def __init__(self) -> None:
        self._costly = FairSemaphore(_COSTLY_SLOTS)
        self._long_running = FairSemaphore(_LONG_RUNNING_SLOTS, per_client=_LONG_RUNNING_PER_CLIENT)
        self._uploads = FairSemaphore(_UPLOAD_SLOTS, per_client=_UPLOADS_PER_CLIENT)
        # Each client has a semaphore for `pace`. It is freed once no request refers to it.
        self._starts: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        sys.setswitchinterval(_SWITCH_INTERVAL_S)

    async def pace(self) -> None:
        """Lets only one request of each client start in one iteration of the event loop.

        A request takes several iterations to finish. Without this limit, a client with many
        connections could make every iteration long, even with cheap requests. Another client's
        request would then be delayed in each of its iterations.
        """
        client = current_context().client
        starts = self._starts.setdefault(client, asyncio.Semaphore(_STARTS_PER_CLIENT))
        await starts.acquire()
        asyncio.get_running_loop().call_soon(starts.release)
        _let_threads_run()

    @asynccontextmanager
    async def costly_work(self) -> AsyncIterator[None]:
        """Waits for the client's turn in a fair queue, and then runs the block.

        Use this around work that costs far more than a move, such as parsing a large body.
        """
        async with self._costly.slot():
            _let_threads_run()
            yield

    def long_running_work(self) -> AbstractAsyncContextManager[None]:
        """Works like `costly_work`, but for a block that waits for the database several times.

        Such work has its own slots, because it holds a slot for much longer.
        """
        return self._long_running.slot()

    def upload(self) -> AbstractAsyncContextManager[None]:
        """Waits for the client's turn to have a file in memory, and then runs the block."""
        return self._uploads.slot(allows_others=True)


def loop_scheduler(scope: Scope) -> LoopScheduler:
    scheduler: LoopScheduler = scope["app"].state.loop_scheduler
    return scheduler


def _let_threads_run() -> None:
    """Blocks the event loop just long enough for a waiting thread to take the interpreter lock.

    A thread that waits for the interpreter lock (the GIL) forces a handover only after Python's
    switch interval, and that interval restarts whenever the lock is released. An event loop that is
    busy with cheap requests releases the lock at each system call and takes it right back. The
    interval then never ends, and the database's threads starve. A shorter interval does not cure
    this, because on a fast processor the system calls come sooner still.

    Moves need no such pause, because each move waits for a thread and so leaves the loop idle.
    """
    time.sleep(_PAUSE_S)
