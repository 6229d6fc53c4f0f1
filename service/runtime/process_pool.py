"""Runs the solver in other processes, so that no move waits for it."""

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
from service.runtime.child_processes import ctrl_c_held_back, prepare_solver_worker, timed
from service.runtime.fair_queue import Turns

T = TypeVar("T")
Args = TypeVarTuple("Args")

# At least two, so that one hard position does not stop everyone's hints.
WORKERS = max(2, min(4, os.cpu_count() or 1))

log = structlog.get_logger()


class SolverPool:
    def __init__(self) -> None:
        self._executor: ProcessPoolExecutor | None = None
        self._turns = Turns(WORKERS)

    async def run(self, client: str, task: Callable[[*Args], T], *args: *Args) -> T:
        """`client` is the address that asks."""
        async with self._turns.take(client):
            # Tasks are pure, so one whose worker died can simply run again.
            for _ in range(2):
                executor = self._executor = self._executor or _start()
                try:
                    with ctrl_c_held_back():
                        future = executor.submit(timed, partial(task, *args))
                    outcome, seconds = await asyncio.wrap_future(future)
                except BrokenProcessPool:
                    self._discard(executor)
                    continue
                metrics.solver_seconds.labels(task.__name__).observe(seconds)
                if isinstance(outcome, Refusal):
                    raise outcome
                return outcome
            raise Refusal(Code.UNAVAILABLE, "The solver stopped. Try again shortly.")

    async def aclose(self) -> None:
        if self._executor is not None:
            await asyncio.to_thread(self._executor.shutdown)

    def _discard(self, broken: ProcessPoolExecutor) -> None:
        if self._executor is broken:
            log.warning("solver_worker_died")
            self._executor = None
            broken.shutdown(wait=False)


def _start() -> ProcessPoolExecutor:
    # Spawned, not forked: a fork would copy the server's sockets, locks and database handles.
    return ProcessPoolExecutor(WORKERS, multiprocessing.get_context("spawn"), prepare_solver_worker)
