"""Reads leaderboards."""

from service.db.database import Database
from service.db.ranks import PageRequest
from service.features.players.auth import find_player
from service.features.rankings import all_time
from service.features.rankings.leaderboards import Category, SortKey
from service.features.rankings.measures import Ranking
from service.features.rankings.periods import PeriodLeaderboards
from service.features.rankings.schemas import Leaderboard


class RankingService:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._periods = PeriodLeaderboards(database)

    async def leaderboard(
        self,
        category: Category,
        ranking: Ranking,
        days: int | None,
        page: PageRequest[SortKey],
        token_hash: str | None,
    ) -> Leaderboard:
        if player := await find_player(self._database, token_hash):
            page = page._replace(player_id=player.id)
        if days is None:
            return await self._database.read(all_time.leaderboard, category, ranking, page)
        return await self._periods.leaderboard(category, ranking, days, page)
