"""Reads statistics and leaderboards."""

from service.db.database import Database
from service.engine.options import FirstClick
from service.features.players.auth import find_player
from service.features.rankings import all_time, statistics
from service.features.rankings.leaderboards import Category, PageRequest, Ranking
from service.features.rankings.periods import PeriodLeaderboards
from service.features.rankings.statistics import Totals


class RankingService:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._periods = PeriodLeaderboards(database)

    async def statistics(self, player_id: str, first_click: FirstClick | None) -> list[Totals]:
        return await self._database.read_slowly(statistics.totals_of, player_id, first_click)

    async def leaderboard(
        self, category: Category, days: int | None, page: PageRequest, token_hash: str | None
    ) -> Ranking:
        if player := await find_player(self._database, token_hash):
            page = page._replace(player_id=player.id)
        if days is None:
            return await self._database.read_slowly(all_time.ranking, category, page)
        return await self._periods.ranking(category, days, page)
