"""Shares a few slots among clients, so that one client's backlog cannot block the others."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from service.errors import Code, Refusal
from service.runtime.accounts import Account, current_account
from service.wording import Message

WAIT_S = 10
MAX_WAITING_PER_CLIENT = 1_000
# After a turn, its client rests for twice the time that its own work took. So one client's heavy
# work takes about a third of the process. Cheap turns are free.
_REST_FACTOR = 2
_FREE_S = 0.0015
_MAX_REST_S = 1.0


class _Lane(asyncio.Semaphore):
    waiting = 0


class FairQueue:
    """A request waits in its client's lane, and only then for a slot.

    So the line for the slots holds just a few requests of each client, and clients take turns.
    """

    def __init__(self, slots: int, *, per_client: int = 1, wait_s: float | None = None) -> None:
        self._slots = asyncio.Semaphore(slots)
        self._per_client = per_client
        self._wait_s = wait_s or WAIT_S
        # A lane lasts while a request or a rest refers to it.
        self._lanes: WeakValueDictionary[str, _Lane] = WeakValueDictionary()

    @asynccontextmanager
    async def turn(self, *, is_patient: bool = False) -> AsyncIterator[None]:
        """A patient request waits however long it takes, and is never refused."""
        account = current_account()
        if account.has_turn:
            # Waiting in a second queue would keep the first one's slot from other clients.
            yield
            return
        lane = self._lanes.setdefault(account.client, _Lane(self._per_client))
        await self._acquire(lane, is_patient)
        account.start_meter()
        account.has_turn, spent_before = True, account.spent_s
        try:
            yield
        finally:
            account.has_turn = False
            self._slots.release()
            # Not at once: the caller goes on to build its reply, and that counts too.
            asyncio.get_running_loop().call_soon(self._rest, lane, account, spent_before)

    async def _acquire(self, lane: _Lane, is_patient: bool) -> None:
        if lane.waiting >= MAX_WAITING_PER_CLIENT and not is_patient:
            raise busy()
        lane.waiting += 1
        try:
            async with asyncio.timeout(None if is_patient else self._wait_s):
                await lane.acquire()
                try:
                    await self._slots.acquire()
                except asyncio.CancelledError:
                    lane.release()
                    raise
        except TimeoutError:
            raise busy() from None
        finally:
            lane.waiting -= 1

    def _rest(self, lane: _Lane, account: Account, spent_before: float) -> None:
        # A wide lane's places rest at the same time, so each rests longer.
        rest_s = _REST_FACTOR * (self._per_client * (account.spent_s - spent_before) - _FREE_S)
        if rest_s > 0:
            asyncio.get_running_loop().call_later(min(rest_s, _MAX_REST_S), lane.release)
        else:
            lane.release()


class Busy(Refusal):
    """A 503 for work that is certain to have changed nothing. The database's is not certain."""


def busy() -> Busy:
    return Busy(Code.UNAVAILABLE, Message("The server is busy. Try again shortly."))
