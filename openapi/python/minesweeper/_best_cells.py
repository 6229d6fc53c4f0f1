"""Chooses the cells that the built-in policy reveals. It asks the solver for no explanations."""

from service.engine.grid import Bitboard, CellIndex, Point, each_cell
from service.engine.view import View
from service.errors import Code, Refusal
from service.solver.analysis import require_odds
from service.solver.budget import REQUEST_WORK, Budget, OverBudget
from service.solver.guessing import best_guess
from service.solver.hints import position_hint, supplied_position
from service.solver.known_board import KnownBoard
from service.solver.odds import LayoutCounter


def cells_to_reveal(view: View) -> list[Point]:
    counter = LayoutCounter(Budget(REQUEST_WORK))
    try:
        odds = require_odds(KnownBoard.of(view), counter)
    except OverBudget:
        return view.grid.points(_without_odds(view))
    board = odds.board
    if not board.safe | board.undecided:
        return []
    if not board.opened | board.exploded:
        return [Point(0, 0)]
    return view.grid.points(board.safe or 1 << best_guess(odds, counter.budget).cell)


def _without_odds(view: View) -> Bitboard:
    """Chooses cells in a position that is too complex for exact odds."""
    board = supplied_position(view)[0].propagate(Budget(REQUEST_WORK))
    if board.safe or not board.undecided:
        return board.safe
    try:
        hint = position_hint(view)
    except Refusal as refusal:
        if refusal.code is not Code.TOO_COMPLEX:
            raise
        return 1 << _rough_guess(board)
    return 1 << view.grid.cell(*hint.point) if hint else 0


def _rough_guess(board: KnownBoard) -> CellIndex:
    """Returns the cell that looks safest when each cell is judged by its most threatening clue."""
    risks: dict[CellIndex, float] = {}
    for clue in each_cell(board.opened):
        _, cells, needed = board.constraint(clue)
        for cell in each_cell(cells):
            risks[cell] = max(risks.get(cell, 0), needed / cells.bit_count())
    density = board.mines_left / board.undecided.bit_count()
    return min(each_cell(board.undecided), key=lambda cell: risks.get(cell, density))
