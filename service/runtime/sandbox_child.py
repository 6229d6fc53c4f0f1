"""Holds the part of the sandbox that runs in the child process. See `sandbox.py`.

Every sandboxed process imports this module, so keep its own imports few.
"""

import os
import resource
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress

MAX_MEMORY_BYTES = 512 * 1024 * 1024
MAX_PROCESSOR_S = 10


def run_confined(task: Callable[[bytes], bytes]) -> None:
    """Limits this process, calls `task` with the standard input, and writes out the result."""
    _lower_limit(resource.RLIMIT_CORE, 0)
    _lower_limit(resource.RLIMIT_AS, MAX_MEMORY_BYTES)
    # Unlike the server's own deadline, this limit still holds if the server is killed.
    _lower_limit(resource.RLIMIT_CPU, MAX_PROCESSOR_S + 1, soft=MAX_PROCESSOR_S)
    # Lower this process's priority, so that moves come first when all cores are busy.
    os.nice(5)
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as output:
        # Whatever a library prints must not become part of the result.
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, sys.stdout.fileno())
        os.dup2(nowhere, sys.stderr.fileno())
        try:
            output.write(task(sys.stdin.buffer.read()))
        except MemoryError:
            # Native code aborts when it runs out of memory, so both cases look the same.
            signal.raise_signal(signal.SIGABRT)
        except Exception as error:
            # The error's message is left out, because it may quote the input.
            report = [*traceback.format_tb(error.__traceback__), type(error).__name__]
            output.write("".join(report).encode())
            sys.exit(1)


def _lower_limit(kind: int, hard: int, soft: int | None = None) -> None:
    # This fails if the limit is already lower. macOS may also refuse a limit on memory.
    with suppress(ValueError):
        resource.setrlimit(kind, (hard if soft is None else soft, hard))
