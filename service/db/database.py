"""One process's access to the database: a few threads that read, and one that writes."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar, TypeVarTuple

from sqlalchemy import Connection, event, exc, select

from service.db.connections import (
    DEADLINE_S,
    OUTAGES,
    READ_THREADS,
    log_outage,
    open_engine,
    parse_url,
    unavailable,
)
from service.db.group_commit import Writer
from service.db.interruption import Interrupter, allow_interrupts
from service.db.sqlite_files import SqliteFiles
from service.db.tables import games
from service.errors import Refusal, as_exception

T = TypeVar("T")
Args = TypeVarTuple("Args")

SLOW_READ_THREADS = 3
# How long slow reads wait for the WAL to be emptied. If that fails, the reader that pins it is
# another program, such as `backup`, and they do not wait again for a while.
_WAL_WAIT_S = 2
_WAL_RETRY_S = 10

_PING = select(games.c.key).limit(1)


class Database:
    def __init__(self, url: str) -> None:
        self.engine = open_engine(parse_url(url))
        allow_interrupts(self.engine)
        self._files = None
        if self.engine.dialect.name == "sqlite":
            self._files = files = SqliteFiles(self.engine.url.database or "")
            # A new connection would create an empty database, or pair the old one with a new WAL.
            event.listen(self.engine, "do_connect", lambda *_: files.verify())
        self.writer = Writer(self.engine, self._files)
        self._quick_readers = ThreadPoolExecutor(READ_THREADS - SLOW_READ_THREADS, "reader")
        self._slow_readers = ThreadPoolExecutor(SLOW_READ_THREADS, "slow-reader")
        self._next_wal_wait = 0.0

    async def read(self, query: Callable[[Connection, *Args], T], *args: *Args) -> T:
        """For a query that finds a few rows by their keys."""
        return await self._read(self._quick_readers, lambda connection: query(connection, *args))

    async def read_slowly(self, query: Callable[[Connection, *Args], T], *args: *Args) -> T:
        """For any other query. These have threads of their own, so `read` never waits for them."""
        await self._let_wal_be_emptied()
        return await self._read(self._slow_readers, lambda connection: query(connection, *args))

    async def write(self, job: Callable[[Connection], T]) -> T:
        """Runs `job` in a transaction, and returns once that is on disk. See `Writer.run`."""
        return await self.writer.run(job)

    async def check_health(self) -> None:
        if self.writer.is_stuck:
            raise unavailable("This process's writer is stuck.")
        await self.read(self._ping)

    async def aclose(self) -> None:
        await self.writer.close()
        for readers in (self._quick_readers, self._slow_readers):
            await asyncio.to_thread(readers.shutdown, cancel_futures=True)
        self.engine.dispose()
        if self._files:
            self._files.close()

    def _ping(self, connection: Connection) -> None:
        if self._files:
            self._files.verify()
        connection.execute(_PING).all()

    async def _read(self, threads: ThreadPoolExecutor, query: Callable[[Connection], T]) -> T:
        interrupter = Interrupter()

        def run() -> T:
            try:
                if self._files and self._files.are_lost:
                    self._files.verify()
                with interrupter.watching(), self.engine.connect() as connection:
                    return query(connection)
            except BaseException as error:
                raise as_exception(error)  # noqa: B904 (it sets the cause itself)

        loop = asyncio.get_running_loop()
        try:
            async with asyncio.timeout(DEADLINE_S):
                try:
                    return await loop.run_in_executor(threads, run)
                except exc.DBAPIError as error:
                    if not error.connection_invalidated:
                        raise
                # The connection had died while idle. The pool has dropped all that are as old.
                return await loop.run_in_executor(threads, run)
        except (TimeoutError, *OUTAGES) as error:
            if isinstance(error, TimeoutError):
                loop.run_in_executor(None, interrupter.interrupt)
            log_outage(error)
            raise unavailable() from None

    async def _let_wal_be_emptied(self) -> None:
        """SQLite empties its WAL only when nobody reads it, and slow reads may leave no gap."""
        started = time.monotonic()
        while self._files and self._files.wal_is_pinned and time.monotonic() > self._next_wal_wait:
            if time.monotonic() > started + _WAL_WAIT_S:
                self._next_wal_wait = time.monotonic() + _WAL_RETRY_S
            await asyncio.sleep(0.02)
            # The writer tries after each commit, and there may be no other write.
            with suppress(Refusal):
                await self.write(lambda _connection: None)
