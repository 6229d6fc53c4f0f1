"""Tracks which client the running code works for, and charges that client for the time it takes.

To *charge* a client is to add the cost of its work to its cooldown on a resource, such as the
writer. To *meter* work is to measure its processor time for that purpose. See `cooldowns.py`.
"""

import time
import types
from collections.abc import Awaitable, Callable, Generator
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, ParamSpec, TypeVar

from service.runtime.cooldowns import Activity, Cooldowns

T = TypeVar("T")
P = ParamSpec("P")

# A request that has waited this long behind other work gets a 503.
MAX_WAIT_S = 10


@dataclass(slots=True)
class RequestContext:
    """The scheduling state of one request, or of one background task."""

    # This is the client's address, or the name of the background task.
    client: str
    # This tells whether other clients are active. It is None for a background task, which always
    # gets cooldowns and may wait behind other work for any length of time.
    activity: Activity | None = None
    began_at: float = field(default_factory=time.monotonic)
    # This is the total time that the request has been charged for.
    charged_s: float = 0.0
    # This is true while the request holds a slot of a `FairSemaphore`.
    holds_slot: bool = False
    # This is true once a streamed reply has begun. It is then too late to answer with a 503.
    is_streaming: bool = False
    # These are the cooldowns of the resource that the request used last. The request's time on the
    # event loop is charged to them. While this is None, the request is not metered.
    cooldowns: Cooldowns | None = None
    # This is the processor time that the request has used on other threads and not yet paid for.
    thread_s: float = 0.0
    # This is the event loop's processor time when the request last resumed.
    resumed_at: float = 0.0

    @property
    def is_background(self) -> bool:
        return self.activity is None

    @property
    def is_alone(self) -> bool:
        """Returns whether this is a request of the only active client."""
        return self.activity is not None and self.activity.is_alone(self.client)

    def charge(self, cooldowns: Cooldowns, cost_s: float) -> None:
        """Charges the client for finished work, which starts or extends its cooldown.

        A request causes no cooldown if no other client is active.
        """
        self.charged_s += cost_s
        if not self.is_alone:
            cooldowns.add(self.client, cost_s)

    def start_metering(self, cooldowns: Cooldowns) -> None:
        """Charges all of the request's further time on the event loop to `cooldowns`.

        That includes the time for building the reply. Metering is not on from the start, because
        reading the processor clock would slow single moves by 4%.
        """
        if self.cooldowns is None:
            self.resumed_at = time.thread_time()
        self.cooldowns = cooldowns


_current: ContextVar[RequestContext] = ContextVar("request_context")


def current_context() -> RequestContext:
    return _current.get(None) or RequestContext("the server")


async def run_in_context(context: RequestContext, work: Awaitable[T]) -> T:
    _current.set(context)
    return await _await_metered(work.__await__(), context)


async def run_in_background(name: str, work: Awaitable[T]) -> T:
    """Runs work that belongs to no request. It is scheduled as a client called `name`."""
    return await run_in_context(RequestContext(name), work)


def metered(function: Callable[P, T]) -> Callable[P, T]:
    """Wraps a function that another thread will run, so that its processor time is measured.

    Use this inside `FairSemaphore.slot`, which charges the time when the slot is released.
    """
    context = current_context()

    def run(*args: P.args, **kwargs: P.kwargs) -> T:
        started = time.thread_time()
        try:
            return function(*args, **kwargs)
        finally:
            context.thread_s += time.thread_time() - started

    return run


@types.coroutine
def _await_metered(work: Generator[Any, Any, T], context: RequestContext) -> Generator[Any, Any, T]:
    """Works like `await work`, but charges for each stretch that runs between two suspensions.

    Timing the whole `await` would also count the other requests that run while `work` is suspended.
    """
    error = None
    while True:
        if context.cooldowns:
            context.resumed_at = time.thread_time()
        try:
            awaited = work.send(None) if error is None else work.throw(error)
        except StopIteration as end:
            result: T = end.value
            return result
        finally:
            if context.cooldowns:
                context.charge(context.cooldowns, time.thread_time() - context.resumed_at)
            error = None
        try:
            yield awaited
        except BaseException as thrown:
            error = thrown
