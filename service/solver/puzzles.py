"""Turns a position into a puzzle, by finding its theme and the cells that are right answers.

The theme of a puzzle is the technique or the pattern that is needed to solve it.
"""

from enum import StrEnum, auto
from typing import NamedTuple

from service.engine.grid import Bitboard, each_cell
from service.engine.view import EXPLODED, FLAG, HIDDEN, View
from service.solver.budget import Budget
from service.solver.deductions import Deductions
from service.solver.guessing import ENDGAME_WORK, endgame_search
from service.solver.hints import SolverHint, Technique
from service.solver.known_board import KnownBoard
from service.solver.odds import LayoutCounter, Odds


class Theme(StrEnum):
    """A theme is the technique that a puzzle teaches. The themes are listed in teaching order.

    - `single`: Read one number at a time.
    - `1-1` to `1-2-2-1`: Spot the pattern of that name.
    - `reduction`: Spot a pattern after subtracting the known mines from the numbers.
    - `pair`: Compare two numbers that form no named pattern.
    - `mine_count`: Use the number of mines left.
    - `enumeration`: Consider several numbers at once.
    - `guess`: Find the guess that wins most often.
    """

    SINGLE = auto()
    ONE_ONE = "1-1"
    ONE_TWO = "1-2"
    ONE_TWO_ONE = "1-2-1"
    ONE_TWO_TWO_ONE = "1-2-2-1"
    REDUCTION = auto()
    PAIR = auto()
    MINE_COUNT = auto()
    ENUMERATION = auto()
    GUESS = auto()


class Solution(NamedTuple):
    right_cells: Bitboard
    advice: SolverHint


class Exercise(NamedTuple):
    theme: Theme
    view: View
    solution: Solution


def theme_of(advice: SolverHint) -> Theme | None:
    """Returns the theme of a position whose hint is `advice`, or None if it makes no puzzle."""
    if advice.pattern:
        return Theme.REDUCTION if advice.reduced else Theme(advice.pattern)
    if advice.technique in (Technique.FIRST_CLICK, Technique.GUESS):
        return None if advice.win_chance is None else Theme.GUESS
    return Theme(advice.technique)


def solve(odds: Odds, advice: SolverHint, counter: LayoutCounter) -> Solution:
    """Finds the right answers in a position whose hint is `advice`. This may raise `OverBudget`.

    They are the provably safe cells or, if there are none, the guesses that win most often.
    """
    if odds.board.safe:
        return Solution(odds.board.safe, advice)
    search = endgame_search(odds, counter, Budget(4 * ENDGAME_WORK, parent=counter.budget))
    _, most = search.best_guess()
    cells = (1 << cell for cell in each_cell(odds.board.undecided))
    return Solution(sum(cell for cell in cells if search.can_win(cell, most)), advice)


def flags_of(position: KnownBoard, theme: Theme) -> Bitboard:
    """Returns the cells that a puzzle shows as flagged: the hidden mines that one clue proves."""
    # In a `single` puzzle, finding these mines is the whole task. In the other themes it would only
    # be busywork.
    if theme is Theme.SINGLE:
        return 0
    return Deductions(position).board.mines & ~position.exploded


def pose(position: KnownBoard, solution: Solution) -> Exercise:
    """Builds the puzzle for `position`, which must mark no proven cells and must have a theme."""
    theme = theme_of(solution.advice)
    assert theme is not None
    grid = position.grid
    symbols = list("\n".join([HIDDEN * grid.cols] * grid.rows))
    for cell in each_cell(position.opened):
        symbols[cell] = str(position.numbers.at(cell))
    for cell in each_cell(flags_of(position, theme)):
        symbols[cell] = FLAG
    for cell in each_cell(position.exploded):
        symbols[cell] = EXPLODED
    return Exercise(theme, View(grid, position.mine_count, "".join(symbols)), solution)
