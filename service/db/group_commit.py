"""The process's one writer. Whatever is waiting shares a transaction, and so one fsync.

The queues belong to the event loop. A thread gets one batch at a time, and nothing is answered
before that batch is on disk.
"""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Sequence
from itertools import chain
from queue import SimpleQueue
from typing import Any, TypeVar

from sqlalchemy import Connection, Engine

from service.db.committer import Committer
from service.db.connections import DEADLINE_S, unavailable
from service.engine.state import Game
from service.features.games import updates as batch
from service.features.games.updates import Applied, Change, Job, Postponed, Rule, Write
from service.runtime import metrics

T = TypeVar("T")
W = TypeVar("W", bound=Write)

MAX_WAITING = 2_000
_CHANGES_PER_BATCH = 256
_JOBS_PER_BATCH = 32
_EXPIRY_CHECK_S = 0.25


class Writer:
    def __init__(self, engine: Engine, on_change: Callable[[Game], None]) -> None:
        self._loop = asyncio.get_running_loop()
        self._on_change = on_change
        self._changes: deque[Change] = deque()
        self._postponed: deque[Change] = deque()
        self._jobs: deque[Job] = deque()
        self._in_flight: list[Change] | list[Job] = []
        self._idle = asyncio.Event()
        self._idle.set()
        self._inbox: SimpleQueue[list[Any]] = SimpleQueue()
        self._thread = threading.Thread(
            target=self._work, args=(Committer(engine),), name="writer", daemon=True
        )
        self._thread.start()
        self._expiry = self._loop.call_later(_EXPIRY_CHECK_S, self._expire)

    def change(
        self, game_id: str, token_hash: str | None, rule: Rule, moves: int = 0
    ) -> asyncio.Future[Applied]:
        """Applies a rule to a game. `moves` is the most cell moves that the rule makes."""
        future, deadline = self._admit()
        self._changes.append(Change(future, deadline, game_id, token_hash, rule, moves))
        return future

    async def run(self, job: Callable[[Connection], T]) -> T:
        """Any other write. It may run twice, of which one run is committed."""
        future, deadline = self._admit()
        self._jobs.append(Job(future, deadline, job))
        result: T = await future
        return result

    async def close(self) -> None:
        await self._idle.wait()
        self._expiry.cancel()
        self._inbox.put([])
        await asyncio.to_thread(self._thread.join)

    def _waiting(self) -> int:
        return len(self._changes) + len(self._postponed) + len(self._jobs) + len(self._in_flight)

    def _admit(self) -> tuple[asyncio.Future[Any], float]:
        if self._waiting() >= MAX_WAITING:
            raise unavailable("Too many writes are waiting.")
        if self._idle.is_set():
            self._idle.clear()
            # Requests that are ready in this turn of the loop get to join the batch.
            self._loop.call_soon(self._dispatch)
        return self._loop.create_future(), self._loop.time() + DEADLINE_S

    def _dispatch(self) -> None:
        # Jobs lock rows in no fixed order and could deadlock with moves, so the two take turns.
        had_changes = self._in_flight and isinstance(self._in_flight[0], Change)
        if had_changes:
            self._in_flight = self._take_jobs() or self._take_changes()
        else:
            self._in_flight = self._take_changes() or self._take_jobs()
        metrics.writer_queue.set(self._waiting())
        if self._in_flight:
            metrics.writer_batch_size.observe(len(self._in_flight))
            self._inbox.put(self._in_flight)
        else:
            self._idle.set()

    def _take_changes(self) -> list[Change]:
        changes: list[Change] = []
        allowance = batch.HEAVY_WORK_PER_BATCH
        while allowance > 0 and (heavy := _take(self._postponed, 1)):
            allowance -= heavy[0].work
            changes += heavy
        return changes + _take(self._changes, _CHANGES_PER_BATCH)

    def _take_jobs(self) -> list[Job]:
        return _take(self._jobs, _JOBS_PER_BATCH)

    def _work(self, committer: Committer) -> None:
        while writes := self._inbox.get():
            run = batch.apply_changes if isinstance(writes[0], Change) else batch.run_jobs
            self._loop.call_soon_threadsafe(self._answer, committer.commit(run, writes))
        committer.close()

    def _answer(self, outcomes: Sequence[object]) -> None:
        write: Write
        for write, outcome in zip(self._in_flight, outcomes, strict=True):
            if isinstance(outcome, Applied) and outcome.after is not outcome.before:
                self._on_change(outcome.after)
            if write.future.done():
                continue
            if isinstance(outcome, Exception):
                write.future.set_exception(outcome)
            elif isinstance(outcome, Postponed) and isinstance(write, Change):
                self._postponed.append(write)
            else:
                write.future.set_result(outcome)
        self._dispatch()

    def _expire(self) -> None:
        """Answers the writes that a stuck database has kept too long."""
        now = self._loop.time()
        for write in chain(self._in_flight, self._postponed, self._changes, self._jobs):
            if write.deadline < now and not write.future.done():
                write.future.set_exception(
                    unavailable("The write took too long, and may still apply.")
                )
        metrics.writer_queue.set(self._waiting())
        self._expiry = self._loop.call_later(_EXPIRY_CHECK_S, self._expire)


def _take(queue: deque[W], most: int) -> list[W]:
    """The oldest writes that somebody still waits for."""
    taken: list[W] = []
    while queue and len(taken) < most:
        write = queue.popleft()
        if not write.future.done():
            taken.append(write)
    return taken
