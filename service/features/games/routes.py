"""Creating, reading, pausing, resigning and deleting games."""

from fastapi import Request
from fastapi.responses import PlainTextResponse

from service.engine.log import Action
from service.errors import Code
from service.features.games import creation as creating
from service.features.games import move_service as playing
from service.features.games import service as games
from service.features.games.new_game import NewGame
from service.features.games.schemas import Game, game_reply
from service.formats.board_text import board_text
from service.web.client_address import context_of, spend, token_of
from service.web.rate_limits import Allowance
from service.web.routing import CHANGES_GAME, READS_GAME, Auth, GameId, Router, set_location

router = Router("/v1/games", "Games")

_CONTROLS_GAME = (*CHANGES_GAME, Code.GAME_NOT_STARTED, Code.GAME_OVER)


@router.operation(
    "POST",
    "createGame",
    "Create a game",
    Code.UNAUTHORIZED,
    Code.OUT_OF_BOUNDS,
    Code.NO_GUESS_UNAVAILABLE,
    Code.RATE_LIMITED,
    Code.UNAVAILABLE,
    auth=Auth.OPTIONAL,
    examples={
        "A beginner game": {"preset": "beginner"},
        "An expert game that needs no guess": {"preset": "expert", "no_guess": True},
        "A custom size": {"rows": 12, "cols": 20, "mines": 40, "first_click": "opening"},
        "The same board every time": {"preset": "beginner", "seed": 7},
        "Your own layout": {"layout": ["0010", "0000", "0001"]},
    },
    status_code=201,
)
async def create_game(request: Request, body: NewGame) -> Game:
    """Without a token, whoever has the game's `id` may play it. With one, the game is that
    player's and others may only watch; an unknown token is refused.

    The clock starts at the first reveal, which is also when random mines are laid.
    """
    order = body.order()
    client = spend(request, Allowance.GAMES)
    game = await creating.create_game(context_of(request), client, token_of(request), order)
    set_location(request, f"/v1/games/{game.id}")
    return game_reply(game)


@router.operation("GET /{id}", "getGame", "Read a game", *READS_GAME)
async def get_game(request: Request, game_id: GameId) -> Game:
    """The visible board, the status and the clock. Anyone with the id may read them."""
    return game_reply(await games.get_game(context_of(request), game_id))


@router.operation(
    "GET /{id}/board.txt",
    "getBoardText",
    "Read the board as text",
    *READS_GAME,
    response_class=PlainTextResponse,
)
async def get_board_text(request: Request, game_id: GameId) -> str:
    """The board drawn for a terminal, with row and column numbers from 0 and zeros blank."""
    game = await games.get_game(context_of(request), game_id)
    return board_text(game.view.board)


@router.operation(
    "POST /{id}/pause", "pause", "Pause", *_CONTROLS_GAME, Code.MOVE_LIMIT, auth=Auth.OPTIONAL
)
async def pause(request: Request, game_id: GameId) -> Game:
    """Stops the clock, and makes the game unranked. Until it is resumed it can only be read,
    resigned or deleted. Pausing a paused game changes nothing."""
    return await _control(request, game_id, Action.PAUSE)


@router.operation(
    "POST /{id}/resume", "resume", "Resume", *_CONTROLS_GAME, Code.MOVE_LIMIT, auth=Auth.OPTIONAL
)
async def resume(request: Request, game_id: GameId) -> Game:
    """Starts the clock again. Resuming a running game changes nothing."""
    return await _control(request, game_id, Action.RESUME)


@router.operation("POST /{id}/resign", "resign", "Resign", *_CONTROLS_GAME, auth=Auth.OPTIONAL)
async def resign(request: Request, game_id: GameId) -> Game:
    """Ends a running or paused game. It counts as a loss, and shows the mines as a loss does."""
    return await _control(request, game_id, Action.RESIGN)


@router.operation(
    "DELETE /{id}",
    "deleteGame",
    "Delete a game",
    *CHANGES_GAME,
    auth=Auth.OPTIONAL,
    status_code=204,
)
async def delete_game(request: Request, game_id: GameId) -> None:
    """Removes the game and its log, and closes its streams. No statistic or ranking changes."""
    await games.delete_game(context_of(request), game_id, token_of(request))


async def _control(request: Request, game_id: str, action: Action) -> Game:
    game = await playing.control(context_of(request), game_id, token_of(request), action)
    return game_reply(game)
