"""Streams of server-sent events."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Annotated, Any

from fastapi import APIRouter, Header, Query, Response

from service.errors import Code
from service.features.games.routes import READ_ERRORS, GameId
from service.features.games.schemas import Game, game_not_found
from service.features.live.feed import CHALLENGE, GAME, Change, Feed, Snapshot
from service.features.live.schemas import Gone
from service.web.rate_limits import Limiter
from service.web.routing import JsonRoute, problems, provide
from service.web.schemas import FieldCode
from service.web.streaming import LimitedStream
from service.web.validation import InvalidRequest

router = APIRouter(prefix="/v1", tags=["Live games"], route_class=JsonRoute)

LiveFeed = Annotated[Feed, provide(Feed)]

MAX_FOLLOWED = 50
_HEARTBEAT = ": still here\n\n"


class EventStream(LimitedStream):
    """Not FastAPI's own, which turns a 404 into an empty 200 and writes an invalid spec."""

    media_type = "text/event-stream"


@router.get(
    "/games/{id}/events",
    operation_id="watchGame",
    summary="Follow a game",
    response_class=EventStream,
    responses={
        200: {"model": Game, "description": "Events named `game`. This is the data of each."},
        204: {"description": "`Last-Event-ID` names the finished game's last version."},
        **problems(*READ_ERRORS, Code.RATE_LIMITED),
    },
)
async def watch_game(
    game_id: GameId,
    feed: LiveFeed,
    limiter: Limiter,
    last_event_id: Annotated[
        str | None,
        Header(alias="Last-Event-ID", description="`EventSource` sends it when it reconnects."),
    ] = None,
) -> Response:
    """Server-sent events named `game`, each with a `Game` as its data and the version as its id:
    one at once, then one after each change. A slow reader may skip to the latest. A comment comes
    every 15 seconds. The stream closes when the game ends or is deleted.

    Use `curl -N` or `EventSource`, which never reconnects after a 429 or a 503: make a new one
    then. Swagger UI shows nothing until the stream closes.
    """
    [first] = await feed.current(GAME, [game_id])
    if not isinstance(first, Snapshot):
        raise game_not_found()
    if first.is_final and last_event_id == str(first.version):
        return Response(status_code=204)
    return EventStream(_until_the_end(feed, first), limiter.stream())


def page_router(event_data: object) -> APIRouter:
    """`event_data` is the union of the schemas of the sources' events, which `app.py` knows."""
    page = APIRouter(prefix="/v1", tags=["Live games"], route_class=JsonRoute)
    page.add_api_route(
        "/events",
        watch_events,
        operation_id="watchEvents",
        summary="Follow games and challenges",
        response_class=EventStream,
        responses={
            200: {"model": event_data, "description": "The data of each kind of event."},
            **problems(Code.RATE_LIMITED, Code.UNAVAILABLE),
        },
    )
    return page


def _ids_of(name: str) -> Any:
    return Query(max_length=MAX_FOLLOWED, description=f"A {name}'s `id`. It may repeat.")


async def watch_events(
    feed: LiveFeed,
    limiter: Limiter,
    game: Annotated[list[str] | None, _ids_of(GAME)] = None,
    challenge: Annotated[list[str] | None, _ids_of(CHALLENGE)] = None,
) -> Response:
    """One stream for a whole page: a browser allows only six connections to a host. It follows 1
    to 50 ids in all, and sends an event for each at once and after each change:

    - `game`: a Game, as the game's own stream sends it but without an event id. A lost game comes
      again, at the same `version`, when its challenge's close shows its mines.
    - `challenge`: a ChallengeEvent, within a second of the change.
    - `gone`: for an id that is unknown or deleted.

    A comment comes every 15 seconds, and the stream stays open until you close it. Use
    `curl -N` or `EventSource`, which never reconnects after a 429 or a 503: make a new one then.
    Swagger UI cannot show a stream that stays open.
    """
    game, challenge = game or [], challenge or []
    if not 1 <= len(game + challenge) <= MAX_FOLLOWED:
        raise InvalidRequest.at(
            "/query/game",
            f"Give 1 to {MAX_FOLLOWED} ids in all, as `game` or `challenge`.",
            FieldCode.OUT_OF_RANGE if game + challenge else FieldCode.MISSING,
        )
    first = await feed.current(GAME, game) + await feed.current(CHALLENGE, challenge)
    return EventStream(_until_closed(feed, first), limiter.stream())


async def _until_closed(feed: Feed, first: list[Change]) -> AsyncGenerator[str]:
    async with aclosing(feed.follow(first)) as changes:
        async for change in changes:
            if change is None:
                yield _HEARTBEAT
            elif isinstance(change, Snapshot):
                yield f"event: {change.topic.source}\ndata: {change.render()}\n\n"
            else:
                # The id is the client's own text. As ASCII JSON it cannot break out of the event.
                data = Gone(id=change.id).model_dump_json(ensure_ascii=True)
                yield f"event: gone\ndata: {data}\n\n"


async def _until_the_end(feed: Feed, first: Snapshot) -> AsyncGenerator[str]:
    async with aclosing(feed.follow([first])) as changes:
        async for change in changes:
            if change is None:
                yield _HEARTBEAT
                continue
            if isinstance(change, Snapshot):
                yield f"event: {GAME}\nid: {change.version}\ndata: {change.render()}\n\n"
            if not isinstance(change, Snapshot) or change.is_final:
                return
