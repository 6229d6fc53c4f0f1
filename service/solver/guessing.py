"""Chooses the guess most likely to win the game, when no cell is provably safe."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from itertools import combinations
from typing import NamedTuple

from service.engine.grid import Bitboard, CellIndex, each_cell
from service.solver.budget import Budget, OverBudget
from service.solver.counts import count_neighbours
from service.solver.endgame import Endgame, all_layouts
from service.solver.known_board import Constraint, KnownBoard
from service.solver.lookahead import best_rated_cell, safest_cell
from service.solver.odds import LayoutCounter, Odds

# The endgame search, which explores the whole game tree, is tried only within these two limits. The
# limit on cells also bounds its recursion depth.
_MAX_ENDGAME_LAYOUTS = 1000
_MAX_ENDGAME_CELLS = 80
# The endgame search and the lookahead have separate budgets of work units, so that the lookahead
# can still run after an endgame search has used up its own budget.
ENDGAME_WORK = 1_500_000
_LOOKAHEAD_WORK = 2_000_000


class GuessMethod(Enum):
    ENDGAME = auto()
    FIFTY_FIFTY = auto()
    HEURISTIC = auto()


class Guess(NamedTuple):
    cell: CellIndex
    method: GuessMethod
    # This is the chance of winning with perfect play, assuming one life and mines that never move.
    # It is None unless the endgame search finished.
    win_chance: float | None = None


def best_guess(odds: Odds, budget: Budget) -> Guess:
    """Chooses a guess: an unavoidable 50/50, or else by the endgame search, or else by lookahead.

    This never raises `OverBudget`. If the budget runs out, it falls back to the safest cell.

    We also tried favouring cells that might resolve a 50/50 or prove several cells safe. On 85,000
    expert boards, doing so raised the win rate by only 0.05 ± 0.15 percentage points, so this
    function does not do it.
    """
    board, counter = odds.board, LayoutCounter(Budget(_LOOKAHEAD_WORK, parent=budget))
    with suppress(OverBudget):
        regions = counter.regions(board) or []
        constraints = [constraint for region in regions for constraint in region.constraints]
        # The 50/50 check costs about 20 times `step_work` for each constraint, mostly to count
        # neighbours.
        counter.budget.spend(20 * board.step_work * len(constraints))
        if (cell := _unavoidable_fifty_fifty(board, constraints)) is not None:
            return Guess(
                cell, GuessMethod.FIFTY_FIFTY, win_chance(odds, 1 << cell, counter, budget)
            )
        if is_endgame(odds):
            with suppress(OverBudget):
                search = endgame_search(odds, counter, Budget(ENDGAME_WORK, parent=budget))
                cell, wins = search.best_guess()
                return Guess(cell, GuessMethod.ENDGAME, wins / odds.total_layouts)
        return Guess(best_rated_cell(odds, counter), GuessMethod.HEURISTIC)
    return Guess(safest_cell(odds), GuessMethod.HEURISTIC)


def is_endgame(odds: Odds) -> bool:
    """Tells whether the position is small enough to try searching the whole game tree."""
    cells = odds.board.undecided.bit_count()
    return odds.total_layouts <= _MAX_ENDGAME_LAYOUTS and cells <= _MAX_ENDGAME_CELLS


def endgame_search(odds: Odds, counter: LayoutCounter, budget: Budget) -> Endgame:
    """Returns the search for a position that `is_endgame` accepts. It spends from `budget`."""
    return Endgame(odds.board, all_layouts(odds.board, counter.regions(odds.board) or []), budget)


def win_chance(odds: Odds, cells: Bitboard, counter: LayoutCounter, budget: Budget) -> float | None:
    """Returns the chance that perfect play wins by opening all of `cells` next.

    Returns None if the position is too large for the endgame search.
    """
    if is_endgame(odds):
        with suppress(OverBudget):
            search = endgame_search(odds, counter, Budget(ENDGAME_WORK, parent=budget))
            return search.wins_after(cells) / odds.total_layouts
    return None


def _unavoidable_fifty_fifty(
    board: KnownBoard, constraints: Sequence[Constraint]
) -> CellIndex | None:
    """Returns a cell of an unavoidable 50/50, or None if none is found.

    A 50/50 is a choice between two placements of mines that no clue can ever tell apart. Guessing
    it now is no riskier than guessing it later, and may give information about other cells.
    """
    for first, second in _exclusive_placements(board, constraints):
        if not _distinguishing_cells(board, first, second):
            return next(each_cell(first))
    return None


def _distinguishing_cells(board: KnownBoard, first: Bitboard, second: Bitboard) -> Bitboard:
    """Returns the cells, open or hidden, whose numbers could tell two placements of mines apart.

    The known mines and the cells of `first` and `second` themselves are left out.
    """
    grid = board.grid
    differing = count_neighbours(grid, first).differing(count_neighbours(grid, second))
    return differing & grid.cells & ~(board.mines | first | second)


def _exclusive_placements(
    board: KnownBoard, constraints: Sequence[Constraint]
) -> Iterator[tuple[Bitboard, Bitboard]]:
    """Yields the pairs of cell sets that might form a 50/50.

    The two sets of a pair have the same size and exclude each other: if any cell of the first set
    is a mine, then all its cells are mines and all the cells of the second set are safe.
    """
    # Two cells are linked if exactly one of them is a mine.
    links: dict[CellIndex, Bitboard] = {}
    for constraint in constraints:
        if constraint.needed != 1:
            continue
        for one, other in combinations(each_cell(constraint.cells), 2):
            if other - one in (1, board.grid.stride):
                yield 1 << one, 1 << other
            if constraint.cells.bit_count() == 2:
                links[one] = links.get(one, 0) | 1 << other
                links[other] = links.get(other, 0) | 1 << one

    # Mines and safe cells alternate along a chain of links. A breadth-first search splits each
    # chain into its two alternating sides (a 2-colouring).
    while links:
        sides, side, layer = [0, 0], 0, 1 << min(links)
        while layer:
            sides[side] |= layer
            reached = 0
            for cell in each_cell(layer):
                reached |= links.pop(cell)
            side = 1 - side
            layer = reached & ~sides[side]
        if sides[0].bit_count() == sides[1].bit_count():
            yield sides[0], sides[1]
