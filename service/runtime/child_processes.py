"""Keeps child processes from outliving the server. Solver workers load this, so it stays light."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from service.errors import Refusal

T = TypeVar("T")


def when_parent_dies(react: Callable[[], object]) -> None:
    """Works after `kill -9` too: it waits for the kernel to close a pipe of the parent's."""
    parent = multiprocessing.parent_process()
    if parent is None:
        return

    def watch() -> None:
        parent.join()
        react()

    threading.Thread(target=watch, name="parent-watch", daemon=True).start()


@contextmanager
def ctrl_c_held_back() -> Iterator[None]:
    """A process started meanwhile is deaf to Ctrl-C even before it can choose to ignore it."""
    if sys.platform == "win32":
        yield
        return
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


def prepare_solver_worker() -> None:
    when_parent_dies(lambda: os._exit(1))
    # Ctrl-C reaches the whole process group, and the server decides when its workers stop.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        # When cores are short, moves come first.
        os.nice(5)


def timed(task: Callable[[], T]) -> tuple[T | Refusal, float]:
    """The task's result or refusal, and the seconds that it took."""
    started = time.perf_counter()
    try:
        outcome: T | Refusal = task()
    except Refusal as refusal:
        outcome = refusal
    return outcome, time.perf_counter() - started
