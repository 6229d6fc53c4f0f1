import asyncio
import os
import signal
import time
from contextlib import aclosing

import pytest

from service.errors import Code, Refusal
from service.usecases import solver_pool
from service.usecases.solver_pool import WORKERS, SolverPool

pytestmark = pytest.mark.anyio


@pytest.fixture
async def pool():
    async with aclosing(SolverPool()) as opened:
        yield opened


async def test_a_dead_worker_is_replaced_unnoticed(pool):
    first = await pool.run(os.getpid)
    os.kill(first, signal.SIGKILL)
    assert await pool.run(os.getpid) not in (first, os.getpid())


async def test_a_task_that_kills_its_workers_gets_a_503(pool):
    with pytest.raises(Refusal) as refusal:
        await pool.run(os._exit, 1)
    assert refusal.value.code is Code.UNAVAILABLE
    assert await pool.run(abs, -1) == 1


@pytest.mark.parametrize(("bound", "value", "taken"), [("MAX_WAITING", 2, 2), ("_WAIT_S", 0.01, 0)])
async def test_a_full_or_slow_queue_gets_a_503(pool, monkeypatch, bound, value, taken):
    monkeypatch.setattr(solver_pool, "_WAIT_S", 60)
    monkeypatch.setattr(solver_pool, bound, value)
    tasks = [pool.run(time.sleep, 0.1) for _ in range(WORKERS + 5)]
    outcomes = await asyncio.gather(*tasks, return_exceptions=True)
    assert outcomes[: WORKERS + taken] == [None] * (WORKERS + taken)
    assert [outcome.code for outcome in outcomes[WORKERS + taken :]] == [Code.UNAVAILABLE] * (
        5 - taken
    )
