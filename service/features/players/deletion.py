"""Deletes a player in steps, each so small that moves never wait long behind it."""

import random
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

import structlog
from sqlalchemy import Connection

from service.db.database import Database
from service.features.players import repository
from service.runtime import clock

# Deletes a small part of one feature's data of a player. Returns False, and locks nothing, once
# what is left can go with the player's row.
Eraser: TypeAlias = Callable[[Connection, str], bool]

log = structlog.get_logger()


def erase_some(erasers: Sequence[Eraser], player_id: str, connection: Connection) -> bool:
    """One step for a player who is marked as deleted. Returns whether it found work."""
    return any(erase(connection, player_id) for erase in erasers)


class PlayerDeleter:
    def __init__(self, database: Database, erasers: Sequence[Eraser]) -> None:
        self._database = database
        self._erasers = erasers
        # Those that a request to this process is deleting.
        self._in_hand: list[str] = []

    async def delete(self, player_id: str) -> bool:
        """Returns once the player is gone, or False at once if there is none."""

        def begin(connection: Connection) -> bool:
            if exists := bool(repository.lock(connection, [player_id])):
                repository.mark_deleted(connection, player_id, clock.now_ms())
            return exists

        self._in_hand.append(player_id)
        try:
            if exists := await self._database.write(begin):
                await self._finish(player_id)
            return exists
        finally:
            self._in_hand.remove(player_id)

    async def finish_interrupted(self) -> None:
        """A chore, for deletions whose request or process ended first."""
        marked = await self._database.read(repository.being_deleted)
        # In any order, so that one that keeps failing does not block the others.
        for player_id in random.sample(marked, len(marked)):
            if player_id not in self._in_hand:
                await self._finish(player_id)

    async def _finish(self, player_id: str) -> None:
        while await self._database.write_slowly(partial(erase_some, self._erasers, player_id)):
            pass
        if await self._database.write_slowly(partial(repository.remove, player_id=player_id)):
            log.info("player_deleted", player_id=player_id)
