"""One process's access to the database: a few threads that read, and one that writes."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from sqlalchemy import Connection, exc, select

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
from service.db.tables import games
from service.errors import as_exception

T = TypeVar("T")
Args = TypeVarTuple("Args")


class Database:
    def __init__(self, url: str) -> None:
        self.engine = open_engine(parse_url(url))
        self.writer = Writer(self.engine)
        self._readers = ThreadPoolExecutor(READ_THREADS, "reader")

    async def read(self, query: Callable[[Connection, *Args], T], *args: *Args) -> T:
        def run() -> T:
            try:
                with self.engine.connect() as connection:
                    return query(connection, *args)
            except BaseException as error:
                raise as_exception(error)  # noqa: B904 (it sets the cause itself)

        try:
            async with asyncio.timeout(DEADLINE_S):
                try:
                    return await asyncio.wrap_future(self._readers.submit(run))
                except exc.DBAPIError as error:
                    if not error.connection_invalidated:
                        raise
                # The connection had died while idle. The pool has dropped all that are as old.
                return await asyncio.wrap_future(self._readers.submit(run))
        except (TimeoutError, *OUTAGES) as error:
            log_outage(error)
            raise unavailable() from None

    async def write(self, job: Callable[[Connection], T]) -> T:
        """Runs `job` in a transaction, and returns once that is on disk. See `Writer.run`."""
        return await self.writer.run(job)

    async def check_health(self) -> None:
        await self.read(lambda connection: connection.execute(select(games.c.key).limit(1)).all())

    async def aclose(self) -> None:
        await self.writer.close()
        await asyncio.to_thread(self._readers.shutdown, cancel_futures=True)
        self.engine.dispose()
