"""Deals boards to an entrant, which means creating the entrant's next games."""

import time
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection

from service.db.database import Database
from service.engine.layout import Layout
from service.engine.state import Owner, new_game
from service.errors import Code, Refusal
from service.features.games.public import add_games, lay_board
from service.features.players.auth import Caller, lock_player, refuse_if_banned
from service.features.tournaments import boards, entrants, repository
from service.features.tournaments.entrants import Entrant
from service.features.tournaments.repository import TournamentRow
from service.runtime import clock, ids, metrics
from service.runtime.process_pool import ProcessPool
from service.web.rate_limits import RateLimit, RateLimiter, Reservation

# One transaction deals at most this many boards, so that other writes need not wait long.
_BOARDS_PER_STEP = 64
# A large no-guess board can take seconds to generate. A request starts on no further board after
# this long, so that it is answered before its client gives up.
MAX_DEALING_S = 5


class DealRequest(NamedTuple):
    tournament_id: str
    caller: Caller
    # This is the number of unfinished games that the caller wants to have.
    wanted: int
    protect_flags: bool


class Dealing:
    def __init__(self, database: Database, pool: ProcessPool, limiter: RateLimiter) -> None:
        self._database = database
        self._pool = pool
        self._limiter = limiter

    async def top_up(self, request: DealRequest) -> None:
        """Deals boards until the caller has enough unfinished games, or has had all their boards.

        It may stop sooner, for example at the rate limit. That is an error only if the caller then
        has no game to play.
        """
        refuse_if_banned(request.caller.player.banned)
        tournament, entrant = await self._database.read_by_key(_read_entrant, request)
        deadline, dealt_before = time.monotonic() + MAX_DEALING_S, entrant.dealt
        while missing := _missing(tournament, entrant, request):
            try:
                with self._limiter.reserve(RateLimit.GAMES, missing) as reservation:
                    entrant = await self._deal_step(tournament, entrant, request, reservation)
            except Refusal as refusal:
                # A 4xx must mean that nothing changed. So if this request has dealt a board, it
                # succeeds even though the tournament has just closed.
                is_closed = refusal.code is Code.TOURNAMENT_CLOSED
                if (is_closed and entrant.dealt == dealt_before) or not entrant.unfinished:
                    raise
                return
            if entrant.unfinished and time.monotonic() >= deadline:
                return

    async def _deal_step(
        self,
        tournament: TournamentRow,
        before: Entrant,
        request: DealRequest,
        reservation: Reservation,
    ) -> Entrant:
        numbers = before.next_boards(reservation.unused)
        layout = None
        if tournament.no_guess:
            # Generating a board counts in the rate limit, even if it fails or is not dealt.
            reservation.unused = 0
            layout = await self._no_guess_layout(tournament, numbers[0])
        after, count = await self._database.write(partial(_deal, request, numbers, layout))
        if count:
            reservation.unused = 0
        metrics.games_created.inc(count)
        return after

    async def _no_guess_layout(self, tournament: TournamentRow, number: int) -> Layout:
        stored = None
        if tournament.same_boards:
            stored = await self._database.read_by_key(boards.find, tournament, number)
        return stored or await lay_board(self._pool, tournament.options)


def _missing(tournament: TournamentRow, entrant: Entrant, request: DealRequest) -> int:
    """Returns the number of boards that the next step should deal."""
    lacking = max(0, request.wanted - entrant.unfinished.bit_count())
    per_step = 1 if tournament.no_guess else _BOARDS_PER_STEP
    return min(lacking, tournament.boards - entrant.dealt, per_step)


def _read_entrant(connection: Connection, request: DealRequest) -> tuple[TournamentRow, Entrant]:
    tournament = repository.require(connection, request.tournament_id)
    return tournament, _require_entrant(connection, tournament, request.caller.player.id)


def _require_entrant(connection: Connection, tournament: TournamentRow, player_id: str) -> Entrant:
    """Returns the player's entry. Raises a `Refusal` unless they may be dealt boards now."""
    entrant = entrants.require(connection, tournament, player_id)
    tournament.require_open(clock.now_ms())
    return entrant


def _deal(
    request: DealRequest, numbers: range, layout: Layout | None, connection: Connection
) -> tuple[Entrant, int]:
    """Deals the boards with these numbers, and returns the entrant and the number of new games.

    `layout` is the board of a no-guess game. The mines of other games are placed at their first
    reveal.
    """
    player = lock_player(connection, request.caller.token_hash, shared=True)
    tournament = repository.lock_one(connection, request.tournament_id)
    entrant = _require_entrant(connection, tournament, player.id)
    if entrant.next_boards(len(numbers)) != numbers:
        # Another request of this entrant has dealt some of these boards first.
        return entrant, 0
    # A moderator may have marked the player as a bot since they entered.
    tournament.require_admitted(player)
    seeds = {}
    if tournament.same_boards and layout:
        layout = boards.keep_first(connection, tournament, numbers[0], layout)
    elif tournament.same_boards:
        seeds = boards.seeds(connection, tournament, numbers)
    options = tournament.options._replace(protect_flags=request.protect_flags)
    owner, now = Owner(player.id, player.bot), clock.now_ms()
    new = [
        new_game(
            ids.new_id(), options, now, owner=owner, seed=seeds.get(number), layout=layout
        )._replace(tournament_id=tournament.id, board_number=number)
        for number in numbers
    ]
    add_games(connection, new)
    entrant = entrant.with_dealt(len(numbers))
    entrants.save(connection, tournament, entrant)
    return entrant, len(numbers)
