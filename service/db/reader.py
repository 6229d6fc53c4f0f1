"""Runs queries on a few threads, so that none holds up the event loop or the writer."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from sqlalchemy import Connection, Engine, exc

from service.db.connections import DEADLINE_S, OUTAGES, READ_THREADS, log_outage, unavailable

T = TypeVar("T")
Args = TypeVarTuple("Args")


class Reader:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._threads = ThreadPoolExecutor(READ_THREADS, "reader")

    async def read(self, query: Callable[[Connection, *Args], T], *args: *Args) -> T:
        def run() -> T:
            with self._engine.connect() as connection:
                return query(connection, *args)

        try:
            async with asyncio.timeout(DEADLINE_S):
                try:
                    return await asyncio.wrap_future(self._threads.submit(run))
                except exc.DBAPIError as error:
                    if not error.connection_invalidated:
                        raise
                # The connection had died while idle, and the pool has dropped all of its age.
                return await asyncio.wrap_future(self._threads.submit(run))
        except (TimeoutError, *OUTAGES) as error:
            log_outage(error)
            raise unavailable() from None

    async def close(self) -> None:
        await asyncio.to_thread(self._threads.shutdown, cancel_futures=True)
