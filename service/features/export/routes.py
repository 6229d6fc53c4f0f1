"""Defines the routes that download a player's data and a game's files."""

from typing import Annotated, Any

from fastapi import APIRouter, Response

from service.errors import Code
from service.features.export.game_files import GameFileService
from service.features.export.schemas import ExportLine
from service.features.export.service import ExportService
from service.features.games.routes import MINE_ERRORS, GameId
from service.features.players.auth import CurrentCaller
from service.web.language import ReplyLanguage, language_headers
from service.web.rate_limits import Limiter
from service.web.routing import JsonRoute, costly, problems, provide
from service.web.streaming import LimitedStream

router = APIRouter(prefix="/v1", route_class=JsonRoute)

GameFiles = Annotated[GameFileService, provide(GameFileService)]


class JsonLines(LimitedStream):
    media_type = "application/x-ndjson"


@router.get(
    "/players/me/export",
    operation_id="exportMe",
    summary="Export your data",
    tags=["Players"],
    response_class=JsonLines,
    responses={
        200: {
            "model": ExportLine,
            "description": "Each line is one JSON object. This schema describes a single line.",
        },
        **problems(Code.RATE_LIMITED),
    },
)
async def export_me(
    caller: CurrentCaller,
    exports: Annotated[ExportService, provide(ExportService)],
    limiter: Limiter,
    language: ReplyLanguage,
) -> Response:
    """Downloads all your data as JSON lines. The `type` field of each line says what the line
    holds. There is one `player` line, and a line for each `result`, `game` (with its log),
    `membership`, `challenge`, `tournament`, `rating` and `puzzle`. A `training` line comes last if
    you have answered a puzzle. Skip any type that you do not know. The export contains no hidden
    mines, no invitation codes, and no solutions of puzzles that are still open.

    While the export runs, it counts towards your limit of open streams. If the server fails partway
    through, it breaks the connection, so an export that ends normally is complete.
    """
    reply = JsonLines(exports.lines(caller.player, language), limiter.stream())
    reply.headers.update(language_headers(language))
    return reply


class Download(Response):
    media_type = "application/octet-stream"

    @classmethod
    def named(cls, name: str, content: bytes) -> "Download":
        return cls(content, headers={"Content-Disposition": f'attachment; filename="{name}"'})


def _game_file(description: str, *codes: Code) -> dict[str, Any]:
    content = {Download.media_type: {"schema": {"type": "string", "format": "binary"}}}
    return {
        "tags": ["Games"],
        "response_class": Download,
        "responses": {200: {"description": description, "content": content}}
        | problems(*MINE_ERRORS, *codes),
    }


@router.get(
    "/games/{id}/replay.evf",
    operation_id="getReplayEvf",
    summary="Download a replay",
    **_game_file("The body is a replay file in EVF version 4.", Code.NOT_CLASSIC),
)
async def get_replay_evf(game_id: GameId, files: GameFiles) -> Response:
    """Downloads a replay of a finished game whose mines are visible. The file is in EVF, the format
    of the Metasweeper program. You can open it in Metasweeper, or read it with that program's
    library `ms-toollib`, as our tests do. The file has no checksum, so ranking sites will not
    accept it.
    """
    # The download fails unless the id belongs to a game, and a game's id has only characters that
    # are safe in a header.
    return Download.named(f"{game_id}.evf", await files.evf(game_id))


@router.get(
    "/games/{id}/board.mbf",
    operation_id="getBoardMbf",
    summary="Download the mines",
    **_game_file("The body is a board file in the MBF format."),
)
@costly
async def get_board_mbf(game_id: GameId, files: GameFiles) -> Response:
    """Downloads the board of a finished game whose mines are visible. You can play or study the
    board in another program that reads MBF files.
    """
    return Download.named(f"{game_id}.mbf", await files.mbf(game_id))
