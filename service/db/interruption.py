"""Stops, from another thread, a query that nobody waits for any more."""

import socket
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from sqlalchemy import Engine, event

_current = threading.local()


class Interrupter:
    """Knows the driver's connection that one piece of work is using."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._connection: Any = None

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Follows the connections that this thread takes from an engine of `allow_interrupts`."""
        _current.interrupter = self
        try:
            yield
        finally:
            _current.interrupter = None

    def interrupt(self) -> None:
        """It may block for a second, so it is not for the event loop."""
        # The lock keeps the connection from going back to the pool, and to other work, meanwhile.
        with self._lock:
            if isinstance(self._connection, sqlite3.Connection):
                with suppress(sqlite3.Error):
                    self._connection.interrupt()
            elif self._connection is not None:
                _interrupt_postgresql(self._connection)

    def follow(self, connection: Any) -> None:
        with self._lock:
            self._connection = connection


def allow_interrupts(engine: Engine) -> None:
    def follow(connection: Any) -> None:
        if interrupter := getattr(_current, "interrupter", None):
            interrupter.follow(connection)

    # First of the listeners, since the others run statements, and those can hang too.
    event.listen(engine, "connect", lambda connection, _record: follow(connection), insert=True)
    event.listen(engine, "checkout", lambda connection, _record, _proxy: follow(connection))
    event.listen(engine, "checkin", lambda _connection, _record: follow(None))
    event.listen(engine, "close", lambda _connection, _record: follow(None))


def _interrupt_postgresql(connection: Any) -> None:
    # The server may be gone or frozen, so both steps may fail.
    with suppress(Exception):
        connection.cancel_safe(timeout=1)
    # A frozen server ignores the cancellation. Breaking the socket frees our thread all the same.
    with suppress(Exception):
        borrowed = socket.socket(fileno=connection.fileno())
        try:
            borrowed.shutdown(socket.SHUT_RDWR)
        finally:
            borrowed.detach()
