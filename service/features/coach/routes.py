"""Defines the routes for hints, analyses, verdicts and reviews."""

from typing import Annotated

from fastapi import APIRouter

from service.engine.grid import Point
from service.errors import Code
from service.features.coach import schemas
from service.features.coach.explanations import FORGIVEN, UNFLAG, explain
from service.features.coach.position_schemas import Position, PositionAndCell
from service.features.coach.service import CoachService
from service.features.games.routes import PLAY_ERRORS, READ_ERRORS, GameId
from service.features.players.auth import OptionalToken
from service.web.language import ReplyLanguage
from service.web.rate_limits import Limiter, RateLimit
from service.web.routing import JsonRoute, examples, problems, provide
from service.wording import sentences

router = APIRouter(prefix="/v1", tags=["Solver"], route_class=JsonRoute)

Coach = Annotated[CoachService, provide(CoachService)]

_HINT_ERRORS = (*PLAY_ERRORS, Code.CHALLENGE_OPEN, Code.TOO_COMPLEX, Code.RATE_LIMITED)
_POSITION_ERRORS = (Code.IMPOSSIBLE_POSITION, Code.TOO_COMPLEX, Code.RATE_LIMITED, Code.UNAVAILABLE)
_WALL = {"board": ["*****", "11211"], "mines": 2}
_POSITIONS = examples({"A 1-2-1": _WALL})
_REVEALS = examples({"A mine in a 1-2-1": _WALL | {"row": 0, "col": 1}})


@router.post(
    "/games/{id}/hint",
    operation_id="getHint",
    summary="Get a hint",
    responses=problems(*_HINT_ERRORS),
)
async def get_hint(
    game_id: GameId, coach: Coach, token: OptionalToken, limiter: Limiter, language: ReplyLanguage
) -> schemas.Hint:
    """Returns the best cell to reveal next, and explains why. If a cell is provably safe, you get
    that cell and its simplest proof. Otherwise you get the guess that is most likely to win. The
    hint is added to the game's log, and makes the game unranked."""
    limiter.hit(RateLimit.SOLVER_CALLS)
    advice, flagged, is_forgiven, version = await coach.hint(game_id, token)
    words = sentences(UNFLAG, explain(advice)) if flagged else explain(advice)
    words = sentences(words, FORGIVEN) if is_forgiven else words
    fields = schemas.advice_fields(advice, language) | {"explanation": language.say(words)}
    return schemas.Hint(**fields, flagged=flagged, version=version)


@router.post(
    "/hint",
    operation_id="getPositionHint",
    summary="Get a hint for any position",
    responses=problems(*_POSITION_ERRORS),
)
async def get_position_hint(
    body: Annotated[Position, _POSITIONS], coach: Coach, limiter: Limiter, language: ReplyLanguage
) -> schemas.PositionAdvice:
    """Returns the best cell to reveal in a position that you send, and explains why. This needs no
    game and changes nothing. If no cell is open yet, the advice is a `guess`. If no safe cell is
    left to open, the request is refused."""
    limiter.hit(RateLimit.SOLVER_CALLS)
    view = body.view()
    fields = schemas.advice_fields(await coach.hint_position(view), language)
    return schemas.PositionAdvice(**fields, board=view.board)


@router.post(
    "/games/{id}/analysis",
    operation_id="analyzeGame",
    summary="Get the odds in a game",
    responses=problems(*_HINT_ERRORS, Code.GAME_NOT_STARTED),
)
async def analyze_game(
    game_id: GameId, coach: Coach, token: OptionalToken, limiter: Limiter
) -> schemas.GameAnalysis:
    """Returns the exact probability of a mine in each unopened cell, using only the open cells and
    the total number of mines. The analysis is logged as a hint, and makes the game unranked."""
    limiter.hit(RateLimit.SOLVER_CALLS)
    odds, version = await coach.analyse_game(game_id, token)
    return schemas.GameAnalysis(**schemas.analysis_fields(odds), version=version)


@router.post(
    "/analysis",
    operation_id="analyzePosition",
    summary="Get the odds in any position",
    responses=problems(*_POSITION_ERRORS),
)
async def analyze_position(
    body: Annotated[Position, _POSITIONS], coach: Coach, limiter: Limiter
) -> schemas.Analysis:
    """Returns the exact probability of a mine in each unopened cell of a position that you send.
    This needs no game and changes nothing."""
    limiter.hit(RateLimit.SOLVER_CALLS)
    return schemas.Analysis(**schemas.analysis_fields(await coach.analyse_position(body.view())))


@router.post(
    "/verdict",
    operation_id="getVerdict",
    summary="Judge a move in any position",
    responses=problems(
        Code.IMPOSSIBLE_POSITION, Code.OUT_OF_BOUNDS, Code.RATE_LIMITED, Code.UNAVAILABLE
    ),
)
async def get_verdict(
    body: Annotated[PositionAndCell, _REVEALS],
    coach: Coach,
    limiter: Limiter,
    language: ReplyLanguage,
) -> schemas.PositionVerdict:
    """Judges revealing one cell in a position that you send, and explains why. The answer is the
    same as in the review of a game with one life left. This needs no game and changes nothing."""
    limiter.hit(RateLimit.SOLVER_CALLS)
    view = body.view()
    move = await coach.judge_reveal(view, Point(body.row, body.col))
    return schemas.position_verdict(view, move, language)


@router.get(
    "/games/{id}/review",
    operation_id="reviewGame",
    summary="Review a finished game",
    responses=problems(*READ_ERRORS, Code.GAME_NOT_OVER, Code.RATE_LIMITED),
)
async def review_game(
    game_id: GameId, coach: Coach, limiter: Limiter, language: ReplyLanguage
) -> schemas.Review:
    """Judges each reveal and chord by what the player could know at that moment, explains the
    verdict, and suggests a better move where there was one. The review also says whether a loss was
    bad luck or a mistake. If the game shows its mines, the review includes the board's `zini` and
    `islands`."""
    limiter.hit(RateLimit.SOLVER_CALLS)
    review, figures = await coach.review(game_id)
    moves = [
        schemas.ReviewedMove(
            **schemas.move_fields(move, language),
            version=move.version,
            can_practise=move.can_practise,
        )
        for move in review.moves
    ]
    return schemas.Review(moves=moves, loss=review.loss, zini=figures.zini, islands=figures.islands)
