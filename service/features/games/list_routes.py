"""Defines the routes that list games: your own, another player's, and all public ones."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query

from service.engine.options import Preset
from service.engine.status import Status
from service.engine.view import VisibleGame
from service.errors import Code
from service.features.games.list_service import GameListService
from service.features.games.listing import GameFilter
from service.features.games.schemas import GamePage, PublicGamePage, game_fields
from service.features.players.auth import CurrentCaller, OptionalToken
from service.features.players.routes import VISIBILITY_ERRORS, PlayerId, Players
from service.web.paging import BIGINT, CURSOR, CursorFormat, page_limit
from service.web.routing import JsonRoute, problems, provide
from service.web.schemas import any_case

router = APIRouter(prefix="/v1", route_class=JsonRoute)

GameLists = Annotated[GameListService, provide(GameListService)]

_CURSORS = CursorFormat("g", int, BIGINT)

StatusFilter = Annotated[
    list[Annotated[Status, any_case]] | None,
    Query(
        description="Lists only games with this status. Repeat the parameter to allow several. "
        "By default, every status is listed."
    ),
]
PresetFilter = Annotated[
    Preset | None,
    any_case,
    Query(description="Lists only games of this size. By default, all are listed."),
]
_JOINED = Query(
    description="If true, lists other players' co-op games that the player is a member of. "
    "By default, the player's own games are listed."
)


async def _game_filter(
    status: StatusFilter = None,
    preset: PresetFilter = None,
    limit: Annotated[int, page_limit(20, maximum=100)] = 20,
    cursor: Annotated[str | None, CURSOR, _CURSORS.validator] = None,
) -> GameFilter:
    return GameFilter(status or (), preset, _CURSORS.decode(cursor), limit)


# FastAPI lists a route's own parameters before those of its dependencies. `joined` is a dependency
# so that it comes after the filters in the spec, and in generated clients' arguments.
async def _joined(joined: Annotated[bool, _JOINED] = False) -> bool:
    return joined


GameQuery = Annotated[GameFilter, Depends(_game_filter)]
Joined = Annotated[bool, Depends(_joined)]


@router.get(
    "/games",
    operation_id="listGames",
    summary="List public games",
    tags=["Games"],
    responses=problems(Code.UNAVAILABLE),
)
async def list_games(lists: GameLists, wanted: GameQuery) -> PublicGamePage:
    """Lists the games of players who have made their profile `public`, without boards. The most
    recently created game comes first.

    Use `status=playing` for a "playing now" list, and `status=won` for "recent wins". A game that
    its player has abandoned keeps the status `playing`, so check `updated_at` too.
    """
    found, before = await lists.public(wanted)
    items = [
        game_fields(game) | {"player_name": name, "updated_at": game.updated_at}
        for game, name in found
    ]
    return PublicGamePage.model_validate({"items": items, "next_cursor": _CURSORS.encode(before)})


@router.get(
    "/players/me/games", operation_id="listMyGames", summary="List your games", tags=["Players"]
)
async def list_my_games(
    caller: CurrentCaller, lists: GameLists, wanted: GameQuery, joined: Joined
) -> GamePage:
    """Lists your games, newest first, without boards. Paging never repeats or skips a game, even
    while games are added and deleted."""
    return await own_page(lists, caller.player.id, wanted, joined=joined)


@router.get(
    "/players/{id}/games",
    operation_id="listPlayerGames",
    summary="List a player's games",
    tags=["Players"],
    responses=problems(*VISIBILITY_ERRORS),
)
async def list_player_games(
    player_id: PlayerId,
    players: Players,
    token: OptionalToken,
    lists: GameLists,
    wanted: GameQuery,
) -> GamePage:
    """Lists the games of a player who has made their profile `public`, newest first, without
    boards. Unless the list is your own, it leaves out co-op games and the games of challenges and
    tournaments that have not closed."""
    is_own = await players.require_visible(player_id, token)
    return _page(*await lists.of_player(player_id, wanted, is_own=is_own))


async def own_page(
    lists: GameListService, player_id: str, wanted: GameFilter, *, joined: bool
) -> GamePage:
    return _page(*await lists.of_player(player_id, wanted, is_own=True, joined=joined))


def _page(found: list[VisibleGame], before: int | None) -> GamePage:
    items = [game_fields(game) for game in found]
    return GamePage.model_validate({"items": items, "next_cursor": _CURSORS.encode(before)})
