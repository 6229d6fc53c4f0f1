"""Decides when a request may start, so that no client can keep the process from the others."""

import asyncio
from collections import defaultdict, deque
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from typing import Any

from fastapi import Depends, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from service.db.database import SLOW_READ_THREADS
from service.errors import Code, Refusal
from service.runtime.fair_queue import FairQueue
from service.web.client_address import address_of

_WAIT_S = 10
_ACTIVE_PER_ADDRESS = 2
# A request that takes longer is waiting for something, and no longer holds up those behind it.
_MAX_ACTIVE_S = 0.02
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


@dataclass(slots=True)
class _Lane:
    """The requests of one address."""

    active: int = 0
    waiting: deque[asyncio.Event] = field(default_factory=deque)


class PacingMiddleware:
    """Works on only a few requests of each address at a time.

    A request needs several turns of the event loop, and often a thread. If each turn ran a request
    from all of one client's many connections, even cheap ones would delay others many times over.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._lanes: defaultdict[str, _Lane] = defaultdict(_Lane)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        address = address_of(scope)
        lane = self._lanes[address]
        if lane.active < _ACTIVE_PER_ADDRESS:
            lane.active += 1
        else:
            start = asyncio.Event()
            lane.waiting.append(start)
            await start.wait()
        loop, is_active = asyncio.get_running_loop(), True

        def make_room() -> None:
            nonlocal is_active
            if is_active:
                is_active = False
                timer.cancel()
                # In the next turn of the loop, so that requests which never wait are paced too.
                loop.call_soon(self._start_next, address)

        async def send_and_make_room(message: Message) -> None:
            make_room()
            await send(message)

        timer = loop.call_later(_MAX_ACTIVE_S, make_room)
        await self._app(scope, receive, send_and_make_room)

    def _start_next(self, address: str) -> None:
        lane = self._lanes[address]
        if lane.waiting:
            lane.waiting.popleft().set()
            return
        lane.active -= 1
        if not lane.active:
            del self._lanes[address]
