"""Defines the moderation routes. The router's dependency checks the admin key for all of them."""

from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query
from pydantic import AfterValidator

from service.errors import Code
from service.features.admin.key import require_admin_key
from service.features.admin.schemas import AdminPlayerChanges, PlayerPage
from service.features.admin.service import AdminService
from service.features.challenges.routes import ChallengeId
from service.features.games import list_routes as game_lists
from service.features.games.schemas import GamePage
from service.features.players.names import checked_name
from service.features.players.repository import PlayerFilter
from service.features.players.routes import PlayerId, Players
from service.features.players.schemas import Player, Token
from service.features.progress import routes as progress
from service.features.progress.history import HistoryRequest
from service.features.progress.schemas import ChallengeHistory
from service.web.paging import BIGINT, CURSOR, CursorFormat, page_limit
from service.web.routing import JsonRoute, examples, problems, provide

router = APIRouter(
    prefix="/v1/admin",
    tags=["Moderation"],
    route_class=JsonRoute,
    dependencies=[Depends(require_admin_key)],
)

# A blank prefix skips the validation of names, so that an empty search matches every player.
_NamePrefix = Annotated[str, AfterValidator(lambda text: text.strip() and checked_name(text))]
Admin = Annotated[AdminService, provide(AdminService)]

_CURSORS = CursorFormat("p", tuple[int, str], BIGINT, "[A-Za-z0-9_-]{1,22}")
_CHANGES = examples(
    {
        "No change": {},
        "Ban": {"banned": True},
        "Lift a ban": {"banned": False},
        "Move to the bots' leaderboards": {"bot": True},
        "Unlink their identity": {"linked": False},
        "Rename": {"name": "Player 1"},
    }
)


@router.get("/players", operation_id="adminListPlayers", summary="Find players")
async def list_players(
    admin: Admin,
    name: Annotated[
        _NamePrefix | None,
        Query(description="Lists only players whose name starts with this text, ignoring case."),
    ] = None,
    banned: Annotated[
        bool | None,
        Query(
            description="True lists only banned players, and false leaves them out."
            " By default, the list has both banned and other players."
        ),
    ] = None,
    limit: Annotated[int, page_limit(20, maximum=100)] = 20,
    cursor: Annotated[str | None, CURSOR, _CURSORS.validator] = None,
) -> PlayerPage:
    """Lists players, newest first. The list includes guests and banned players."""
    wanted = PlayerFilter(name or None, banned)
    found = await admin.list_players(wanted, _CURSORS.decode(cursor), limit + 1)
    page = found[:limit]
    last = (page[-1].created_at, page[-1].id) if len(found) > limit else None
    return PlayerPage(
        items=[Player(**player._asdict()) for player in page],
        next_cursor=_CURSORS.encode(last),
    )


@router.get(
    "/players/{id}/games",
    operation_id="adminListPlayerGames",
    summary="List any player's games",
    responses=problems(Code.PLAYER_NOT_FOUND),
)
async def list_player_games(
    player_id: PlayerId,
    players: Players,
    lists: game_lists.GameLists,
    wanted: game_lists.GameQuery,
    joined: game_lists.Joined,
) -> GamePage:
    """Lists a player's games as that player sees them, even if the player is private or banned.

    The list includes games in challenges and tournaments that are still open. Keep the ids of those
    games secret, because anyone who has an id can see that game's board.
    """
    await players.get(player_id)
    return await game_lists.own_page(lists, player_id, wanted, joined=joined)


@router.get(
    "/players/{id}/challenges",
    operation_id="adminListPlayerChallenges",
    summary="List any player's challenges",
    responses=problems(Code.PLAYER_NOT_FOUND),
)
async def list_player_challenges(
    player_id: PlayerId,
    players: Players,
    histories: progress.Progress,
    kind: progress.KindFilter = None,
    preset: progress.PresetFilter = None,
    limit: progress.Limit = 20,
    cursor: progress.Cursor = None,
) -> ChallengeHistory:
    """Lists a player's challenges as that player sees them, even if the player is private or
    banned. The list includes challenges that are still open, and those whose games have been
    deleted.

    Use it to spot rating farming. The sign is many rated wins in which the `opponent` is null or is
    always the same player.
    """
    await players.get(player_id)
    before = progress.CURSORS.decode(cursor)
    request = HistoryRequest(player_id, player_id, limit, before, kind, preset)
    return await progress.history_page(histories, request, token_hash=None)


@router.patch(
    "/players/{id}",
    operation_id="adminUpdatePlayer",
    summary="Ban, rename or unlink a player",
    responses=problems(Code.PLAYER_NOT_FOUND, Code.NAME_TAKEN),
)
async def update_player(
    player_id: PlayerId,
    body: Annotated[AdminPlayerChanges, _CHANGES],
    admin: Admin,
) -> Player:
    """Changes a player, and returns the updated player.

    A ban removes the player from every leaderboard and public list, and their next move in any game
    is refused. A banned player can still read, export their data, sign in, sign out and delete
    their account. Lifting the ban restores everything.
    """
    return Player(**(await admin.update_player(player_id, body))._asdict())


@router.delete(
    "/players/{id}",
    operation_id="adminDeletePlayer",
    summary="Delete a player",
    status_code=204,
    responses=problems(Code.PLAYER_NOT_FOUND),
)
async def delete_player(player_id: PlayerId, admin: Admin) -> None:
    """Deletes the player permanently, with all their tokens, games and results. The tokens stop
    working first. From then on, the server finishes the deletion even if this request is
    interrupted.
    """
    await admin.delete_player(player_id)


@router.post(
    "/players/{id}/tokens",
    operation_id="adminCreateToken",
    summary="Give a player a new token",
    status_code=201,
    responses=problems(Code.PLAYER_NOT_FOUND),
)
async def create_token(player_id: PlayerId, admin: Admin) -> Token:
    """Creates a token for a player who has lost theirs. If the player already has 20 tokens, the
    oldest one is revoked.
    """
    return Token(token=await admin.issue_token(player_id))


@router.delete(
    "/records/{record_id}",
    operation_id="adminVoidRecord",
    summary="Void a record",
    status_code=204,
    responses=problems(Code.NOT_FOUND),
)
async def void_record(
    record_id: Annotated[str, Path(description="This is the `record_id` of a leaderboard entry.")],
    admin: Admin,
) -> None:
    """Removes a win from the leaderboards. The player's next best win takes its place. The game's
    status stays `won`, and its `unranked_reason` becomes `voided`. This cannot be undone.
    """
    await admin.void_record(record_id)


@router.delete(
    "/challenges/{id}/standings/{player_id}",
    operation_id="adminVoidStanding",
    summary="Void a win in a challenge",
    status_code=204,
    responses=problems(Code.CHALLENGE_NOT_FOUND, Code.NOT_FOUND),
)
async def void_standing(
    challenge_id: ChallengeId,
    player_id: Annotated[
        str, Path(description="This is the `player_id` of a standing that has a `rank`.")
    ],
    admin: Admin,
) -> None:
    """Removes the rank of a player's win in a challenge, and marks the win as `voided`. The win no
    longer counts towards a streak. If the challenge is a match, its `winner_id` and the players'
    ratings do not change. Voiding cannot be undone.
    """
    await admin.void_standing(challenge_id, player_id)
