"""Reads statistics and leaderboards."""

from service.db.database import Database
from service.features.players.auth import find_player
from service.features.rankings import leaderboards, statistics
from service.features.rankings.leaderboards import Category, Ranking
from service.features.rankings.statistics import Totals
from service.runtime import clock

_DAY_MS = 86_400_000


class RankingService:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def statistics(self, player_id: str) -> list[Totals]:
        return await self._database.read(statistics.totals_of, player_id)

    async def leaderboard(
        self, category: Category, days: int | None, limit: int, token_hash: str | None
    ) -> Ranking:
        player = await find_player(self._database, token_hash)
        since = None if days is None else clock.now_ms() - days * _DAY_MS
        player_id = None if player is None else player.id
        return await self._database.read(leaderboards.ranking, category, since, limit, player_id)
