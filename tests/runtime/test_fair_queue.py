import asyncio

import pytest

from service.errors import Code
from service.runtime import fair_queue
from service.runtime.fair_queue import FairQueue

pytestmark = pytest.mark.anyio


async def served(shared, clients):
    """The order in which these requests get a worker, and the codes of those that get none."""
    order = []

    async def work(client):
        async with shared.turn(client):
            order.append(client)
            await asyncio.sleep(0.02)

    outcomes = await asyncio.gather(*map(work, clients), return_exceptions=True)
    return "".join(order), [outcome.code for outcome in outcomes if outcome]


async def test_a_backlog_does_not_shut_other_clients_out():
    assert await served(FairQueue(2), "aaaaaabc") == ("aabacaaa", [])


@pytest.mark.parametrize(
    ("bound", "value", "order"),
    [("MAX_WAITING", 2, "aaa"), ("MAX_WAITING_PER_CLIENT", 1, "aab"), ("_WAIT_S", 0, "a")],
)
async def test_a_full_or_slow_queue_refuses_and_loses_no_worker(monkeypatch, bound, value, order):
    shared = FairQueue(1)
    with monkeypatch.context() as patch:
        patch.setattr(fair_queue, bound, value)
        assert await served(shared, "aaaab") == (order, [Code.UNAVAILABLE] * (5 - len(order)))
    assert await served(shared, "ab") == ("ab", [])
