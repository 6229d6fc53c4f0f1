"""Lists of games. Every method returns visible state only."""

from collections.abc import Collection
from typing import NamedTuple

from service.db.database import Database
from service.engine.options import Preset
from service.engine.status import Status
from service.engine.view import VisibleGame
from service.features.games import listing, repository
from service.features.games.store import GameStore
from service.runtime import clock


class GameFilter(NamedTuple):
    # Empty means all.
    statuses: Collection[Status]
    preset: Preset | None
    before: int | None
    limit: int


class GameListService:
    """A page comes with the key that the next one starts before."""

    def __init__(self, database: Database, store: GameStore) -> None:
        self._database = database
        self._store = store

    async def of_player(
        self, player_id: str, wanted: GameFilter, is_own: bool
    ) -> tuple[list[VisibleGame], int | None]:
        """A game's id shows its board, so only its owner gets it while its challenge is open."""
        unsealed_at = None if is_own else clock.now_ms()
        games, before = await self._database.read_slowly(
            repository.page_of_player, player_id, unsealed_at, *wanted
        )
        return [self._store.show(game) for game in games], before

    async def public(
        self, wanted: GameFilter
    ) -> tuple[list[tuple[VisibleGame, str | None]], int | None]:
        games, before = await self._database.read_slowly(listing.public_page, *wanted)
        return [(self._store.show(game), name) for game, name in games], before
