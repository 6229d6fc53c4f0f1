"""A typed client of the HTTP API, with the calls that the terminal game makes."""

from typing import TypeVar
from urllib.parse import quote

import httpx
from pydantic import ValidationError

from service.features.coach.schemas import GameAnalysis, Hint, Review
from service.features.games.creation_schemas import NewGame
from service.features.games.move_schemas import CellMove, MoveAction, MoveResult
from service.features.games.schemas import Game, Problem
from service.features.players.schemas import PlayerWithToken
from service.features.puzzles.schemas import NewPuzzle, Puzzle, PuzzleAnswer, Training
from service.features.server.schemas import Config
from service.web.schemas import Reply, RequestBody

R = TypeVar("R", bound=Reply)

# The slowest replies are the solver's, which take up to five seconds.
TIMEOUT = httpx.Timeout(15, connect=5)


class ProblemError(Exception):
    """The service refused the request."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.detail)
        self.problem = problem


class NoReply(Exception):
    """The server could not be reached, hung up or timed out. A move may still have been played."""


class UnexpectedReply(Exception):
    """The reply is not one that the Minesweeper API would give."""


class Client:
    """Calls the API through `http`, whose `base_url` must be the service's address.

    Rows and columns count from 0.
    """

    def __init__(self, http: httpx.Client) -> None:
        self._http = http
        # Training needs a player, so the first call of `training` signs up a guest. Games are
        # created without this token, so they have no owner.
        self._guest_token: str | None = None

    def config(self) -> Config:
        return self._call(Config, "GET", "/v1/config")

    def create_game(self, body: NewGame) -> Game:
        return self._call(Game, "POST", "/v1/games", body)

    def move(self, game_id: str, action: MoveAction, row: int, col: int) -> MoveResult:
        return self._call(MoveResult, "POST", _path(game_id, action), CellMove(row=row, col=col))

    def resign(self, game_id: str) -> Game:
        return self._call(Game, "POST", _path(game_id, "resign"))

    def hint(self, game_id: str) -> Hint:
        return self._call(Hint, "POST", _path(game_id, "hint"))

    def analysis(self, game_id: str) -> GameAnalysis:
        return self._call(GameAnalysis, "POST", _path(game_id, "analysis"))

    def review(self, game_id: str) -> Review:
        return self._call(Review, "GET", _path(game_id, "review"))

    def training(self) -> Training:
        if self._guest_token is None:
            self._guest_token = self._call(PlayerWithToken, "POST", "/v1/players").token
        return self._call(Training, "GET", "/v1/players/me/training", token=self._guest_token)

    def create_puzzle(self, body: NewPuzzle) -> Puzzle:
        return self._call(Puzzle, "POST", "/v1/puzzles", body, token=self._guest_token)

    def answer(self, puzzle_id: str, row: int, col: int) -> Puzzle:
        path, body = (
            f"/v1/puzzles/{quote(puzzle_id, safe='')}/answer",
            PuzzleAnswer(row=row, col=col),
        )
        return self._call(Puzzle, "POST", path, body, token=self._guest_token)

    def _call(
        self,
        model: type[R],
        method: str,
        path: str,
        body: RequestBody | dict[str, object] | None = None,
        token: str | None = None,
    ) -> R:
        headers = {"Authorization": f"Bearer {quote(token)}"} if token else {}
        if isinstance(body, RequestBody):
            body = body.model_dump(mode="json", exclude_none=True)
        try:
            response = self._http.request(method, path, json=body, headers=headers)
        except httpx.RequestError as error:
            raise NoReply(str(error) or type(error).__name__) from error
        if response.is_success:
            return _read(model, response)
        if response.has_redirect_location:
            raise UnexpectedReply(f"a redirect to {response.headers['location']}")
        raise ProblemError(_read(Problem, response))


def _path(game_id: str, action: str) -> str:
    return f"/v1/games/{quote(game_id, safe='')}/{action}"


def _read(model: type[R], response: httpx.Response) -> R:
    try:
        reply = model.model_validate_json(response.content)
    except ValidationError as error:
        kind = response.headers.get("content-type", "no content type").partition(";")[0]
        raise UnexpectedReply(f"HTTP {response.status_code}, {kind}") from error
    game = reply.game if isinstance(reply, Problem) else reply
    if isinstance(game, Game | Puzzle) and not _board_fits(game):
        raise UnexpectedReply("a board that is not the size of its game")
    return reply


def _board_fits(game: Game | Puzzle) -> bool:
    return len(game.board) == game.rows > 0 and all(len(row) == game.cols > 0 for row in game.board)
