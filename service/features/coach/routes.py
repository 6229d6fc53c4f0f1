"""Hints, analyses and reviews."""

from fastapi import Request

from service.engine.grid import Point
from service.engine.view import View
from service.errors import Code
from service.features.coach import service as assisting
from service.features.coach.schemas import (
    Analysis,
    GameAnalysis,
    Hint,
    Position,
    Review,
    ReviewedMove,
)
from service.web.client_address import context_of, spend, token_of
from service.web.rate_limits import Allowance
from service.web.routing import PLAYS_GAME, READS_GAME, Auth, GameId, Router
from service.web.schemas import Cell

router = Router("/v1", "Solver")

_ASSISTS = (*PLAYS_GAME, Code.TOO_COMPLEX, Code.RATE_LIMITED)


@router.operation("POST /games/{id}/hint", "getHint", "Get a hint", *_ASSISTS, auth=Auth.OPTIONAL)
async def get_hint(request: Request, game_id: GameId) -> Hint:
    """The best cell to reveal next, and why: a safe cell with its simplest proof or, when there
    is none, the guess most likely to win. It is logged, and makes the game unranked."""
    client = spend(request, Allowance.SOLVER_CALLS)
    hint, version = await assisting.hint_for(
        context_of(request), client, game_id, token_of(request)
    )
    return Hint(
        row=hint.point.row,
        col=hint.point.col,
        mine_probability=hint.mine_probability,
        technique=hint.technique,
        evidence=_cells(hint.evidence),
        explanation=hint.explanation,
        version=version,
    )


@router.operation(
    "POST /games/{id}/analysis",
    "analyzeGame",
    "Get the odds in a game",
    *_ASSISTS,
    Code.GAME_NOT_STARTED,
    auth=Auth.OPTIONAL,
)
async def analyze_game(request: Request, game_id: GameId) -> GameAnalysis:
    """The exact chance of a mine under each unopened cell, from the open cells and the mine count
    alone. It is logged as a hint, and makes the game unranked."""
    client = spend(request, Allowance.SOLVER_CALLS)
    odds, version = await assisting.analysis_of(
        context_of(request), client, game_id, token_of(request)
    )
    return GameAnalysis(
        probabilities=odds.probabilities,
        safe=_cells(odds.safe),
        mines=_cells(odds.mines),
        version=version,
    )


@router.operation(
    "POST /analysis",
    "analyzePosition",
    "Get the odds in any position",
    Code.IMPOSSIBLE_POSITION,
    Code.TOO_COMPLEX,
    Code.RATE_LIMITED,
    Code.UNAVAILABLE,
    examples={"A 1-2-1": {"board": ["*****", "11211"], "mines": 2}},
)
async def analyze_position(request: Request, body: Position) -> Analysis:
    """The same odds for a board that you send. It needs no game and changes nothing."""
    client = spend(request, Allowance.SOLVER_CALLS)
    odds = await assisting.analyse_position(
        context_of(request), client, View.of(body.board, body.mines)
    )
    return Analysis(
        probabilities=odds.probabilities, safe=_cells(odds.safe), mines=_cells(odds.mines)
    )


@router.operation(
    "GET /games/{id}/review",
    "reviewGame",
    "Review a finished game",
    *READS_GAME,
    Code.GAME_NOT_OVER,
    Code.RATE_LIMITED,
)
async def review_game(request: Request, game_id: GameId) -> Review:
    """Judges each reveal and chord by what could be known at that moment, and tells bad luck from
    a mistake."""
    client = spend(request, Allowance.SOLVER_CALLS)
    review = await assisting.review_of(context_of(request), client, game_id)
    moves = [
        ReviewedMove(
            row=move.point.row,
            col=move.point.col,
            version=move.version,
            mine_probability=move.mine_probability,
            verdict=move.verdict,
        )
        for move in review.moves
    ]
    return Review(moves=moves, loss=review.loss)


def _cells(points: list[Point]) -> list[Cell]:
    return [Cell(row=row, col=col) for row, col in points]
