"""The exact chance of a mine under every unopened cell."""

from typing import NamedTuple

from service.engine.grid import Point, members
from service.engine.view import NUMBERS, View
from service.errors import Code, Refusal
from service.solver.budget import REQUEST_WORK, Budget, OverBudget, too_complex
from service.solver.odds import Counter, Odds
from service.solver.position import Position
from service.solver.region import Group


class Analysis(NamedTuple):
    # None on open cells.
    probabilities: list[list[float | None]]
    safe: list[Point]
    mines: list[Point]


def analyse(view: View) -> Analysis:
    """Only digits count as open: no flag is trusted."""
    try:
        odds = require_odds(Position.of(view), Counter(Budget(REQUEST_WORK)))
    except OverBudget:
        raise too_complex() from None

    grid, position = view.grid, odds.position
    return Analysis(
        _probabilities(view, odds),
        [grid.point(cell) for cell in members(position.safe)],
        [grid.point(cell) for cell in members(position.mines)],
    )


def _probabilities(view: View, odds: Odds) -> list[list[float | None]]:
    grid, position = view.grid, odds.position
    groups = [*odds.groups, Group(position.safe, 0), Group(position.mines, odds.layouts)]
    # Most cells are in one group, and painting it as the background saves walking through it.
    groups.sort(key=lambda group: group.cells.bit_count())
    background = groups.pop().mined / odds.layouts
    by_cell = [None if symbol in NUMBERS else background for symbol in view.symbols]
    for cells, mined in groups:
        probability = mined / odds.layouts
        for cell in members(cells):
            by_cell[cell] = probability
    return [by_cell[first : first + grid.cols] for first in range(0, len(by_cell), grid.stride)]


def require_odds(position: Position, counter: Counter) -> Odds:
    odds = counter.odds(position)
    if odds is None:
        raise Refusal(
            Code.IMPOSSIBLE_POSITION,
            f"No layout fits these numbers with a mine count of {position.mine_count}. "
            "Check the numbers, and count every mine on the board, flagged or not.",
        )
    return odds
