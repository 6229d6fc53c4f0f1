"""Finds the guess that wins in the most layouts, by searching the whole game tree.

A node of the tree is the set of layouts that are still possible. Opening a cell loses the layouts
with a mine there, and splits the others by the number shown. The search uses branch and bound,
with memoization.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from service.engine.grid import Bitboard, CellIndex, Grid, each_cell
from service.solver.budget import Budget
from service.solver.known_board import KnownBoard
from service.solver.region import Region, placements

# A set of layouts is stored as a bitset, in which bit n stands for the nth layout.
LayoutSet: TypeAlias = int


class _Candidate(NamedTuple):
    """A candidate is a cell that the search may open, with what it shows in each layout."""

    cell: CellIndex
    # These are the layouts in which the cell is safe.
    safe_in: LayoutSet
    # An outcome is the part of `safe_in` in which the cell shows one particular number.
    outcomes: list[LayoutSet]


def all_layouts(board: KnownBoard, regions: Sequence[Region]) -> list[Bitboard]:
    """Lists every way to place the remaining mines on the undecided cells."""
    interior = board.undecided & ~board.grid.around(board.opened)
    # `fits` is a subset-sum table: bit n of `fits[i]` is set if the interior and the first i
    # regions can hold exactly n mines together. It lets the loop below skip the partial layouts
    # that cannot be completed.
    fits = [(2 << interior.bit_count()) - 1]
    for region in regions:
        totals = 0
        for mines in region.ways:
            totals |= fits[-1] << mines
        fits.append(totals)

    by_mines_left = {board.mines_left: [0]}
    for region, rest_fits in zip(reversed(regions), reversed(fits[:-1]), strict=True):
        extended: dict[int, list[Bitboard]] = {}
        for left, layouts in by_mines_left.items():
            for mines in region.ways:
                if mines <= left and rest_fits >> (left - mines) & 1:
                    extended.setdefault(left - mines, []).extend(
                        layout | added for added in region.layouts(mines) for layout in layouts
                    )
        by_mines_left = extended
    return [
        layout | inside
        for left, layouts in by_mines_left.items()
        for inside in placements(interior, left)
        for layout in layouts
    ]


def _candidate(grid: Grid, cell: CellIndex, layouts: Sequence[Bitboard]) -> _Candidate:
    near, bit = grid.neighbours(cell), 1 << cell
    by_number = [0] * 9
    for index, layout in enumerate(layouts):
        if not layout & bit:
            by_number[(layout & near).bit_count()] |= 1 << index
    return _Candidate(cell, sum(by_number), [outcome for outcome in by_number if outcome])


class Endgame:
    """Searches the game tree of a position that has few enough layouts to list them all."""

    def __init__(self, board: KnownBoard, layouts: Sequence[Bitboard], budget: Budget) -> None:
        grid = board.grid
        # A safe cell gives information only if it touches an undecided cell.
        cells = board.undecided | board.safe & grid.around(board.undecided)
        # Building the candidates takes a few bitboard operations for each cell in each layout.
        budget.spend(cells.bit_count() * len(layouts) * (3 + grid.area // 1000))
        self._candidates = [_candidate(grid, cell, layouts) for cell in each_cell(cells)]
        self._candidates.sort(key=lambda candidate: -candidate.safe_in.bit_count())
        self._all_layouts: LayoutSet = (1 << len(layouts)) - 1
        self._budget = budget
        self._memo: dict[LayoutSet, int] = {}

    def best_guess(self) -> tuple[CellIndex, int]:
        """Returns the best cell to open, and the number of layouts that perfect play then wins."""
        return self._best_guess(self._candidates)

    def can_win(self, cells: Bitboard, wanted: int) -> bool:
        """Tells whether perfect play wins at least `wanted` layouts after opening all `cells`."""
        outcomes = self._outcomes(cells)
        upper_bound = sum(outcome.bit_count() for outcome in outcomes)
        while outcomes and upper_bound >= wanted:
            outcome = outcomes.pop()
            upper_bound -= outcome.bit_count() - self._wins(outcome, self._candidates)
        return upper_bound >= wanted

    def wins_after(self, cells: Bitboard) -> int:
        """Counts the layouts that perfect play wins after opening all `cells` at once."""
        return sum(self._wins(outcome, self._candidates) for outcome in self._outcomes(cells))

    def _outcomes(self, cells: Bitboard) -> list[LayoutSet]:
        """Groups the layouts in which all `cells` are safe by the numbers that the cells show.

        Cells that are not candidates give no information, and are ignored.
        """
        parts = [self._all_layouts]
        for cell, _, outcomes in self._candidates:
            if cells >> cell & 1:
                parts = [both for part in parts for each in outcomes if (both := part & each)]
        return parts

    def _best_guess(self, candidates: list[_Candidate]) -> tuple[CellIndex, int]:
        """Returns the best cell and its wins. `candidates` must be sorted safest first."""
        # At least one layout can always be won, by playing as if it were the real one.
        best, max_wins = candidates[0].cell, 1
        for cell, safe_in, outcomes in candidates:
            # At best, a cell wins every layout in which it is safe. Later cells are no safer.
            upper_bound = safe_in.bit_count()
            if upper_bound <= max_wins:
                break
            # A cell that can show only one number is a risk that gives no information.
            if len(outcomes) == 1:
                continue
            # Subtract the losses of each outcome. After the last one, the bound is exact.
            for outcome in outcomes:
                upper_bound -= outcome.bit_count() - self._wins(outcome, candidates)
                if upper_bound <= max_wins:
                    break
            else:
                best, max_wins = cell, upper_bound
        return best, max_wins

    def _wins(self, layouts: LayoutSet, candidates: list[_Candidate]) -> int:
        """Counts how many of `layouts` perfect play wins."""
        # If only one layout is left, the player knows where every mine is and wins.
        if not layouts & (layouts - 1):
            return 1
        if layouts not in self._memo:
            self._memo[layouts] = self._search(layouts, candidates)
        return self._memo[layouts]

    def _search(self, layouts: LayoutSet, candidates: list[_Candidate]) -> int:
        # The estimate is a fixed cost for the node, plus splitting `layouts` by each candidate.
        self._budget.spend(20 + 8 * len(candidates))
        # A safe cell that gives information costs nothing, so no other move needs to be tried.
        for _, safe_in, outcomes in candidates:
            if safe_in & layouts == layouts:
                parts = [part for outcome in outcomes if (part := outcome & layouts)]
                if len(parts) > 1:
                    return sum([self._wins(part, candidates) for part in parts])
        informative = []
        for cell, safe_in, outcomes in candidates:
            parts = [part for outcome in outcomes if (part := outcome & layouts)]
            if len(parts) > 1:
                informative.append(_Candidate(cell, safe_in & layouts, parts))
        informative.sort(key=lambda candidate: -candidate.safe_in.bit_count())
        return self._best_guess(informative)[1] if informative else 1
