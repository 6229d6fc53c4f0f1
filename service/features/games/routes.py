"""Defines the routes that create, read, pause, resume, resign and delete games."""

from typing import Annotated

from fastapi import APIRouter, Path, Response
from fastapi.responses import PlainTextResponse

from service.db.idempotency import Attempt
from service.engine.view import VisibleGame
from service.errors import Code
from service.features.games.creation import GameFactory
from service.features.games.creation_schemas import NewGame, Replay
from service.features.games.schemas import Game, game_reply
from service.features.games.service import GameService
from service.features.games.updates import GameRequest
from service.features.players.auth import OptionalToken
from service.features.players.idempotency import Idempotency
from service.formats.board_text import board_text
from service.web.fast_path import on_fast_path
from service.web.rate_limits import Limiter, RateLimit
from service.web.routing import JsonRoute, costly, examples, problems, provide

router = APIRouter(prefix="/v1/games", tags=["Games"], route_class=JsonRoute)

Games = Annotated[GameService, provide(GameService)]
GameId = Annotated[str, Path(alias="id", description="The `id` of a game.")]

# Any route that reads a game can answer with these error codes.
READ_ERRORS = (Code.GAME_NOT_FOUND, Code.UNAVAILABLE)
# Any route that changes a game can answer with these.
CHANGE_ERRORS = (*READ_ERRORS, Code.UNAUTHORIZED, Code.FORBIDDEN, Code.BANNED)
# Any route that plays in a game can answer with these.
PLAY_ERRORS = (*CHANGE_ERRORS, Code.GAME_OVER, Code.GAME_PAUSED, Code.MOVE_LIMIT)
# Any route that needs a finished game's mines can answer with these.
MINE_ERRORS = (*READ_ERRORS, Code.GAME_NOT_OVER, Code.CHALLENGE_OPEN, Code.MINES_HIDDEN)
_CONTROL_ERRORS = (*CHANGE_ERRORS, Code.GAME_NOT_STARTED, Code.GAME_OVER)

_NEW_GAMES = examples(
    {
        "A beginner game": {"preset": "beginner"},
        "An expert game that needs no guess": {"preset": "expert", "no_guess": True},
        "A hard puzzle": {"preset": "intermediate", "no_guess": True, "difficulty": "hard"},
        "Three lives, and no losing to a forced guess": {"lives": 3, "forgiving": True},
        "A game to play with friends, for a player with a token": {"coop": True},
        "A custom size": {"rows": 12, "cols": 20, "mines": 40, "first_click": "opening"},
        "The same board every time": {
            "preset": "beginner",
            "seed": 7,
            "start": {"row": 4, "col": 4},
        },
        "Your own layout": {"layout": ["0010", "0000", "0001"]},
    }
)


@router.post(
    "",
    operation_id="createGame",
    summary="Create a game",
    status_code=201,
    responses=problems(
        Code.UNAUTHORIZED,
        Code.BANNED,
        Code.OUT_OF_BOUNDS,
        Code.NO_GUESS_UNAVAILABLE,
        Code.RATE_LIMITED,
        Code.IDEMPOTENCY_KEY_REUSED,
        Code.CHALLENGE_NOT_FOUND,
        *MINE_ERRORS,
    ),
)
async def create_game(
    body: Annotated[NewGame, _NEW_GAMES],
    factory: Annotated[GameFactory, provide(GameFactory)],
    games: Games,
    token: OptionalToken,
    key: Idempotency,
    limiter: Limiter,
    response: Response,
) -> Game:
    """Creates a game. If you send no token, anyone who has the game's `id` may play it. If you send
    a token, the game belongs to you, and others may only watch. An unknown token is refused.

    The clock starts at the first reveal, which is also when random mines are placed. The exception
    is a no-guess board, whose mines are placed when the game is created.
    """

    async def create(attempt: Attempt) -> VisibleGame:
        if isinstance(replay := body.replay(), Replay):
            limiter.hit(RateLimit.GAMES, replay.cost_in_games)
            return await factory.replay(replay, token, attempt)
        if replay:
            limiter.hit(RateLimit.GAMES)
            return await factory.replay_challenge(replay, token, attempt)
        options = body.options()
        limiter.hit(RateLimit.GAMES)
        return await factory.create(options, body.seed, body.layout, token, attempt)

    game = await key.once(create, lambda first: games.get(first.resource))
    response.headers["Location"] = f"/v1/games/{game.id}"
    return game_reply(game)


@router.get(
    "/{id}", operation_id="getGame", summary="Read a game", responses=problems(*READ_ERRORS)
)
@on_fast_path
async def get_game(game_id: GameId, games: Games) -> Game:
    """Returns the game's visible board, status and clock. Anyone who has the id may read a game."""
    return game_reply(await games.get(game_id))


@router.get(
    "/{id}/board.txt",
    operation_id="getBoardText",
    summary="Read the board as text",
    response_class=PlainTextResponse,
    responses=problems(*READ_ERRORS),
)
@costly
async def get_board_text(game_id: GameId, games: Games) -> str:
    """Draws the board for a terminal. Rows and columns are numbered from 0, and zeros are blank.

    `*` is a hidden cell, `#` is a flag, and `?` is a question mark. A number counts the mines
    around its cell. `X` is a mine that was opened. After a loss, `M` is an unflagged mine, and `!`
    is a flag on a safe cell.
    """
    return board_text((await games.get(game_id)).view.board)


@router.post(
    "/{id}/pause",
    operation_id="pause",
    summary="Pause",
    responses=problems(*_CONTROL_ERRORS, Code.MOVE_LIMIT, Code.CHALLENGE_OPEN),
)
async def pause(game_id: GameId, games: Games, token: OptionalToken) -> Game:
    """Stops the clock, and makes the game unranked. Until the game is resumed, it can only be read,
    resigned or deleted. Pausing a paused game changes nothing."""
    return game_reply(await games.pause(GameRequest(game_id, token)))


@router.post(
    "/{id}/resume",
    operation_id="resume",
    summary="Resume",
    responses=problems(*_CONTROL_ERRORS, Code.MOVE_LIMIT),
)
async def resume(game_id: GameId, games: Games, token: OptionalToken) -> Game:
    """Starts the clock again. In a co-op game, any member may do so. Resuming a running game
    changes nothing."""
    return game_reply(await games.resume(GameRequest(game_id, token)))


@router.post(
    "/{id}/resign", operation_id="resign", summary="Resign", responses=problems(*_CONTROL_ERRORS)
)
async def resign(game_id: GameId, games: Games, token: OptionalToken) -> Game:
    """Ends a running or paused game. Resigning counts as a loss, and shows the mines as a loss
    does. If the game is part of a match, you concede the match."""
    return game_reply(await games.resign(GameRequest(game_id, token)))


@router.delete(
    "/{id}",
    operation_id="deleteGame",
    summary="Delete a game",
    status_code=204,
    responses=problems(*CHANGE_ERRORS),
)
async def delete_game(game_id: GameId, games: Games, token: OptionalToken) -> None:
    """Deletes the game and its log, and closes its event streams. Statistics and rankings do not
    change.

    If the game is in a race that has not opened, deleting it frees your place, and you may enter
    again. Deleting an unfinished game of a match concedes the match, even during the countdown.
    In a tournament, a deleted game counts as finished, and its board is not dealt again.
    """
    await games.delete(game_id, token)
