"""One process's access to the database, put together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from sqlalchemy import Connection, select

from service.db.connections import open_engine, parse_url
from service.db.group_commit import Writer
from service.db.reader import Reader
from service.db.tables import games
from service.features.live.feed import Feed


@dataclass(frozen=True, slots=True)
class Store:
    reader: Reader
    writer: Writer
    feed: Feed


@asynccontextmanager
async def open_store(database_url: str) -> AsyncIterator[Store]:
    engine = open_engine(parse_url(database_url))
    reader = Reader(engine)
    feed = Feed(reader)
    writer = Writer(engine, feed.publish)
    try:
        yield Store(reader, writer, feed)
    finally:
        feed.close()
        await writer.close()
        await reader.close()
        engine.dispose()


def ping(connection: Connection) -> None:
    connection.execute(select(games.c.key).limit(1)).all()
