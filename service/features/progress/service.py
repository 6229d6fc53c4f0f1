"""Reads what a player has achieved."""

from sqlalchemy import Connection

from service.db.database import Database
from service.engine.options import FirstClick
from service.features.players.auth import find_player
from service.features.progress import statistics
from service.features.progress.history import HistoryRequest, read_history
from service.features.progress.records import records_of
from service.features.progress.schemas import PersonalRecords, PlayedChallenge, Stats
from service.features.progress.streaks import streaks_of
from service.features.rankings.measures import Ranking
from service.features.ratings import repository as ratings
from service.runtime import clock


class ProgressService:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def stats(self, player_id: str, first_click: FirstClick | None) -> Stats:
        return await self._database.read(_read_stats, player_id, first_click)

    async def history(
        self, request: HistoryRequest, token_hash: str | None
    ) -> tuple[list[PlayedChallenge], int | None]:
        """Returns one page of a player's challenges, and the `before` value for the next page.

        If `token_hash` belongs to a player, that player replaces the request's `reader_id`.
        """
        if reader := await find_player(self._database, token_hash):
            request = request._replace(reader_id=reader.id)
        return await self._database.read(read_history, request)

    async def records(self, player_id: str, ranking: Ranking) -> PersonalRecords:
        return PersonalRecords(items=await self._database.read(records_of, player_id, ranking))


def _read_stats(connection: Connection, player_id: str, first_click: FirstClick | None) -> Stats:
    totals = statistics.totals_of(connection, player_id, first_click)
    streaks = streaks_of(connection, player_id, clock.today())
    return Stats(
        items=totals,
        ratings=ratings.shown_for(connection, player_id),
        daily_streak=streaks.current,
        best_daily_streak=streaks.best,
    )
