"""Players and their tokens."""

from typing import Annotated

from fastapi import APIRouter, Response

from service.errors import Code
from service.features.players.auth import CurrentCaller
from service.features.players.schemas import (
    NewPlayer,
    Player,
    PlayerChanges,
    PlayerWithToken,
    Token,
)
from service.features.players.service import PlayerService
from service.web.client_address import ClientAddress
from service.web.rate_limits import Limiter, RateLimit
from service.web.routing import JsonRoute, examples, problems, provide

router = APIRouter(prefix="/v1/players", tags=["Players"], route_class=JsonRoute)

Players = Annotated[PlayerService, provide(PlayerService)]

_SIGN_UPS = examples({"A guest": {}, "With a name": {"name": "Sweeper"}, "A bot": {"bot": True}})
_CHANGES = examples({"No change": {}, "A new name": {"name": "Sweeper"}})


@router.post(
    "",
    operation_id="createPlayer",
    summary="Sign up",
    status_code=201,
    responses=problems(Code.NAME_TAKEN, Code.RATE_LIMITED, Code.UNAVAILABLE),
)
async def create_player(
    body: Annotated[NewPlayer, _SIGN_UPS],
    players: Players,
    limiter: Limiter,
    client: ClientAddress,
    response: Response,
) -> PlayerWithToken:
    """Creates a player and returns its token. Keep the token: there is no password, and no way to
    get it again. In Swagger UI, paste it under Authorize."""
    limiter.hit(RateLimit.PLAYERS, client)
    player, token = await players.sign_up(body.name, bool(body.bot))
    response.headers["Location"] = "/v1/players/me"
    return PlayerWithToken(**player._asdict(), token=token)


@router.get("/me", operation_id="getMe", summary="Read your player")
async def get_me(caller: CurrentCaller) -> Player:
    """The player that the token belongs to."""
    return Player(**caller.player._asdict())


@router.patch(
    "/me", operation_id="updateMe", summary="Set your name", responses=problems(Code.NAME_TAKEN)
)
async def update_me(
    body: Annotated[PlayerChanges, _CHANGES], caller: CurrentCaller, players: Players
) -> Player:
    """A guest who takes a name appears on the leaderboards, with their earlier wins too."""
    player = caller.player if body.name is None else await players.rename(caller, body.name)
    return Player(**player._asdict())


@router.delete(
    "/me",
    operation_id="deleteMe",
    summary="Delete your player",
    status_code=204,
    response_class=Response,
)
async def delete_me(caller: CurrentCaller, players: Players, client: ClientAddress) -> None:
    """Deletes the player permanently, with all their tokens, games and results. After a 503 some
    of these may be gone already: send the request again."""
    await players.delete(caller.player.id, client)


@router.post(
    "/me/tokens",
    operation_id="createToken",
    summary="Add a token",
    status_code=201,
    responses=problems(Code.TOKEN_LIMIT),
)
async def create_token(caller: CurrentCaller, players: Players) -> Token:
    """One more token for the same player, for another device. A player has 20 at most."""
    return Token(token=await players.add_token(caller))


@router.delete(
    "/me/tokens",
    operation_id="revokeOtherTokens",
    summary="Revoke your other tokens",
    status_code=204,
    response_class=Response,
)
async def revoke_other_tokens(caller: CurrentCaller, players: Players) -> None:
    """Signs out every other device. The token of this request stays valid."""
    await players.revoke_other_tokens(caller)
