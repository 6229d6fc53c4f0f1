"""Defines the route for reading a leaderboard."""

from typing import Annotated

from fastapi import APIRouter, Path, Query

from service.db.ranks import PageRequest
from service.engine.options import FirstClick, Preset
from service.errors import Code
from service.features.players.auth import OptionalToken
from service.features.players.repository import League
from service.features.rankings.leaderboards import CURSORS, Category
from service.features.rankings.measures import Measure, Ranking
from service.features.rankings.schemas import Around, Leaderboard, Period
from service.features.rankings.service import RankingService
from service.web.paging import CURSOR, page_limit
from service.web.routing import JsonRoute, problems, provide
from service.web.schemas import any_case
from service.web.validation import InvalidRequest

router = APIRouter(prefix="/v1", tags=["Rankings"], route_class=JsonRoute)

Rankings = Annotated[RankingService, provide(RankingService)]

_DAYS = {Period.ALL: None, Period.MONTH: 30, Period.WEEK: 7, Period.DAY: 1}

PresetInPath = Annotated[
    Preset,
    any_case,
    Path(
        description="The preset is the board's size.",
        openapi_examples={"Beginner": {"value": "beginner"}},
    ),
]
BotsOnly = Annotated[
    bool,
    Query(description="Set this to true to list only bots. By default, only people are listed."),
]
ByMeasure = Annotated[
    Measure,
    any_case,
    Query(description="Wins are ranked by this measure. The default is `time`."),
]
NoFlagsOnly = Annotated[
    bool,
    Query(
        description="Set this to true to count only wins in which the player never placed a flag. "
        "By default, all wins count."
    ),
]
AroundMe = Annotated[
    Around | None,
    any_case,
    Query(
        description="Set this to `me` to get the page that you are on, if you are ranked. "
        "It is ignored if you send `cursor`."
    ),
]


@router.get(
    "/leaderboards/{preset}",
    operation_id="getLeaderboard",
    summary="Read a leaderboard",
    responses=problems(Code.UNAVAILABLE),
)
async def get_leaderboard(
    rankings: Rankings,
    token: OptionalToken,
    preset: PresetInPath,
    by: ByMeasure = Measure.TIME,
    no_flags: NoFlagsOnly = False,
    no_guess: Annotated[
        bool, Query(description="Set this to true for no-guess games. The default is false.")
    ] = False,
    bots: BotsOnly = False,
    first_click: Annotated[
        FirstClick | None,
        any_case,
        Query(description="The default is `safe`, or `opening` if `no_guess` is true."),
    ] = None,
    period: Annotated[Period, any_case, Query(description="The default is `all`.")] = Period.ALL,
    limit: Annotated[int, page_limit(20, maximum=100)] = 20,
    cursor: Annotated[str | None, CURSOR] = None,
    around: AroundMe = None,
) -> Leaderboard:
    """Lists the best ranked win of each player who has a name, by time, speed or efficiency. If you
    send a token, `me` is your own entry. A new win appears at once, except in a day, week or month
    with over 10,000 wins, whose leaderboards may be up to a minute old.

    The server measures each game's time, but it cannot tell a person from a script.
    """
    cursors = CURSORS[by]
    if cursor is not None and not cursors.accepts(cursor):
        detail = "Give a `next_cursor` of this list, unchanged, and keep the same `by`."
        raise InvalidRequest.at("/query/cursor", detail)
    first_click = first_click or (FirstClick.OPENING if no_guess else FirstClick.SAFE)
    category = Category(preset, no_guess, first_click, League.BOTS if bots else League.PEOPLE)
    page = PageRequest(limit, cursors.decode(cursor), None, around_player=around is Around.ME)
    return await rankings.leaderboard(category, Ranking(by, no_flags), _DAYS[period], page, token)
