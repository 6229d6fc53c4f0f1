"""Reads statistics and leaderboards."""

from service.db.database import Database
from service.engine.state import MAX_CLOCK_SKEW_MS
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
        return await self._database.read_slowly(statistics.totals_of, player_id)

    async def leaderboard(
        self, category: Category, days: int | None, limit: int, token_hash: str | None
    ) -> Ranking:
        player = await find_player(self._database, token_hash)
        period = None if days is None else _last(days)
        player_id = None if player is None else player.id
        return await self._database.read_slowly(
            leaderboards.ranking, category, period, limit, player_id
        )


def _last(days: int) -> range:
    """It ends now: a result from a clock that was wrong must not stay on the list for months."""
    now = clock.now_ms()
    return range(now - days * _DAY_MS + 1, now + MAX_CLOCK_SKEW_MS + 1)
