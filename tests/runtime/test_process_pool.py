import os
import signal
import sys
import time
from contextlib import aclosing

import pytest

from service.errors import Code, Refusal
from service.runtime import process_pool
from service.runtime.process_pool import ProcessPool
from tests.support.server import is_running, wait_for

pytestmark = [pytest.mark.anyio, pytest.mark.process]


@pytest.fixture
async def pool():
    async with aclosing(ProcessPool()) as opened:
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


@pytest.mark.parametrize(("task", "argument"), [(next, iter(())), (sys.exit, 1)])
async def test_whatever_a_task_raises_fails_only_that_task(pool, task, argument):
    for _ in range(process_pool.WORKERS + 1):
        with pytest.raises(RuntimeError, match="was raised"):
            await pool.run(task, argument)
    assert await pool.run(abs, -1) == 1


async def test_a_task_past_its_deadline_is_killed_and_frees_its_worker(pool, monkeypatch):
    worker = await pool.run(os.getpid)
    with monkeypatch.context() as patch:
        patch.setattr(process_pool, "TASK_DEADLINE_S", 0.2)
        for _ in range(process_pool.WORKERS + 1):
            with pytest.raises(Refusal) as refusal:
                await pool.run(time.sleep, 600)
            assert refusal.value.code is Code.UNAVAILABLE
    wait_for(lambda: not is_running(worker))
    assert await pool.run(abs, -1) == 1
