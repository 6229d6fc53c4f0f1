"""These tests run a misbehaving program in the sandbox."""

import asyncio
import os
import signal
from contextlib import aclosing

import pytest

from service.errors import Busy
from service.runtime import sandbox
from service.runtime.sandbox import MAX_OUTPUT_BYTES, Sandbox, SandboxCrash
from tests.support.clients import as_client
from tests.support.server import wait_for

pytestmark = pytest.mark.process

PROGRAM = "tests.runtime.sandboxed"


def run(behaviour, stdin=b""):
    async def main():
        async with aclosing(Sandbox()) as box:
            return await box.run(PROGRAM, behaviour, stdin=stdin)

    return asyncio.run(main())


def test_the_output_is_only_the_result_and_has_a_limit():
    largest = bytes(MAX_OUTPUT_BYTES)
    assert run("echo", largest) == largest
    with pytest.raises(SandboxCrash):
        run("echo", largest * 2)


def test_the_process_gets_no_setting_and_can_leave_no_file(monkeypatch):
    monkeypatch.setenv("MINESWEEPER_ADMIN_KEY", "secret")
    names = set(run("environment").decode().split())
    assert not names & {"MINESWEEPER_ADMIN_KEY", "PATH", "HOME"}
    assert run("write") == b"not written"


@pytest.mark.parametrize(
    "behaviour", ["abort", "allocate", pytest.param("spin", marks=pytest.mark.full_only)]
)
def test_a_crash_or_a_limit_is_blamed_on_the_input(behaviour):
    with pytest.raises(SandboxCrash):
        run(behaviour)


def test_a_bug_is_reported_without_the_input():
    with pytest.raises(RuntimeError, match=r"(?s)sandboxed\.py.*ValueError$") as raised:
        run("raise", b"private")
    assert "private" not in str(raised.value)


def test_a_process_that_misses_the_deadline_gives_a_503(monkeypatch, tmp_path):
    monkeypatch.setattr(sandbox, "DEADLINE_S", 0.1)
    with pytest.raises(Busy):
        run("hang", bytes(tmp_path / "pid"))


def hang(box, path, client):
    return as_client(client, box.run(PROGRAM, "hang", stdin=bytes(path)))


async def pid_in(path):
    return int(await asyncio.to_thread(wait_for, lambda: path.exists() and path.read_text()))


@pytest.mark.parametrize("ending", ["cancel", "close", "kill"])
def test_a_process_is_killed_and_reaped_however_its_run_ends(tmp_path, ending):
    async def main():
        async with aclosing(Sandbox()) as box:
            task = hang(box, tmp_path / "pid", "client")
            pid = await pid_in(tmp_path / "pid")
            if ending == "cancel":
                task.cancel()
            elif ending == "close":
                await box.aclose()
            else:
                os.kill(pid, signal.SIGKILL)
            with pytest.raises(asyncio.CancelledError if ending == "cancel" else Busy):
                await task
        return pid

    with pytest.raises(ProcessLookupError):
        os.kill(asyncio.run(main()), 0)


def test_one_clients_backlog_leaves_a_process_for_another_client(tmp_path):
    async def main():
        async with aclosing(Sandbox()) as box:
            tasks = [hang(box, tmp_path / name, name[0]) for name in ("a1", "a2", "b1", "c1")]
            await pid_in(tmp_path / "a1")
            await pid_in(tmp_path / "b1")
            assert len(box._running) == sandbox.PROCESSES
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    asyncio.run(main())
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a1", "b1"]
