"""Lets requests that need the same thing share one task."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from typing import Any, Generic, TypeVar

import structlog

from service.errors import Busy, Refusal
from service.runtime.request_context import MAX_WAIT_S, run_in_background

T = TypeVar("T")

log = structlog.get_logger()


class SingleFlight(Generic[T]):
    """Runs at most one task for each key. A task continues even if its requests stop waiting."""

    def __init__(self) -> None:
        self._tasks: dict[Hashable, asyncio.Task[T]] = {}

    def start(self, key: Hashable, client: str, work: Callable[[], Coroutine[Any, Any, T]]) -> None:
        """Starts `work` as a background task, unless a task for `key` is already running.

        The fair queues schedule the task under the name `client`.
        """
        if key not in self._tasks:
            self._tasks[key] = asyncio.create_task(run_in_background(client, work()))
            self._tasks[key].add_done_callback(lambda _: self._forget(key))

    def is_running(self, key: Hashable) -> bool:
        return key in self._tasks

    async def result(self, key: Hashable) -> T:
        """Waits for the task's result, and raises `Busy` if that takes too long.

        Call this right after `start`, with no `await` between, because a finished task is
        forgotten.
        """
        task = self._tasks[key]
        if not (await asyncio.wait([task], timeout=MAX_WAIT_S))[0]:
            raise Busy
        return task.result()

    def _forget(self, key: Hashable) -> None:
        task = self._tasks.pop(key)
        # Log an unexpected error here, because there may be no request left to receive it.
        if not task.cancelled() and not isinstance(error := task.exception(), Refusal | None):
            log.error("task_failed", exc_info=error)
