"""A game as a stream of server-sent events."""

from collections.abc import AsyncGenerator
from contextlib import AbstractContextManager, aclosing
from typing import Annotated

from fastapi import Header, Request, Response
from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from service.engine.view import VisibleGame
from service.errors import Code
from service.features.games.schemas import game_reply
from service.features.live import service as watching
from service.runtime import metrics
from service.web.client_address import address_of, allowances_of, context_of
from service.web.routing import READS_GAME, GameId, Router

router = Router("/v1/games", "Live games")


class EventStream(StreamingResponse):
    """Not FastAPI's own: that one turns a 404 into an empty 200 and writes an invalid spec."""

    media_type = "text/event-stream"

    def __init__(
        self,
        states: AsyncGenerator[VisibleGame | None],
        slot: AbstractContextManager[None],
        status_code: int = 200,
    ) -> None:
        self._events = _events(states)
        self._slot = slot
        # The header keeps nginx from holding events back.
        super().__init__(self._events, status_code, {"X-Accel-Buffering": "no"})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._slot, metrics.open_streams.track_inprogress():
            async with aclosing(self._events):
                if scope.get("is_head"):
                    await self._events.aclose()
                await super().__call__(scope, receive, send)


@router.operation(
    "GET /{id}/events",
    "watchGame",
    "Follow a game",
    *READS_GAME,
    Code.RATE_LIMITED,
    response_class=EventStream,
    responses={204: {"description": "`Last-Event-ID` names the finished game's last version."}},
)
async def watch_game(
    request: Request,
    game_id: GameId,
    last_event_id: Annotated[
        str | None,
        Header(alias="Last-Event-ID", description="`EventSource` sends it when it reconnects."),
    ] = None,
) -> Response:
    """Server-sent events named `game`, each with a `Game` as its data and the version as its id:
    one at once, then one after each change. A slow reader may skip to the latest. A comment comes
    every 15 seconds. The stream closes when the game ends or is deleted.

    Use `EventSource` or `curl -N`. Swagger UI shows nothing until the stream closes.
    """
    states = await watching.follow(context_of(request), game_id, last_event_id)
    if states is None:
        return Response(status_code=204)
    return EventStream(states, allowances_of(request).stream(address_of(request)))


async def _events(states: AsyncGenerator[VisibleGame | None]) -> AsyncGenerator[str]:
    async with aclosing(states):
        async for game in states:
            if game is None:
                yield ": still here\n\n"
            else:
                data = game_reply(game).model_dump_json()
                yield f"event: game\nid: {game.version}\ndata: {data}\n\n"
