"""Statistics and leaderboards."""

from typing import Annotated

from fastapi import APIRouter, Path, Query

from service.engine.options import FirstClick, Preset
from service.errors import Code
from service.features.players.auth import CurrentCaller, OptionalToken
from service.features.rankings.leaderboards import Category
from service.features.rankings.schemas import Leaderboard, Period, PresetStats, Stats
from service.features.rankings.service import RankingService
from service.web.admission import HEAVY_READ
from service.web.paging import page_limit
from service.web.routing import JsonRoute, problems, provide
from service.web.schemas import any_case

router = APIRouter(prefix="/v1", tags=["Rankings"], route_class=JsonRoute)

Rankings = Annotated[RankingService, provide(RankingService)]

_DAYS = {Period.ALL: None, Period.WEEK: 7, Period.DAY: 1}


@router.get(
    "/players/me/stats",
    operation_id="getMyStats",
    summary="Read your statistics",
    dependencies=[HEAVY_READ],
)
async def get_my_stats(caller: CurrentCaller, rankings: Rankings) -> Stats:
    """Counts your finished games on the presets, leaving out those with a `seed` or a `layout`.
    Resigning is a loss."""
    totals = await rankings.statistics(caller.player.id)
    return Stats(
        items=[PresetStats(**each._asdict(), win_rate=each.won / each.played) for each in totals]
    )


@router.get(
    "/leaderboards/{preset}",
    operation_id="getLeaderboard",
    summary="Read a leaderboard",
    dependencies=[HEAVY_READ],
    responses=problems(Code.UNAVAILABLE),
)
async def get_leaderboard(
    rankings: Rankings,
    token: OptionalToken,
    preset: Annotated[
        Preset,
        any_case,
        Path(description="The size.", openapi_examples={"Beginner": {"value": "beginner"}}),
    ],
    no_guess: Annotated[bool, Query(description="True: no-guess games. Default: false.")] = False,
    bots: Annotated[bool, Query(description="True: bots only. Default: false, no bots.")] = False,
    first_click: Annotated[
        FirstClick | None,
        any_case,
        Query(description="Default: `safe`, or `opening` with `no_guess`."),
    ] = None,
    period: Annotated[Period, any_case, Query(description="Default: `all`.")] = Period.ALL,
    limit: Annotated[int, page_limit(20, maximum=100)] = 20,
) -> Leaderboard:
    """Each named player's fastest ranked win. With a token, `me` is the caller's own place.

    The server measures the time, but it cannot tell a person from a script.
    """
    first_click = first_click or (FirstClick.OPENING if no_guess else FirstClick.SAFE)
    category = Category(preset, no_guess, first_click, bots)
    ranking = await rankings.leaderboard(category, _DAYS[period], limit, token)
    return Leaderboard.model_validate(ranking, from_attributes=True)
