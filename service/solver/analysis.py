"""Computes the exact probability of a mine in every hidden cell."""

from typing import NamedTuple

from service.engine.grid import Point, each_cell
from service.engine.view import NUMBERS, View
from service.errors import Code, Refusal
from service.solver.budget import REQUEST_WORK, Budget, OverBudget, too_complex
from service.solver.known_board import KnownBoard
from service.solver.odds import LayoutCounter, Odds
from service.solver.region import CellGroup
from service.wording import Message


class SolverAnalysis(NamedTuple):
    # This has one entry for each cell, row by row. The entry of an open cell is None.
    probabilities: list[list[float | None]]
    safe: list[Point]
    mines: list[Point]
    # This is the position as the solver read it, without flags or other marks.
    board: list[str]


def analyse(view: View) -> SolverAnalysis:
    """Returns the odds of every hidden cell, and lists the certain safe cells and mines.

    In `view`, a digit is an open cell and an `X` is a known mine. Flags are ignored.
    """
    try:
        odds = require_odds(KnownBoard.of(view), LayoutCounter(Budget(REQUEST_WORK)))
    except OverBudget:
        raise too_complex() from None

    grid, board = view.grid, odds.board
    return SolverAnalysis(
        _probabilities(view, odds),
        grid.points(board.safe),
        grid.points(board.mines),
        view.without_marks().board,
    )


def _probabilities(view: View, odds: Odds) -> list[list[float | None]]:
    grid, board = view.grid, odds.board
    groups = [*odds.groups, CellGroup(board.safe, 0), CellGroup(board.mines, odds.total_layouts)]
    # A group is a set of cells with equal odds, and the largest group usually has most of the
    # cells. Every hidden cell starts with the odds of that group, which avoids a loop over it.
    groups.sort(key=lambda group: group.cells.bit_count())
    default = groups.pop().mine_layouts / odds.total_layouts
    by_cell = [None if symbol in NUMBERS else default for symbol in view.symbols]
    for cells, mine_layouts in groups:
        probability = mine_layouts / odds.total_layouts
        for cell in each_cell(cells):
            by_cell[cell] = probability
    return [by_cell[first : first + grid.cols] for first in range(0, len(by_cell), grid.stride)]


def require_odds(board: KnownBoard, counter: LayoutCounter) -> Odds:
    odds = counter.odds(board)
    if odds is None:
        raise impossible_position(board)
    return odds


def impossible_position(board: KnownBoard) -> Refusal:
    return Refusal(
        Code.IMPOSSIBLE_POSITION,
        Message(
            "No layout fits these numbers with a mine count of {mines}. "
            "Check the numbers, and count every mine on the board, flagged or not.",
            mines=board.mine_count,
        ),
    )
