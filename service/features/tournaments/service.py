"""Creates, enters, reads and closes tournaments. It returns only what a player may see."""

from sqlalchemy import Connection

from service.db import jobs
from service.db.database import Database
from service.db.idempotency import Attempt
from service.db.ranks import PageRequest
from service.engine.view import VisibleGame
from service.errors import Code, Refusal
from service.features.games.public import GameStore, lay_board
from service.features.players.auth import (
    Caller,
    find_player,
    lock_player,
    refuse_if_banned,
    unauthorized,
)
from service.features.tournaments import entrant_games, entrants, invitations, repository, standings
from service.features.tournaments.closing import LIST_GAMES_JOB
from service.features.tournaments.creation_schemas import Plan
from service.features.tournaments.dealing import Dealing, DealRequest
from service.features.tournaments.entrant_games import GamesRequest
from service.features.tournaments.schemas import (
    CreatedTournament,
    DealtGames,
    Tournament,
    TournamentStanding,
    TournamentStandings,
)
from service.features.tournaments.standings import EntrantKey
from service.formats.spreadsheet import csv_text
from service.runtime import clock, ids
from service.runtime.process_pool import ProcessPool
from service.wording import Message


class TournamentService:
    """Every `tournament_id` must have the form of an id. The routes check that."""

    def __init__(
        self, database: Database, store: GameStore, pool: ProcessPool, dealing: Dealing
    ) -> None:
        self._database = database
        self._store = store
        self._pool = pool
        self._dealing = dealing

    async def create(self, plan: Plan, caller: Caller, attempt: Attempt) -> CreatedTournament:
        refuse_if_banned(caller.player.banned)
        if plan.options.no_guess:
            # If no such board can be made, the host must hear of it now, not the entrants later.
            await lay_board(self._pool, plan.options)
        tournament_id = ids.new_id()

        def add(connection: Connection) -> None:
            host = lock_player(connection, caller.token_hash, shared=True)
            tournament = repository.add(connection, tournament_id, host.id, plan, clock.now_ms())
            invitations.add(connection, tournament, invitations.new_codes(attempt, plan.seats))
            jobs.schedule(connection, LIST_GAMES_JOB.name, {tournament_id: tournament.closes_at})
            attempt.record(connection, tournament_id)

        await self._database.write(add)
        return await self.as_created(tournament_id, attempt)

    async def as_created(self, tournament_id: str, attempt: Attempt) -> CreatedTournament:
        """Returns the tournament with its invitation codes.

        The codes are not stored. They are derived from `attempt`, which must be the attempt that
        created the tournament.
        """
        tournament = await self.get(tournament_id)
        codes = invitations.new_codes(attempt, tournament.seats)
        return CreatedTournament(**dict(tournament), invitations=codes)

    async def get(self, tournament_id: str) -> Tournament:
        return await self._database.read(standings.read_tournament, tournament_id)

    async def of_player(
        self, player_id: str, before: int | None, limit: int
    ) -> tuple[list[Tournament], int | None]:
        """Returns a page of tournaments, and the next page's `before` or None at the end."""

        def read(connection: Connection) -> tuple[list[Tournament], int | None]:
            found = repository.of_player(connection, player_id, before, limit + 1)
            page = [standings.describe(connection, each) for each in found[:limit]]
            return page, found[limit - 1].key if len(found) > limit else None

        return await self._database.read(read)

    async def enter(
        self, tournament_id: str, code: str | None, caller: Caller
    ) -> TournamentStanding:
        def enter(connection: Connection) -> None:
            player = lock_player(connection, caller.token_hash, shared=True)
            tournament = repository.lock_one(connection, tournament_id)
            if entrants.find(connection, tournament, player.id):
                return
            tournament.require_not_closed(clock.now_ms())
            tournament.require_admitted(player)
            if tournament.seats is not None:
                invitations.redeem(connection, tournament, code)
            entrants.add(connection, tournament, player.id)

        await self._database.write(enter)
        if own := (await self.standings_page(tournament_id, None, 1, caller.token_hash)).me:
            return own
        # The player is not in the standings, so they have been banned or deleted since the write.
        # Of the two, only a banned player can still be found by their token.
        player = await find_player(self._database, caller.token_hash)
        refuse_if_banned(player is not None)
        raise unauthorized()

    async def deal(self, request: DealRequest) -> DealtGames:
        # The caller's other requests may finish all their games between these two steps. An empty
        # reply would tell the caller that they are done, so more boards are dealt instead.
        dealt = None
        while dealt is None:
            await self._dealing.top_up(request)
            dealt = await self._database.read(entrant_games.oldest_unfinished, self._store, request)
        return dealt

    async def games_page(self, request: GamesRequest) -> tuple[list[VisibleGame], int | None]:
        return await self._database.read(entrant_games.page, self._store, request)

    async def standings_page(
        self, tournament_id: str, after: EntrantKey | None, limit: int, token_hash: str | None
    ) -> TournamentStandings:
        player = await find_player(self._database, token_hash)
        request = PageRequest(limit, after, player.id if player else None, around_player=False)
        return await self._database.read(standings.read_page, tournament_id, request)

    async def standings_csv(self, tournament_id: str) -> str:
        def read(connection: Connection) -> str:
            rows = (dict(each).values() for each in standings.read_all(connection, tournament_id))
            return csv_text(list(TournamentStanding.model_fields), rows)

        return await self._database.read(read)

    async def close(self, tournament_id: str, caller: Caller) -> Tournament:
        def close(connection: Connection) -> None:
            player = lock_player(connection, caller.token_hash, shared=True)
            tournament = repository.lock_one(connection, tournament_id)
            if tournament.host_id != player.id:
                raise Refusal(Code.FORBIDDEN, Message("Only the host may close this tournament."))
            # This is saved even if the time has run out, as another node's clock may be behind.
            if not tournament.closed_early:
                repository.close(connection, tournament, clock.now_ms())
                jobs.enqueue(connection, LIST_GAMES_JOB.name, tournament_id)

        await self._database.write(close)
        return await self.get(tournament_id)
