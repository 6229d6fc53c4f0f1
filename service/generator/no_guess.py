"""Generates a board that the hints can win from its start cell without a guess."""

import hashlib
from collections.abc import Iterator
from itertools import count

from service.engine.grid import Bitboard, CellIndex, Grid, members
from service.engine.mine_placement import place_mines
from service.engine.options import FirstClick, GameOptions
from service.errors import Code, Refusal
from service.generator.playthrough import play_until_stuck
from service.solver.budget import REQUEST_WORK, Budget, OverBudget

# The work units for rejection sampling. It goes first, because it gives every solvable board the
# same chance. Repair tends to cluster the mines, but finds boards too rare for sampling.
_SAMPLING_WORK = 600_000
# Repairs can cycle. After this many for each mine (or each safe cell, if there are fewer of
# those), it starts again with a new board.
_MAX_REPAIRS_PER_MINE = 8


def lay_no_guess(grid: Grid, mines: int, start: CellIndex, key: bytes) -> Bitboard:
    """Returns the mines. `key` is the only source of randomness.

    `mines` must be within the limit of the `opening` first-click rule.
    """
    generator = _NoGuessGenerator(GameOptions(grid, mines, FirstClick.OPENING), start, key)
    for method, work in (generator.sample, _SAMPLING_WORK), (generator.repair, REQUEST_WORK):
        try:
            return method(Budget(work))
        except OverBudget:
            continue
    raise Refusal(
        Code.NO_GUESS_UNAVAILABLE,
        "Could not find a board of this size and mine count that can be solved without guessing. "
        "Ask for fewer mines, a larger board or another start.",
    )


class _NoGuessGenerator:
    def __init__(self, options: GameOptions, start: CellIndex, key: bytes) -> None:
        self._options = options
        self._grid = options.grid
        self._start = start
        self._outside_start = options.grid.cells ^ options.grid.around(1 << start)
        self._keys = _derived_keys(key)

    def sample(self, budget: Budget) -> Bitboard:
        """Rejection sampling: tries random boards until one is solvable."""
        while True:
            mines = self._random_mines(budget)
            if not play_until_stuck(self._grid, mines, self._outside_start, budget):
                return mines

    def repair(self, budget: Budget) -> Bitboard:
        """Local search: moves mines wherever play gets stuck, until the board is solvable."""
        grid, mine_count = self._grid, self._options.mines
        while True:
            mines = self._random_mines(budget)
            undecided = play_until_stuck(grid, mines, self._outside_start, budget)
            for _ in range(_MAX_REPAIRS_PER_MINE * min(mine_count, grid.area - mine_count)):
                if not undecided:
                    return mines
                mines, undecided = self._move_mines(mines, undecided, budget)
                undecided = play_until_stuck(grid, mines, undecided, budget)
                if not undecided:
                    # Moved mines change clues that earlier steps used, so check from the start.
                    undecided = play_until_stuck(grid, mines, self._outside_start, budget)

    def _random_mines(self, budget: Budget) -> Bitboard:
        # A fixed cost, listing the cells, and a random pick and a bitboard update for each mine.
        budget.spend(100 + self._grid.area + self._options.mines * (8 + self._grid.area // 3000))
        return place_mines(self._options, self._start, next(self._keys)).mines

    def _move_mines(
        self, mines: Bitboard, undecided: Bitboard, budget: Budget
    ) -> tuple[Bitboard, Bitboard]:
        """Makes one clue's undecided neighbours all safe or all mines, so that it decides them.

        Each changed cell swaps with a partner elsewhere, which keeps the mine count.
        """
        grid = self._grid
        # A few random picks, each a hash and a binary search on a bitboard.
        budget.spend(250 + grid.area // 20)
        opened = grid.cells & ~(mines | undecided)
        if stuck_clues := opened & grid.around(undecided):
            cells = grid.around(self._random_cell(stuck_clues)) & undecided
            to_swap = min(cells & mines, cells & ~mines, key=int.bit_count)
        else:
            # Known mines enclose the undecided cells. Move one of those mines away.
            cells = to_swap = self._random_cell(grid.around(undecided) & mines & ~undecided)
        partners = (~mines if to_swap & mines else mines) & self._outside_start & ~cells
        for cell in members(to_swap):
            # Prefer a partner that no clue touches: that swap breaks the fewest earlier steps.
            interior = undecided & ~grid.around(opened)
            if choices := partners & interior or partners & undecided or partners:
                partner = self._random_cell(choices)
                partners ^= partner
                mines ^= 1 << cell | partner
                undecided |= 1 << cell | partner
        return mines, undecided

    def _random_cell(self, cells: Bitboard) -> Bitboard:
        """One of `cells`, chosen uniformly."""
        rank = int.from_bytes(next(self._keys)) % cells.bit_count()
        # Binary search for the set bit that has `rank` set bits above it.
        low, high = 0, cells.bit_length()
        while high - low > 1:
            middle = (low + high) // 2
            if (cells >> middle).bit_count() > rank:
                low = middle
            else:
                high = middle
        return 1 << low


def _derived_keys(key: bytes) -> Iterator[bytes]:
    return (hashlib.blake2s(index.to_bytes(8), key=key).digest() for index in count())
