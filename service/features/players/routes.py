"""Players, their tokens and their games."""

from typing import Annotated

from fastapi import Query, Request

from service.engine.status import Status
from service.errors import Code
from service.features.games import service as games
from service.features.games.schemas import GamePage, game_fields
from service.features.players import auth as access
from service.features.players import service as players
from service.features.players.schemas import (
    NewPlayer,
    Player,
    PlayerChanges,
    PlayerWithToken,
    Token,
)
from service.web.client_address import context_of, spend, token_of
from service.web.paging import CURSOR, Cursors, limit_of
from service.web.rate_limits import Allowance
from service.web.routing import NEEDS_PLAYER, Auth, Router, set_location
from service.web.schemas import any_case

router = Router("/v1/players", "Players")

_GAME_CURSORS = Cursors("g", most_digits=18)


@router.operation(
    "POST",
    "createPlayer",
    "Sign up",
    Code.NAME_TAKEN,
    Code.RATE_LIMITED,
    Code.UNAVAILABLE,
    examples={"A guest": {}, "With a name": {"name": "Sweeper"}, "A bot": {"bot": True}},
    status_code=201,
)
async def create_player(request: Request, body: NewPlayer) -> PlayerWithToken:
    """Makes a player and gives its token. Keep the token: there is no password, and no way to get
    it again. In Swagger UI, paste it under Authorize."""
    spend(request, Allowance.PLAYERS)
    player, token = await players.sign_up(context_of(request), body.name, bool(body.bot))
    set_location(request, "/v1/players/me")
    return PlayerWithToken(**player._asdict(), token=token)


@router.operation("GET /me", "getMe", "Read your player", *NEEDS_PLAYER, auth=Auth.REQUIRED)
async def get_me(request: Request) -> Player:
    """The player that the token stands for."""
    player = await access.require_player(context_of(request), token_of(request))
    return Player(**player._asdict())


@router.operation(
    "PATCH /me",
    "updateMe",
    "Set your name",
    *NEEDS_PLAYER,
    Code.NAME_TAKEN,
    auth=Auth.REQUIRED,
    examples={"No change": {}, "A new name": {"name": "Sweeper"}},
)
async def update_me(request: Request, body: PlayerChanges) -> Player:
    """A guest who takes a name appears on the leaderboards, with their earlier wins too."""
    if body.name is None:
        return await get_me(request)
    player = await players.rename(context_of(request), token_of(request), body.name)
    return Player(**player._asdict())


@router.operation(
    "DELETE /me",
    "deleteMe",
    "Delete your player",
    *NEEDS_PLAYER,
    auth=Auth.REQUIRED,
    status_code=204,
)
async def delete_me(request: Request) -> None:
    """Removes the player for good, with all their tokens, games and results. After a 503 some of
    these may be gone already: send it again."""
    await players.remove_player(context_of(request), token_of(request))


@router.operation(
    "POST /me/tokens",
    "createToken",
    "Add a token",
    *NEEDS_PLAYER,
    Code.TOKEN_LIMIT,
    auth=Auth.REQUIRED,
    status_code=201,
)
async def create_token(request: Request) -> Token:
    """One more token for the same player, for another device. A player has 20 at most."""
    return Token(token=await players.add_token(context_of(request), token_of(request)))


@router.operation(
    "DELETE /me/tokens",
    "revokeOtherTokens",
    "Revoke your other tokens",
    *NEEDS_PLAYER,
    auth=Auth.REQUIRED,
    status_code=204,
)
async def revoke_other_tokens(request: Request) -> None:
    """Signs out every other device. The token of this request stays valid."""
    await players.revoke_other_tokens(context_of(request), token_of(request))


@router.operation(
    "GET /me/games",
    "listMyGames",
    "List your games",
    *NEEDS_PLAYER,
    Code.INVALID_REQUEST,
    auth=Auth.REQUIRED,
)
async def list_my_games(
    request: Request,
    status: Annotated[
        list[Annotated[Status, any_case]] | None,
        Query(description="Only games in this status. It may repeat. Default: all."),
    ] = None,
    limit: Annotated[int, limit_of(20, most=100)] = 20,
    cursor: Annotated[str | None, CURSOR] = None,
) -> GamePage:
    """Newest first, without boards. Paging repeats and skips nothing, even while games are added
    and deleted."""
    before = _GAME_CURSORS.read(cursor)
    found, next_before = await games.list_games(
        context_of(request), token_of(request), status or (), before, limit
    )
    items = [game_fields(game) for game in found]
    return GamePage.model_validate(
        {"items": items, "next_cursor": _GAME_CURSORS.write(next_before)}
    )
