"""Work that belongs to no single request."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Hashable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any, Generic, TypeAlias, TypeVar

import structlog

from service.errors import Refusal
from service.runtime.accounts import on_behalf_of
from service.runtime.fair_queue import WAIT_S, busy

T = TypeVar("T")

# Looks in the database for work that is due, and does it. Other nodes may do the same at any time.
Chore: TypeAlias = Callable[[], Coroutine[Any, Any, None]]

_CHORE_INTERVAL_S = 1.0

log = structlog.get_logger()


@asynccontextmanager
async def housekeeping(chores: Sequence[Chore]) -> AsyncIterator[None]:
    """Runs each chore about once a second, until the end of the block."""
    tasks = [asyncio.create_task(on_behalf_of("housekeeping", _repeat(each))) for each in chores]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def _repeat(chore: Chore) -> None:
    while True:
        await asyncio.sleep(_CHORE_INTERVAL_S)
        try:
            # The database logs its own outages, and the work is still due afterwards.
            with suppress(Refusal):
                await chore()
        except Exception:
            log.exception("chore_failed")


class SingleFlight(Generic[T]):
    """Requests that need the same thing share one task, which goes on even if they give up."""

    def __init__(self) -> None:
        self._tasks: dict[Hashable, asyncio.Task[T]] = {}

    def start(self, key: Hashable, client: str, work: Callable[[], Coroutine[Any, Any, T]]) -> None:
        """Unless it is running. In queues, the task counts as `client`."""
        if key not in self._tasks:
            self._tasks[key] = asyncio.create_task(on_behalf_of(client, work()))
            self._tasks[key].add_done_callback(lambda _: self._forget(key))

    async def result(self, key: Hashable) -> T:
        """Call it right after `start`."""
        task = self._tasks[key]
        if not (await asyncio.wait([task], timeout=WAIT_S))[0]:
            raise busy()
        return task.result()

    def _forget(self, key: Hashable) -> None:
        task = self._tasks.pop(key)
        # Nobody may be waiting for it.
        if not task.cancelled() and not isinstance(error := task.exception(), Refusal | None):
            log.error("task_failed", exc_info=error)
