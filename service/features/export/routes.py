"""The export."""

from typing import Annotated

from fastapi import APIRouter, Response

from service.errors import Code
from service.features.export.schemas import ExportedGame, ExportedPlayer, ExportedResult
from service.features.export.service import ExportService
from service.features.players.auth import CurrentCaller
from service.web.client_address import ClientAddress
from service.web.rate_limits import Limiter
from service.web.routing import JsonRoute, problems, provide
from service.web.streaming import LimitedStream

router = APIRouter(prefix="/v1", tags=["Players"], route_class=JsonRoute)


class JsonLines(LimitedStream):
    media_type = "application/x-ndjson"


@router.get(
    "/players/me/export",
    operation_id="exportMe",
    summary="Export your data",
    response_class=JsonLines,
    responses={
        200: {
            "model": ExportedPlayer | ExportedResult | ExportedGame,
            "description": "One JSON object on each line. This is the schema of a line.",
        },
        **problems(Code.RATE_LIMITED),
    },
)
async def export_me(
    caller: CurrentCaller,
    exports: Annotated[ExportService, provide(ExportService)],
    limiter: Limiter,
    client: ClientAddress,
) -> Response:
    """The `player`, then each `result`, then each `game` with its log, as the `type` of each line
    says. It holds no hidden mine. It counts as an open stream while it runs. If the server fails
    midway it breaks the connection, so an export that ends normally is complete."""
    return JsonLines(exports.lines(caller.player, client), limiter.stream(client))
