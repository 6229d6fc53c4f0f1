"""Decides when a request may start, so that no client can keep the process from the others."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from typing import Any

from fastapi import Depends, Request
from starlette.types import ASGIApp, Receive, Scope, Send

from service.db.database import SLOW_READ_THREADS
from service.errors import Code, Refusal
from service.runtime.fair_queue import FairQueue
from service.web.client_address import address_of

_WAIT_S = 10
# A body or a query over this size takes a turn before it is parsed.
MAX_LIGHT_INPUT_BYTES = 2 * 1024


class HeavyWork:
    """Work that can take many times as long as a move. An address gets one turn of each at a time.

    The kinds are separate so that, for example, a batch never waits for a leaderboard.
    """

    def __init__(self) -> None:
        self.reads = FairQueue("The server", SLOW_READ_THREADS, 1, _WAIT_S)
        self.writes = FairQueue("The server", 4, 1, _WAIT_S)
        # Parsing and drawing.
        self.computing = FairQueue("The server", 2, 1, _WAIT_S)


def heavy_work(scope: Scope) -> HeavyWork:
    work: HeavyWork = scope["app"].state.services[HeavyWork]
    return work


def _turn_in(queue: str) -> Any:
    async def take_turn(request: Request) -> AsyncIterator[None]:
        async with getattr(heavy_work(request.scope), queue).turn(address_of(request.scope)):
            if await request.is_disconnected():
                raise Refusal(Code.UNAVAILABLE, "The client left while its request waited.")
            yield

    # With this scope the turn ends before the reply is sent, so a slow reader does not hold it.
    return Depends(take_turn, scope="function")


# For a route's `dependencies`. The route then starts only when its client's turn has come.
HEAVY_READ = _turn_in("reads")
HEAVY_COMPUTING = _turn_in("computing")


class PacingMiddleware:
    """Starts one request of each address in each turn of the event loop.

    A move needs several turns of the loop. If every turn ran a request from each of one client's
    many connections, even cheap requests would delay that move many times over.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        # Has an entry for each address that has started a request in this turn.
        self._waiting: dict[str, deque[asyncio.Event]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            address = address_of(scope)
            if address in self._waiting:
                start = asyncio.Event()
                self._waiting[address].append(start)
                await start.wait()
            else:
                self._waiting[address] = deque()
                asyncio.get_running_loop().call_soon(self._start_next, address)
        await self._app(scope, receive, send)

    def _start_next(self, address: str) -> None:
        if waiting := self._waiting[address]:
            waiting.popleft().set()
            asyncio.get_running_loop().call_soon(self._start_next, address)
        else:
            del self._waiting[address]
