"""Runs code that bad input can crash in a short-lived process of its own.

The process has limits on time, memory and output, and its environment holds none of the server's
settings. This contains a crash or a runaway. It is no barrier against code that is hostile itself.
"""

import asyncio
import os
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import structlog

from service.errors import Busy
from service.runtime.fair_queues import FairSemaphore
from service.runtime.request_context import current_context

PROCESSES = 2
# The limit on processor time ends a process sooner, unless the machine is overloaded.
DEADLINE_S = 20.0
MAX_OUTPUT_BYTES = 8 * 1024 * 1024
# Some installations of Python cannot start without these variables.
_KEPT_VARIABLES = ("LD_LIBRARY_PATH", "PYTHONHOME")
# A process gets these signals from outside, so they say nothing about its input.
_STOP_SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)

log = structlog.get_logger()


class SandboxCrash(Exception):
    """The input crashed the process, or took it past a limit."""


class Sandbox:
    def __init__(self) -> None:
        self._slots = FairSemaphore(PROCESSES)
        self._threads = ThreadPoolExecutor(PROCESSES, "sandbox")
        self._running: set[subprocess.Popen[bytes]] = set()
        # The child finds its modules where the server does, so it can skip Python's `site` module.
        search_path = os.pathsep.join(str(Path(folder).absolute()) for folder in sys.path)
        kept = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
        self._environment = kept | {"PYTHONPATH": search_path}

    async def run(self, module: str, *arguments: str, stdin: bytes) -> bytes:
        """Runs a module as a program once a slot is free, and returns the program's output.

        The module must do its work through `sandbox_child.run_confined`.
        """
        async with self._slots.slot():
            started = time.monotonic()
            process = self._start(module, arguments)
            self._running.add(process)
            try:
                exchange = asyncio.wrap_future(self._threads.submit(_exchange, process, stdin))
                async with asyncio.timeout(DEADLINE_S):
                    # The thread must run even if the request is cancelled, to reap the process.
                    output = await asyncio.shield(exchange)
            except TimeoutError:
                log.warning("sandbox_timed_out")
                raise Busy from None
            finally:
                process.kill()
                self._running.remove(process)
                # The process competes with the server for cores, so its client gets a cooldown.
                current_context().thread_s += time.monotonic() - started
        return _checked(output, process.returncode)

    async def aclose(self) -> None:
        for process in self._running:
            process.kill()
        await asyncio.to_thread(self._threads.shutdown)

    def _start(self, module: str, arguments: tuple[str, ...]) -> subprocess.Popen[bytes]:
        # The working directory is removed as soon as the process has started. The process can then
        # create no file in it, so nothing is left behind even if the server is killed.
        with tempfile.TemporaryDirectory(prefix="minesweeper-") as folder:
            # uvloop's subprocesses would fork the whole server, which blocks the event loop.
            return subprocess.Popen(
                [sys.executable, "-S", "-P", "-B", "-m", module, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                cwd=folder,
                env=self._environment,
                # Ctrl-C must not reach the process, because the server lets requests finish.
                process_group=0,
            )


def _exchange(process: subprocess.Popen[bytes], stdin: bytes) -> bytes:
    """Sends the input, reads the output, and waits for the process to end."""
    assert process.stdin
    assert process.stdout
    with process:
        with suppress(BrokenPipeError), process.stdin:
            process.stdin.write(stdin)
        output: bytes = process.stdout.read(MAX_OUTPUT_BYTES + 1)
        if len(output) > MAX_OUTPUT_BYTES:
            process.kill()
    return output


def _checked(output: bytes, status: int) -> bytes:
    if len(output) > MAX_OUTPUT_BYTES:
        raise SandboxCrash
    if -status in _STOP_SIGNALS:
        log.warning("sandbox_killed", signal=-status)
        raise Busy
    if status < 0:
        raise SandboxCrash
    if status > 0:
        raise RuntimeError(f"A sandboxed process failed: {output[-2000:].decode(errors='replace')}")
    return output
