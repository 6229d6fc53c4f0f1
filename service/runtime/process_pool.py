"""Runs pure, CPU-heavy tasks in other processes, so that no move waits for them."""

import asyncio
import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from functools import partial
from typing import TypeVar, TypeVarTuple

import structlog

from service.errors import Code, Refusal
from service.runtime import metrics
from service.runtime.child_processes import ctrl_c_blocked, prepare_pool_worker, run_task
from service.runtime.fair_queue import FairQueue

T = TypeVar("T")
Args = TypeVarTuple("Args")

# At least two, so that one hard position does not stop everyone's hints.
WORKERS = max(2, min(4, os.cpu_count() or 1))
# The solver's work budget ends a task within a few seconds. This catches a bug or a frozen worker.
TASK_DEADLINE_S = 30.0

log = structlog.get_logger()


class ProcessPool:
    def __init__(self) -> None:
        self._executor: ProcessPoolExecutor | None = None
        self._queue = FairQueue(WORKERS)

    async def run(self, client: str, task: Callable[[*Args], T], *args: *Args) -> T:
        """`client` is the address that asks. The task's name is a label in the public metrics."""
        async with self._queue.turn(client):
            # Tasks are pure, so one whose worker died can simply run again.
            for _ in range(2):
                executor = self._executor = self._executor or _start()
                try:
                    with ctrl_c_blocked():
                        future = executor.submit(run_task, partial(task, *args))
                    async with asyncio.timeout(TASK_DEADLINE_S) as deadline:
                        outcome, seconds = await asyncio.wrap_future(future)
                except BrokenProcessPool:
                    self._discard(executor, "solver_worker_died")
                    continue
                except TimeoutError:
                    if not deadline.expired():
                        raise
                    self._discard(executor, "solver_task_timed_out")
                    break
                metrics.solver_seconds.labels(task.__name__).observe(seconds)
                if isinstance(outcome, Refusal):
                    raise outcome
                return outcome
            raise Refusal(Code.UNAVAILABLE, "The solver stopped. Try again shortly.")

    async def aclose(self) -> None:
        if self._executor is not None:
            await asyncio.to_thread(self._executor.shutdown)

    def _discard(self, executor: ProcessPoolExecutor, reason: str) -> None:
        if self._executor is executor:
            log.warning(reason)
            self._executor = None
            # A running task cannot be cancelled. Python 3.14 has `kill_workers()` for this.
            for worker in list(executor._processes.values()):
                worker.kill()
            executor.shutdown(wait=False)


def _start() -> ProcessPoolExecutor:
    # Spawned, not forked: a fork would copy the server's sockets, locks and database handles.
    return ProcessPoolExecutor(WORKERS, multiprocessing.get_context("spawn"), prepare_pool_worker)
