"""A server process: its app, its tuning, and how it stops."""

import asyncio
import gc
import logging
import os
import signal
import threading
from collections.abc import Callable
from types import FrameType

from fastapi import FastAPI

from service.app import close_streams, create_app
from service.runtime.child_processes import when_parent_dies
from service.runtime.logs import configure_logging, flush_logs
from service.settings import load_settings
from service.web.connection_limit import raise_descriptor_limit

# With the supervisor's half second and a second for the log, the server ends within ten.
_STOP_DEADLINE_S = 8


def worker_app() -> FastAPI:
    """uvicorn calls this in its event loop, after it has set its own signal handlers."""
    configure_logging()
    logging.captureWarnings(True)
    raise_descriptor_limit()
    app = create_app(load_settings())
    loop = asyncio.get_running_loop()

    def stop() -> None:
        loop.call_soon_threadsafe(close_streams, app)
        # A thread may be stuck on a frozen database. All that was answered is on disk.
        deadline = threading.Timer(_STOP_DEADLINE_S, _exit_now)
        deadline.daemon = True
        deadline.start()

    _also_on(signal.SIGTERM, stop)
    _also_on(signal.SIGINT, stop)
    when_parent_dies(lambda: signal.raise_signal(signal.SIGTERM))
    _tune_garbage_collector()
    return app


def _exit_now() -> None:
    flush_logs()
    os._exit(1)


def _also_on(number: signal.Signals, react: Callable[[], None]) -> None:
    previous = signal.getsignal(number)

    def handle(received: int, frame: FrameType | None) -> None:
        react()
        if callable(previous):
            previous(received, frame)

    signal.signal(number, handle)


def _tune_garbage_collector() -> None:
    # What exists by now is never freed, so the collector does not need to scan it again.
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)
