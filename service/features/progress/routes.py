"""Defines the routes for your own or a public player's statistics, challenges and records."""

from typing import Annotated

from fastapi import APIRouter, Query

from service.engine.options import FirstClick, Preset
from service.features.challenges.schemas import ChallengeKind
from service.features.players.auth import CurrentCaller, OptionalToken
from service.features.players.routes import VISIBILITY_ERRORS, PlayerId, Players
from service.features.progress.history import HistoryRequest
from service.features.progress.schemas import ChallengeHistory, PersonalRecords, Stats
from service.features.progress.service import ProgressService
from service.features.rankings.measures import Measure, Ranking
from service.features.rankings.routes import ByMeasure, NoFlagsOnly
from service.web.paging import BIGINT, CURSOR, CursorFormat, page_limit
from service.web.routing import JsonRoute, problems, provide
from service.web.schemas import any_case

router = APIRouter(prefix="/v1/players", tags=["Rankings"], route_class=JsonRoute)

Progress = Annotated[ProgressService, provide(ProgressService)]

CURSORS = CursorFormat("c", int, BIGINT)

FirstClickFilter = Annotated[
    FirstClick | None,
    any_case,
    Query(description="Counts only games with this first-click rule. By default, all count."),
]
KindFilter = Annotated[
    ChallengeKind | None,
    any_case,
    Query(description="Lists only challenges of this kind. By default, all are listed."),
]
PresetFilter = Annotated[
    Preset | None,
    any_case,
    Query(description="Lists only challenges of this preset. By default, all are listed."),
]
Limit = Annotated[int, page_limit(20, maximum=100)]
Cursor = Annotated[str | None, CURSOR, CURSORS.validator]


@router.get("/me/stats", operation_id="getMyStats", summary="Read your statistics")
async def get_my_stats(
    caller: CurrentCaller, progress: Progress, first_click: FirstClickFilter = None
) -> Stats:
    """Returns your ratings, your streak of daily challenges, and statistics for your games on the
    preset sizes. Resigning counts as a loss.

    `items` leaves out casual games (those with extra lives, `forgiving` or `coop`) and games in
    challenges and tournaments. It also leaves out games that were created with a `seed`, a
    `layout`, a `from_game`, a `from_challenge` or a `difficulty`.
    """
    return await progress.stats(caller.player.id, first_click)


@router.get(
    "/{id}/stats",
    operation_id="getPlayerStats",
    summary="Read a player's statistics",
    responses=problems(*VISIBILITY_ERRORS),
)
async def get_player_stats(
    player_id: PlayerId,
    players: Players,
    token: OptionalToken,
    progress: Progress,
    first_click: FirstClickFilter = None,
) -> Stats:
    """Returns the statistics of a player whose profile is `public`. The reply has the same form as
    your own statistics.
    """
    await players.require_visible(player_id, token)
    return await progress.stats(player_id, first_click)


@router.get("/me/challenges", operation_id="listMyChallenges", summary="List your challenges")
async def list_my_challenges(
    caller: CurrentCaller,
    progress: Progress,
    kind: KindFilter = None,
    preset: PresetFilter = None,
    limit: Limit = 20,
    cursor: Cursor = None,
) -> ChallengeHistory:
    """Lists the challenges that you have entered, newest first, with your standing in each. Use
    `kind=daily` to build a calendar of your daily challenges.

    A daily challenge ranks people and bots separately. In a closed challenge with more than 1,000
    entrants, `rank` may be the rank that you had when the challenge closed.
    """
    own_id = caller.player.id
    request = HistoryRequest(own_id, own_id, limit, CURSORS.decode(cursor), kind, preset)
    return await history_page(progress, request, token_hash=None)


@router.get(
    "/{id}/challenges",
    operation_id="listPlayerChallenges",
    summary="List a player's challenges",
    responses=problems(*VISIBILITY_ERRORS),
)
async def list_player_challenges(
    player_id: PlayerId,
    players: Players,
    token: OptionalToken,
    progress: Progress,
    kind: KindFilter = None,
    preset: PresetFilter = None,
    limit: Limit = 20,
    cursor: Cursor = None,
) -> ChallengeHistory:
    """Lists the challenges of a player whose profile is `public`. The reply has the same form as
    your own list, but leaves out the challenges that have not closed yet.
    """
    await players.require_visible(player_id, token)
    request = HistoryRequest(player_id, None, limit, CURSORS.decode(cursor), kind, preset)
    return await history_page(progress, request, token)


@router.get("/me/records", operation_id="getMyRecords", summary="Read your records")
async def get_my_records(
    caller: CurrentCaller,
    progress: Progress,
    by: ByMeasure = Measure.TIME,
    no_flags: NoFlagsOnly = False,
) -> PersonalRecords:
    """Returns your rank on each all-time leaderboard on which you have a ranked win, with the
    history of your personal bests there. `by` and `no_flags` choose the kind of leaderboard.
    """
    return await progress.records(caller.player.id, Ranking(by, no_flags))


@router.get(
    "/{id}/records",
    operation_id="getPlayerRecords",
    summary="Read a player's records",
    responses=problems(*VISIBILITY_ERRORS),
)
async def get_player_records(
    player_id: PlayerId,
    players: Players,
    token: OptionalToken,
    progress: Progress,
    by: ByMeasure = Measure.TIME,
    no_flags: NoFlagsOnly = False,
) -> PersonalRecords:
    """Returns the records of a player whose profile is `public`. The reply has the same form as
    your own records.
    """
    await players.require_visible(player_id, token)
    return await progress.records(player_id, Ranking(by, no_flags))


async def history_page(
    progress: ProgressService, request: HistoryRequest, token_hash: str | None
) -> ChallengeHistory:
    played, before = await progress.history(request, token_hash)
    return ChallengeHistory(items=played, next_cursor=CURSORS.encode(before))
