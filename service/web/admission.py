"""Decides when a request may start, so that no client can keep the process from the others."""

import sys
import time
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from starlette.types import ASGIApp, Receive, Scope, Send

from service.errors import Refusal
from service.runtime.fair_queue import FairQueue
from service.web.problems import problem_response

# A body or a query over this size takes a turn before it is parsed.
MAX_LIGHT_INPUT_BYTES = 2 * 1024
_STARTS_PER_CLIENT = 1
_SWITCH_INTERVAL_S = 0.001
_PAUSE_S = 0.00001


def _let_threads_run() -> None:
    """Blocks the event loop just long enough for a waiting thread to wake and take over.

    A thread that waits for the interpreter lock asks for it after the switch interval, and starts
    that wait again whenever the lock is let go. A loop that answers cheap requests lets go at each
    system call and takes the lock right back, so the database's threads would never get to ask.
    A shorter interval does not cure that: on a fast processor, the calls come sooner still.
    Moves need no pause: each waits for a thread, which leaves the loop idle.
    """
    time.sleep(_PAUSE_S)


class HeavyComputing(FairQueue):
    """For parsing and drawing that can take many times as long as a move."""

    @asynccontextmanager
    async def turn(self, *, is_patient: bool = False) -> AsyncIterator[None]:
        async with super().turn(is_patient=is_patient):
            _let_threads_run()
            yield


def computing_turn(scope: Scope) -> AbstractAsyncContextManager[None]:
    queue: HeavyComputing = scope["app"].state.services[HeavyComputing]
    return queue.turn()


class PacingMiddleware:
    """Starts only one request of each client in a round of the event loop.

    A request needs several rounds. If each ran a request from all of one client's many connections,
    even cheap ones would delay other clients many times over.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._starts = FairQueue(1, per_client=_STARTS_PER_CLIENT)
        sys.setswitchinterval(_SWITCH_INTERVAL_S)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        try:
            async with self._starts.turn():
                _let_threads_run()
        except Refusal as refusal:
            scope.setdefault("reply", problem_response(refusal, scope))
        # An outer layer may have the reply ready. A flood of errors or preflights needs pacing too.
        await scope.get("reply", self._app)(scope, receive, send)
