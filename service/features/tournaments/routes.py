"""Defines the routes that create, enter, play, read and close tournaments."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Response
from fastapi.responses import PlainTextResponse

from service.db.idempotency import Attempt
from service.errors import Code
from service.features.games.schemas import GamePage, game_fields
from service.features.players.auth import CurrentCaller, OptionalToken
from service.features.players.idempotency import Idempotency
from service.features.tournaments import schemas, standings
from service.features.tournaments.creation_schemas import NewTournament
from service.features.tournaments.dealing import DealRequest
from service.features.tournaments.entrant_games import GamesRequest
from service.features.tournaments.repository import tournament_not_found
from service.features.tournaments.service import TournamentService
from service.runtime import clock
from service.runtime.ids import checked_id
from service.web.paging import BIGINT, CURSOR, CursorFormat, page_limit
from service.web.rate_limits import Limiter, RateLimit
from service.web.routing import JsonRoute, examples, problems, provide

router = APIRouter(prefix="/v1", tags=["Tournaments"], route_class=JsonRoute)

Tournaments = Annotated[TournamentService, provide(TournamentService)]
TournamentId = Annotated[str, Path(alias="id", description="The `id` of a tournament.")]

_READ_ERRORS = (Code.TOURNAMENT_NOT_FOUND, Code.UNAVAILABLE)
_WRITE_ERRORS = (*_READ_ERRORS, Code.FORBIDDEN, Code.BANNED)
_TOURNAMENT_CURSORS = CursorFormat("t", int, BIGINT)
_BOARD_CURSORS = CursorFormat("b", int, "(?:[0-9]{1,4}|10000)")
_NEW_TOURNAMENTS = examples(
    {
        "Ten beginner boards, for anyone with the id": {"name": "Friday evening"},
        "A club's weekend, where the best 5 times count": {
            "preset": "intermediate",
            "boards": 200,
            "counted": 5,
            "duration_s": 172_800,
        },
        "A class of 30 bots, all on the same boards": {
            "preset": "expert",
            "boards": 3_000,
            "same_boards": True,
            "seats": 30,
            "bots": True,
        },
    }
)
_ENTRIES = examples({"Without seats": {}, "With an invitation": {"code": "msi_paste-your-code"}})
_DEALS = examples({"The next game": {}, "Many games, for a bot": {"count": 256}})


class Csv(PlainTextResponse):
    media_type = "text/csv"


def _checked(tournament_id: str) -> str:
    return checked_id(tournament_id, tournament_not_found)


@router.post(
    "/tournaments",
    operation_id="createTournament",
    summary="Create a tournament",
    status_code=201,
    responses=problems(
        Code.BANNED,
        Code.OUT_OF_BOUNDS,
        Code.NO_GUESS_UNAVAILABLE,
        Code.RATE_LIMITED,
        Code.IDEMPOTENCY_KEY_REUSED,
        Code.TOURNAMENT_NOT_FOUND,
    ),
)
async def create_tournament(
    body: Annotated[NewTournament, _NEW_TOURNAMENTS],
    caller: CurrentCaller,
    tournaments: Tournaments,
    key: Idempotency,
    limiter: Limiter,
    response: Response,
) -> schemas.CreatedTournament:
    """Creates a tournament with you as its host. Send the players its `id`. If it has `seats`, also
    send each player one of the `invitations`, which only this reply shows.

    To play too, enter like anyone else. In the rate limit, the request counts as one new game, plus
    one for every 100 seats.
    """

    async def create(attempt: Attempt) -> schemas.CreatedTournament:
        plan = body.plan(clock.now_ms())
        limiter.hit(RateLimit.GAMES, plan.cost_in_games)
        return await tournaments.create(plan, caller, attempt)

    created = await key.once(create, lambda first: tournaments.as_created(*first))
    response.headers["Location"] = f"/v1/tournaments/{created.id}"
    return created


@router.get(
    "/tournaments/{id}",
    operation_id="getTournament",
    summary="Read a tournament",
    responses=problems(*_READ_ERRORS),
)
async def get_tournament(
    tournament_id: TournamentId, tournaments: Tournaments
) -> schemas.Tournament:
    """Returns a tournament's options and status. Anyone who has the id may read it."""
    return await tournaments.get(_checked(tournament_id))


@router.post(
    "/tournaments/{id}/entrants",
    operation_id="enterTournament",
    summary="Enter a tournament",
    responses=problems(*_WRITE_ERRORS, Code.TOURNAMENT_CLOSED),
)
async def enter_tournament(
    tournament_id: TournamentId,
    body: Annotated[schemas.TournamentEntry, _ENTRIES],
    caller: CurrentCaller,
    tournaments: Tournaments,
) -> schemas.TournamentStanding:
    """Adds you to the standings, and returns your standing. You may enter at any time before the
    close. If you are in already, nothing changes and no code is used up, so the request is safe to
    repeat.

    A wrong or used invitation code is refused as `forbidden`. So is a bot, unless the tournament
    has `bots`.
    """
    return await tournaments.enter(_checked(tournament_id), body.code, caller)


