"""Statistics and leaderboards."""

from typing import Annotated

from fastapi import Path, Query, Request

from service.engine.options import FirstClick, Preset
from service.errors import Code
from service.features.players.schemas import Leaderboard, Period, PresetStats, Stats
from service.features.rankings import service as rankings
from service.web.client_address import context_of, token_of
from service.web.paging import limit_of
from service.web.routing import NEEDS_PLAYER, Auth, Router
from service.web.schemas import any_case

router = Router("/v1", "Rankings")

_DAYS = {Period.ALL: None, Period.WEEK: 7, Period.DAY: 1}


@router.operation(
    "GET /players/me/stats", "getMyStats", "Read your statistics", *NEEDS_PLAYER, auth=Auth.REQUIRED
)
async def get_my_stats(request: Request) -> Stats:
    """Counts your finished games on the presets, leaving out those with a `seed` or a `layout`.
    Resigning is a loss."""
    records = await rankings.records_of(context_of(request), token_of(request))
    return Stats(
        items=[
            PresetStats(**record._asdict(), win_rate=record.won / record.played)
            for record in records
        ]
    )


@router.operation(
    "GET /leaderboards/{preset}",
    "getLeaderboard",
    "Read a leaderboard",
    Code.INVALID_REQUEST,
    Code.UNAVAILABLE,
    auth=Auth.OPTIONAL,
)
async def get_leaderboard(
    request: Request,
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
    limit: Annotated[int, limit_of(20, most=100)] = 20,
) -> Leaderboard:
    """Each named player's fastest ranked win. With a token, `me` is the caller's own place.

    The server keeps the time, but it cannot tell a person from a script.
    """
    ranking = await rankings.leaderboard(
        context_of(request),
        token_of(request),
        preset,
        no_guess=no_guess,
        first_click=first_click,
        bots=bots,
        days=_DAYS[period],
        limit=limit,
    )
    return Leaderboard.model_validate(ranking, from_attributes=True)
