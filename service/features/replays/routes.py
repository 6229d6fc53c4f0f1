"""Defines the route that imports a replay file."""

import hashlib
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from service.db.idempotency import Attempt
from service.engine.view import VisibleGame
from service.errors import Code
from service.features.games.routes import READ_ERRORS, Games
from service.features.games.schemas import Game, game_reply
from service.features.players.auth import OptionalToken
from service.features.players.idempotency import Idempotency
from service.features.replays.refusals import unreadable_replay
from service.features.replays.service import ImportService
from service.formats.recording import ReplayFormat, UnreadableReplay
from service.web.rate_limits import Limiter, RateLimit
from service.web.routing import problems, provide
from service.web.schemas import any_case
from service.web.uploads import UploadedFile, UploadRoute, file_body

router = APIRouter(prefix="/v1/replays", tags=["Games"], route_class=UploadRoute)

_FORMAT = Query(alias="format", description="The file's format, which is the ending of its name.")


@router.post(
    "",
    operation_id="importReplay",
    summary="Import a replay file",
    status_code=201,
    openapi_extra=file_body("The replay file, of up to 2 MiB."),
    responses=problems(
        Code.UNAUTHORIZED,
        Code.BANNED,
        Code.UNREADABLE_REPLAY,
        Code.RATE_LIMITED,
        Code.IDEMPOTENCY_KEY_REUSED,
        *READ_ERRORS,
    ),
)
async def import_replay(
    replay_format: Annotated[ReplayFormat, any_case, _FORMAT],
    file: UploadedFile,
    imports: Annotated[ImportService, provide(ImportService)],
    games: Games,
    token: OptionalToken,
    key: Idempotency,
    limiter: Limiter,
    request: Request,
    response: Response,
) -> Game:
    """Turns a replay from Minesweeper Arbiter (`avf`), Metasweeper (`evf`), Minesweeper Clone 0.97
    (`mvf`) or Viennasweeper (`rmv`) into a finished game. You can then review it, make puzzles from
    its mistakes, and play its board again. If you send a token, the game belongs to you.

    Only the board and the clicks are kept from the file. A game that the file leaves unfinished is
    `resigned`. The game is unranked as `imported`, and is in no statistic and no public list.

    An import counts as a new game and as a solver call for the rate limits.
    """

    async def create(attempt: Attempt) -> VisibleGame:
        limiter.hit(RateLimit.GAMES)
        limiter.hit(RateLimit.SOLVER_CALLS)
        try:
            return await imports.import_file(replay_format, file, token, attempt)
        except UnreadableReplay as error:
            content_type = request.headers.get("content-type")
            raise unreadable_replay(error.fault, replay_format, file, content_type) from None

    content = [replay_format, hashlib.sha256(file).hexdigest()]
    game = await key.once(create, lambda first: games.get(first.resource), content=content)
    response.headers["Location"] = f"/v1/games/{game.id}"
    return game_reply(game)
