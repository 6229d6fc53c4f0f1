import asyncio
import threading
from types import SimpleNamespace

import pytest

from service.errors import Code
from service.runtime import accounts, fair_queue
from service.runtime.accounts import charged, current_account, on_behalf_of
from service.runtime.fair_queue import FairQueue

pytestmark = pytest.mark.anyio


@pytest.fixture(autouse=True)
def cpu(monkeypatch):
    """Each thread's processor time, which only the test advances."""

    class Used(threading.local):
        seconds = 0.0

    used = Used()
    monkeypatch.setattr(accounts, "time", SimpleNamespace(thread_time=lambda: used.seconds))
    monkeypatch.setattr(fair_queue, "_MAX_REST_S", 600)
    return used


def start(client, work):
    return asyncio.ensure_future(on_behalf_of(client, work))


async def served(shared, clients):
    """The order in which these requests get a worker, and the codes of those that get none."""
    order = []

    async def work():
        async with shared.turn():
            order.append(current_account().client)
            await asyncio.sleep(0.02)

    requests = [start(client, work()) for client in clients]
    outcomes = await asyncio.gather(*requests, return_exceptions=True)
    return "".join(order), [outcome.code for outcome in outcomes if outcome]


async def test_a_backlog_does_not_shut_other_clients_out():
    assert await served(FairQueue(2, per_client=2), "aaaaaabc") == ("aabcaaaa", [])


async def test_a_client_gets_no_more_than_its_share_of_free_slots():
    assert await served(FairQueue(3), "aaabc") == ("abcaa", [])


async def test_a_full_lane_refuses_only_its_own_client(monkeypatch):
    monkeypatch.setattr(fair_queue, "MAX_WAITING_PER_CLIENT", 1)
    shared = FairQueue(1)
    assert await served(shared, "aaaab") == ("aba", [Code.UNAVAILABLE] * 2)
    assert await served(shared, "ab") == ("ab", [])


async def test_a_slow_queue_refuses_and_loses_no_worker():
    shared = FairQueue(1, wait_s=1e-6)
    assert await served(shared, "aaaab") == ("a", [Code.UNAVAILABLE] * 4)
    assert await served(shared, "b") == ("b", [])


@pytest.mark.parametrize("rounds", range(1, 6))
async def test_requests_that_are_cancelled_at_any_moment_free_their_places(rounds):
    shared = FairQueue(1, wait_s=5)

    async def work():
        async with shared.turn():
            await asyncio.sleep(0)

    requests = [start(client, work()) for client in "aaabbb"]
    for _ in range(rounds):
        await asyncio.sleep(0)
    for request in requests:
        request.cancel()
    await asyncio.wait(requests)
    assert await served(shared, "ab") == ("ab", [])


async def test_a_request_with_a_turn_waits_in_no_second_queue():
    first, second = FairQueue(1), FairQueue(0, wait_s=1e-6)

    async def work():
        async with first.turn(), second.turn():
            return "done"

    assert await start("a", work()) == "done"


@pytest.mark.parametrize("where", ["in the turn", "on a thread", "right after the turn"])
async def test_a_client_rests_after_its_own_heavy_work_and_others_do_not(cpu, where):
    shared = FairQueue(1, wait_s=0.1)

    def spend(place):
        cpu.seconds += 60 * (place == where)

    async def work():
        async with shared.turn():
            spend("in the turn")
            await asyncio.to_thread(charged(spend), "on a thread")
        spend("right after the turn")

    await start("a", work())
    assert await served(shared, "ab") == ("b", [Code.UNAVAILABLE])


async def test_nobody_rests_for_the_work_of_others(cpu):
    shared = FairQueue(1, wait_s=5)

    async def others():
        cpu.seconds += 60

    async def work():
        async with shared.turn():
            await start("b", others())

    await start("a", work())
    assert await served(shared, "a") == ("a", [])


async def test_a_patient_turn_outwaits_the_limit():
    queue = FairQueue(1, wait_s=0.001)

    async def take(is_patient):
        async with queue.turn(is_patient=is_patient):
            await asyncio.sleep(0.05)

    outcomes = await asyncio.gather(take(False), take(True), take(False), return_exceptions=True)
    assert [outcome is None for outcome in outcomes] == [True, True, False]
