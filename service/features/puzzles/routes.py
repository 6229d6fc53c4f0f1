"""Defines the routes for puzzles and training."""

from typing import Annotated

from fastapi import APIRouter, Path, Response

from service.db.idempotency import Attempt
from service.engine.grid import Point
from service.errors import Code
from service.features.games.routes import READ_ERRORS
from service.features.players.auth import CurrentCaller, OptionalToken
from service.features.players.idempotency import Idempotency
from service.features.puzzles import schemas
from service.features.puzzles.puzzle import VisiblePuzzle
from service.features.puzzles.service import PuzzleService
from service.languages import Language
from service.web.language import ReplyLanguage
from service.web.rate_limits import Limiter, RateLimit
from service.web.routing import JsonRoute, examples, problems, provide

router = APIRouter(prefix="/v1", tags=["Puzzles"], route_class=JsonRoute)

Puzzles = Annotated[PuzzleService, provide(PuzzleService)]
PuzzleId = Annotated[str, Path(alias="id", description="The `id` of a puzzle.")]

_READ_ERRORS = (Code.PUZZLE_NOT_FOUND, Code.UNAVAILABLE)
_WRITE_ERRORS = (Code.UNAUTHORIZED, Code.BANNED)
_NEW_PUZZLES = examples(
    {
        "A 1-2-1": {"theme": "1-2-1"},
        "Your next theme": {},
        "The last mistake of a game": {"from_game": "paste a finished game's id here"},
    }
)
_ANSWERS = examples({"The top left cell": {"row": 0, "col": 0}})


@router.post(
    "/puzzles",
    operation_id="createPuzzle",
    summary="Create a puzzle",
    status_code=201,
    responses=problems(
        *_WRITE_ERRORS,
        *READ_ERRORS,
        Code.GAME_NOT_OVER,
        Code.CHALLENGE_OPEN,
        Code.NO_MISTAKE,
        Code.RATE_LIMITED,
        Code.IDEMPOTENCY_KEY_REUSED,
        Code.PUZZLE_NOT_FOUND,
    ),
)
async def create_puzzle(
    body: Annotated[schemas.NewPuzzle, _NEW_PUZZLES],
    puzzles: Puzzles,
    token: OptionalToken,
    key: Idempotency,
    limiter: Limiter,
    language: ReplyLanguage,
    response: Response,
) -> schemas.Puzzle:
    """Creates a puzzle from a new 9x9 board, or from a mistake in a finished game. If you send a
    token, the puzzle belongs to you. Your answer then counts in your training, unless the puzzle
    came from a game. For the rate limits, this request counts as both a new game and a solver
    call."""
    body.check()

    async def create(attempt: Attempt) -> VisiblePuzzle:
        limiter.hit(RateLimit.GAMES)
        limiter.hit(RateLimit.SOLVER_CALLS)
        if body.from_game is None:
            return await puzzles.create(body.theme, token, attempt)
        return await puzzles.create_from_game(body.from_game, body.version, token, attempt)

    puzzle = await key.once(create, lambda first: puzzles.get(first.resource))
    response.headers["Location"] = f"/v1/puzzles/{puzzle.id}"
    return await _reply(puzzle, puzzles, language)


@router.get(
    "/puzzles/{id}",
    operation_id="getPuzzle",
    summary="Read a puzzle",
    responses=problems(*_READ_ERRORS),
)
async def get_puzzle(
    puzzle_id: PuzzleId, puzzles: Puzzles, language: ReplyLanguage
) -> schemas.Puzzle:
    """Returns a puzzle. Anyone who has its id may read it. The solution is included once the puzzle
    has been answered."""
    return await _reply(await puzzles.get(puzzle_id), puzzles, language)


@router.post(
    "/puzzles/{id}/answer",
    operation_id="answerPuzzle",
    summary="Answer a puzzle",
    responses=problems(*_READ_ERRORS, *_WRITE_ERRORS, Code.FORBIDDEN, Code.OUT_OF_BOUNDS),
)
async def answer_puzzle(
    puzzle_id: PuzzleId,
    body: Annotated[schemas.PuzzleAnswer, _ANSWERS],
    puzzles: Puzzles,
    token: OptionalToken,
    language: ReplyLanguage,
) -> schemas.Puzzle:
    """Answers a puzzle with the closed cell (`*`) that you would open. The first answer is final
    and later answers change nothing, so this request is safe to repeat. If you choose a number or
    an opened mine (`X`), the request is refused and you may answer again. Choosing a flagged cell
    (`#`) counts as a wrong answer."""
    puzzle = await puzzles.answer(puzzle_id, Point(body.row, body.col), token)
    return await _reply(puzzle, puzzles, language)


@router.get("/players/me/training", operation_id="getMyTraining", summary="Read your training")
async def get_my_training(caller: CurrentCaller, puzzles: Puzzles) -> schemas.Training:
    """Returns your progress in each puzzle theme, and the theme that you should practise next."""
    return schemas.Training(**schemas.training_fields(await puzzles.records_of(caller.player.id)))


async def _reply(puzzle: VisiblePuzzle, puzzles: Puzzles, language: Language) -> schemas.Puzzle:
    verdict = await puzzles.judge_answer(puzzle)
    return schemas.Puzzle(**schemas.puzzle_fields(puzzle, verdict, language))
