"""Runs the service's solver in the caller's process."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias

from minesweeper._best_cells import cells_to_reveal
from minesweeper._errors import ApiError
from service.engine.view import MINE, WRONG_FLAG
from service.errors import Refusal
from service.features.coach.position_schemas import Position
from service.features.coach.schemas import Analysis, analysis_fields
from service.solver import analysis
from service.web.schemas import FieldError
from service.web.validation import InvalidRequest, validate_body

Board: TypeAlias = str | Sequence[str] | Sequence[Sequence[int]]


def analyse(board: Board, mines: int) -> Analysis:
    """Returns the exact chance of a mine in each cell, as `POST /v1/analysis` does.

    >>> analyse(["***", "121"], 2).probabilities[0]
    [1.0, 0.0, 1.0]

    `mines` counts all the mines, flagged or not. A position that is malformed, impossible or too
    complex raises the same `ApiError` as that route.
    """
    with _as_api_errors():
        return Analysis(**analysis_fields(analysis.analyse(_read(board, mines).view())))


def best_moves(board: Board, mines: int) -> list[tuple[int, int]]:
    """Returns the `(row, col)` of every provably safe cell, or else of the best guess.

    >>> best_moves(["***", "121"], 2)
    [(0, 1)]

    A finished board gives an empty list. If the position is too complex for exact odds, the answer
    comes from simpler reasoning. A position that is malformed or impossible raises `ApiError`.
    """
    with _as_api_errors():
        position = _read(board, mines)
        # Only a game that was lost or resigned shows these symbols.
        if any(MINE in row or WRONG_FLAG in row for row in position.board.rows):
            return []
        return [(row, col) for row, col in cells_to_reveal(position.view())]


def _read(board: Board, mines: int) -> Position:
    return validate_body({"board": _plain(board), "mines": _plain(mines)}, Position)


def _plain(value: Any) -> object:
    """Turns tuples and NumPy's values into the lists and numbers that JSON would make of them."""
    if isinstance(value, list | tuple):
        return [item if isinstance(item, str) else _plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


@contextmanager
def _as_api_errors() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        faults = refusal.faults if isinstance(refusal, InvalidRequest) else ()
        errors = [FieldError(pointer=at, code=code, detail=str(text)) for at, code, text in faults]
        code = refusal.code
        raise ApiError(code.status, code.value, str(refusal.detail), errors) from None
