import os
import signal
from contextlib import aclosing

import pytest

from service.errors import Code, Refusal
from service.runtime.process_pool import SolverPool

pytestmark = pytest.mark.anyio


@pytest.fixture
async def pool():
    async with aclosing(SolverPool()) as opened:
        yield opened


async def test_a_dead_worker_is_replaced_unnoticed(pool):
    first = await pool.run("client", os.getpid)
    os.kill(first, signal.SIGKILL)
    assert await pool.run("client", os.getpid) not in (first, os.getpid())


async def test_a_task_that_kills_its_workers_gets_a_503(pool):
    with pytest.raises(Refusal) as refusal:
        await pool.run("client", os._exit, 1)
    assert refusal.value.code is Code.UNAVAILABLE
    assert await pool.run("client", abs, -1) == 1