@router.post(
    "/tournaments/{id}/games",
    operation_id="dealTournamentGames",
    summary="Get your next games",
    responses=problems(
        *_WRITE_ERRORS,
        Code.TOURNAMENT_NOT_OPEN,
        Code.TOURNAMENT_CLOSED,
        Code.NO_GUESS_UNAVAILABLE,
        Code.RATE_LIMITED,
    ),
)
async def deal_tournament_games(
    tournament_id: TournamentId,
    body: Annotated[schemas.Deal, _DEALS],
    caller: CurrentCaller,
    tournaments: Tournaments,
) -> schemas.DealtGames:
    """Returns your oldest `count` unfinished games. If you have fewer, the server first *deals* you
    new boards, which means that it creates your next games. So the request is safe to repeat, and a
    program that restarts gets its games back. You are done when `items` is empty. After the close,
    the answer is `tournament_closed` even if you have unfinished games.

    Play the games like any others, and keep their ids to yourself. Until the tournament closes, you
    cannot pause, download or replay them, or get a hint or an analysis, and a loss shows no mines.

    Each new board counts as a new game in the rate limit. You get fewer games than you asked for if
    you reach that limit, or if generating no-guess boards takes over five seconds. The answer is
    429 only if you would get no game at all.
    """
    request = DealRequest(
        _checked(tournament_id), caller, body.count or 1, bool(body.protect_flags)
    )
    return await tournaments.deal(request)


@router.get(
    "/tournaments/{id}/games",
    operation_id="listTournamentGames",
    summary="List an entrant's games",
    responses=problems(*_READ_ERRORS, Code.FORBIDDEN, Code.PLAYER_NOT_FOUND),
)
async def list_tournament_games(
    tournament_id: TournamentId,
    caller: CurrentCaller,
    tournaments: Tournaments,
    player_id: Annotated[
        str | None,
        Query(
            description="The entrant whose games to list. Only the host may give this, and only "
            "after the close. By default, your own games are listed."
        ),
    ] = None,
    limit: Annotated[int, page_limit(20, maximum=100)] = 20,
    cursor: Annotated[str | None, CURSOR, _BOARD_CURSORS.validator] = None,
) -> GamePage:
    """Lists your games in the tournament, newest first, without boards. After the close, the host
    may list any entrant's games, for example to review them."""
    before = _BOARD_CURSORS.decode(cursor)
    request = GamesRequest(_checked(tournament_id), caller.player.id, player_id, before, limit)
    found, before = await tournaments.games_page(request)
    items = [game_fields(game) for game in found]
    return GamePage.model_validate({"items": items, "next_cursor": _BOARD_CURSORS.encode(before)})


@router.get(
    "/tournaments/{id}/standings",
    operation_id="getTournamentStandings",
    summary="Read a tournament's standings",
    responses=problems(*_READ_ERRORS),
)
async def get_tournament_standings(
    tournament_id: TournamentId,
    tournaments: Tournaments,
    token: OptionalToken,
    limit: Annotated[int, page_limit(20, maximum=100)] = 20,
    cursor: Annotated[str | None, CURSOR, standings.CURSORS.validator] = None,
) -> schemas.TournamentStandings:
    """Lists the entrants, best first. Anyone who has the id may read the standings at any time. If
    you send a token, `me` is your own standing."""
    after = standings.CURSORS.decode(cursor)
    return await tournaments.standings_page(_checked(tournament_id), after, limit, token)


@router.get(
    "/tournaments/{id}/standings.csv",
    operation_id="getTournamentStandingsCsv",
    summary="Download the standings",
    response_class=Csv,
    responses=problems(*_READ_ERRORS),
)
async def get_tournament_standings_csv(
    tournament_id: TournamentId, tournaments: Tournaments, response: Response
) -> str:
    """Returns all the standings as a file for a spreadsheet. The header has the fields of a
    `TournamentStanding`. The file is UTF-8 with a byte order mark.

    A name or an id that looks like a formula or a number, such as `=1+1` or `007`, gets a leading
    apostrophe. So does a formula that follows a semicolon within a name. To undo this, remove one
    apostrophe, if there is one, from each of those places.
    """
    text = await tournaments.standings_csv(_checked(tournament_id))
    response.headers["Content-Disposition"] = 'attachment; filename="standings.csv"'
    return text


@router.post(
    "/tournaments/{id}/close",
    operation_id="closeTournament",
    summary="Close a tournament",
    responses=problems(*_WRITE_ERRORS),
)
async def close_tournament(
    tournament_id: TournamentId, caller: CurrentCaller, tournaments: Tournaments
) -> schemas.Tournament:
    """Closes the tournament now, before its time runs out. Only the host may do this, and it cannot
    be undone. Later wins do not count. Closing a closed tournament changes nothing. If the
    tournament has not opened yet, its `opens_at` becomes the time of the close too."""
    return await tournaments.close(_checked(tournament_id), caller)


@router.get(
    "/players/me/tournaments", operation_id="listMyTournaments", summary="List your tournaments"
)
async def list_my_tournaments(
    caller: CurrentCaller,
    tournaments: Tournaments,
    limit: Annotated[int, page_limit(20, maximum=100)] = 20,
    cursor: Annotated[str | None, CURSOR, _TOURNAMENT_CURSORS.validator] = None,
) -> schemas.TournamentPage:
    """Lists the tournaments that you host or have entered, with the most recently created first."""
    before = _TOURNAMENT_CURSORS.decode(cursor)
    items, before = await tournaments.of_player(caller.player.id, before, limit)
    return schemas.TournamentPage(items=items, next_cursor=_TOURNAMENT_CURSORS.encode(before))
