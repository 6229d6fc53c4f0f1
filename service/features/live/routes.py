"""Defines the routes that stream server-sent events."""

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
    """A response that streams server-sent events.

    We do not use FastAPI's own class, because it turns a 404 into an empty 200, and produces an
    invalid OpenAPI spec.
    """

    media_type = "text/event-stream"


@router.get(
    "/games/{id}/events",
    operation_id="watchGame",
    summary="Follow a game",
    response_class=EventStream,
    responses={
        200: {
            "model": Game,
            "description": "The stream has events named `game`. This schema describes their data.",
        },
        204: {"description": "The game is over, and `Last-Event-ID` is already its last version."},
        **problems(*READ_ERRORS, Code.RATE_LIMITED),
    },
)
async def watch_game(
    game_id: GameId,
    feed: LiveFeed,
    limiter: Limiter,
    last_event_id: Annotated[
        str | None,
        Header(
            alias="Last-Event-ID",
            description="The id of the last event that you received. `EventSource` sends this "
            "header when it reconnects.",
        ),
    ] = None,
) -> Response:
    """Streams a game as server-sent events named `game`. Each event has a `Game` as its data, and
    the game's version as its id. You get one event at once, and another after each change. If you
    read slowly, the stream may skip to the latest state. A comment line is sent every 15 seconds as
    a heartbeat. The stream closes when the game ends or is deleted.

    Use `curl -N` or `EventSource`. An `EventSource` does not reconnect after a 429 or a 503, so
    create a new one in that case. Swagger UI shows nothing until the stream closes.
    """
    [first] = await feed.current(GAME, [game_id])
    if not isinstance(first, Snapshot):
        raise game_not_found()
    if first.is_final and last_event_id == str(first.version):
        return Response(status_code=204)
    return EventStream(_until_the_end(feed, first), limiter.stream())


def page_router(event_data: object) -> APIRouter:
    """Returns the router for `/v1/events`, the stream that follows several games and challenges.

    `event_data` is the union of the schemas of all events. `app.py` passes it in, because some of
    those schemas belong to features that this one may not import.
    """
    page = APIRouter(prefix="/v1", tags=["Live games"], route_class=JsonRoute)
    page.add_api_route(
        "/events",
        watch_events,
        operation_id="watchEvents",
        summary="Follow games and challenges",
        response_class=EventStream,
        responses={
            200: {
                "model": event_data,
                "description": "These schemas describe the data of each kind of event.",
            },
            **problems(Code.RATE_LIMITED, Code.UNAVAILABLE),
        },
    )
    return page


def _ids_of(name: str) -> Any:
    return Query(
        max_length=MAX_FOLLOWED,
        description=f"A {name}'s `id`. Repeat the parameter to follow several.",
    )


async def watch_events(
    feed: LiveFeed,
    limiter: Limiter,
    game: Annotated[list[str] | None, _ids_of(GAME)] = None,
    challenge: Annotated[list[str] | None, _ids_of(CHALLENGE)] = None,
) -> Response:
    """Follows 1 to 50 games and challenges in one stream of server-sent events. Use it when a page
    shows several of them, because a browser allows only six connections to a host.

    For each id, you get one event at once, and another after each change:

    - A `game` event has a `Game` as its data, as in the stream of a single game, but has no event
      id. A lost game is sent again, with the same `version`, when its challenge or tournament
      closes and its mines become visible.
    - A `challenge` event has a `ChallengeEvent` as its data, and comes within a second of the
      change.
    - A `gone` event says that an id is unknown or has been deleted.

    A comment line is sent every 15 seconds as a heartbeat, and the stream stays open until you
    close it. Use `curl -N` or `EventSource`. An `EventSource` does not reconnect after a 429 or a
    503, so create a new one in that case. Swagger UI cannot show a stream that stays open.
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
                # The id is text from the client. Encoding it as ASCII JSON escapes line breaks, so
                # the id cannot end this event and inject another.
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
