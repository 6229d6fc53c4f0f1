"""Games as a source of events."""

from functools import cache

from service.db.database import Database
from service.engine.state import GameState
from service.engine.status import OVER
from service.features.games import repository
from service.features.games.schemas import game_reply
from service.features.games.store import GameStore
from service.features.live.feed import GAME, Feed, Snapshot, Topic
from service.runtime.ids import is_id


class GameSource:
    poll_limit = 1_000

    def __init__(self, database: Database, store: GameStore) -> None:
        self._database = database
        self._store = store

    async def versions(self, ids: list[str]) -> dict[str, int]:
        return await self._database.read(repository.versions, ids)

    async def snapshots(self, ids: list[str]) -> list[Snapshot]:
        games = await self._database.read(repository.get_many, list(filter(is_id, ids)))
        return [self._snapshot(game) for game in games]

    def publish(self, feed: Feed, game: GameState) -> None:
        if feed.is_followed(Topic(GAME, game.id)):
            feed.publish(self._snapshot(game))

    def _snapshot(self, game: GameState) -> Snapshot:
        # Drawn once, however many streams send it.
        @cache
        def render() -> str:
            return game_reply(self._store.show(game)).model_dump_json()

        return Snapshot(Topic(GAME, game.id), game.version, game.status in OVER, render)
