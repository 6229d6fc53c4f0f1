"""Runs a write that may be long as many short transactions, with others' moves in between."""

from collections.abc import Callable
from functools import partial

from sqlalchemy import Connection

from service.db.database import Database
from service.runtime.fair_queue import FairQueue


async def write_in_steps(
    database: Database,
    turns: FairQueue,
    client: str,
    step: Callable[[Connection, int | None], int | None],
) -> None:
    """`step` is given what it returned last, or None at first. It returns None when it is done."""

    def run(position: int | None, connection: Connection) -> int | None:
        return step(connection, position)

    position = None
    while True:
        async with turns.turn(client):
            position = await database.write(partial(run, position))
        if position is None:
            return
