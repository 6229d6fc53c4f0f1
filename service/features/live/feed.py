"""Tells watchers when a game changes.

This process's writer hands over its changes at once. One poller finds those of other processes.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import structlog

from service.db.reader import Reader
from service.engine.state import Game
from service.errors import Refusal
from service.features.games import repository as games

_POLL_S = 0.2

log = structlog.get_logger()


class Watch:
    """Holds only the latest state of a game, so a slow reader costs no memory."""

    def __init__(self, game: Game) -> None:
        self.game = game
        # The game was deleted, or the server is stopping.
        self.ended = False
        self.woken = asyncio.Event()

    def end(self) -> None:
        self.ended = True
        self.woken.set()


class Feed:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._watches: dict[str, set[Watch]] = {}
        self._poller = asyncio.create_task(self._poll_for_ever())

    @contextmanager
    def watch(self, game: Game) -> Iterator[Watch]:
        watch = Watch(game)
        if self._poller.cancelling():
            watch.end()
        watches = self._watches.setdefault(game.id, set())
        watches.add(watch)
        try:
            yield watch
        finally:
            watches.remove(watch)
            if not watches:
                del self._watches[game.id]

    def publish(self, game: Game) -> None:
        for watch in self._watches.get(game.id, ()):
            if game.version > watch.game.version:
                watch.game = game
                watch.woken.set()

    def close(self) -> None:
        self._poller.cancel()
        for watches in self._watches.values():
            for watch in watches:
                watch.end()

    async def _poll_for_ever(self) -> None:
        while True:
            await asyncio.sleep(_POLL_S)
            try:
                # Streams stay open through an outage and catch up after it.
                with suppress(Refusal):
                    await self._poll()
            except Exception:
                log.exception("poll_failed")

    async def _poll(self) -> None:
        ids = list(self._watches)
        if not ids:
            return
        versions = await self._reader.read(games.versions, ids)
        behind = set()
        for game_id in ids:
            for watch in self._watches.get(game_id, ()):
                if game_id not in versions:
                    watch.end()
                elif versions[game_id] > watch.game.version:
                    behind.add(game_id)
        if behind:
            for game in await self._reader.read(games.get_many, list(behind)):
                self.publish(game)
