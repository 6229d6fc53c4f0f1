import asyncio
from types import SimpleNamespace

import pytest

from service.errors import Code
from service.runtime import fair_queue
from service.runtime.fair_queue import FairQueue

pytestmark = pytest.mark.anyio


@pytest.fixture(autouse=True)
def cpu(monkeypatch):
    """The processor time, which only the test advances."""
    used = SimpleNamespace(seconds=0.0)
    monkeypatch.setattr(fair_queue, "time", SimpleNamespace(process_time=lambda: used.seconds))
    return used


async def served(shared, clients):
    """The order in which these requests get a worker, and the codes of those that get none."""
    order = []

    async def work(client):
        async with shared.turn(client):
            order.append(client)
            await asyncio.sleep(0.02)

    outcomes = await asyncio.gather(*map(work, clients), return_exceptions=True)
    await asyncio.sleep(0)
    return "".join(order), [outcome.code for outcome in outcomes if outcome]


async def test_a_backlog_does_not_shut_other_clients_out():
    assert await served(FairQueue("It", 2, 2, 30), "aaaaaabc") == ("aabacaaa", [])


@pytest.mark.parametrize(
    ("bound", "value", "order"),
    [("MAX_WAITING", 2, "aaa"), ("MAX_WAITING_PER_CLIENT", 1, "aab")],
)
async def test_a_full_queue_refuses_and_loses_no_worker(monkeypatch, bound, value, order):
    shared = FairQueue("It", 1, 1, 30)
    with monkeypatch.context() as patch:
        patch.setattr(fair_queue, bound, value)
        assert await served(shared, "aaaab") == (order, [Code.UNAVAILABLE] * (5 - len(order)))
    assert await served(shared, "ab") == ("ab", [])


async def test_a_slow_queue_refuses_and_loses_no_worker():
    shared = FairQueue("It", 1, 1, 0)
    assert await served(shared, "aaaab") == ("a", [Code.UNAVAILABLE] * 4)
    assert await served(shared, "b") == ("b", [])


async def test_a_client_gets_no_more_than_its_share_of_free_slots():
    assert await served(FairQueue("It", 3, 1, 30), "aaabc") == ("abcaa", [])


async def test_a_client_rests_after_heavy_work_and_others_do_not(cpu, monkeypatch):
    monkeypatch.setattr(fair_queue, "_MAX_REST_S", 600)
    shared = FairQueue("It", 1, 1, 0.1)
    async with shared.turn("a"):
        pass
    # As when the reply is built, right after the turn.
    cpu.seconds += 60
    assert await served(shared, "ab") == ("b", [Code.UNAVAILABLE])
