"""Lays a board that the hints win from its start with no guess."""

import hashlib
from collections.abc import Iterator
from itertools import count

from service.engine.grid import Cell, CellSet, Grid, members
from service.engine.layout import Layout
from service.engine.mine_placement import lay_mines
from service.engine.options import FirstClick, Rules
from service.errors import Code, Refusal
from service.generator.playthrough import play_on
from service.solver.budget import REQUEST_WORK, Budget, OverBudget

# Drawing afresh gives every solvable board the same chance, so it goes first. Moving mines
# favours clumps, but also reaches boards that chance alone never would.
_REDRAWING_WORK = 600_000
# Repairs can go round in circles. After this many for each mine, or for each safe cell where
# those are fewer, a fresh board is the better bet.
_REPAIRS_PER_MINE = 8


def lay_no_guess(grid: Grid, mines: int, start: Cell, key: bytes) -> Layout:
    """`key` is the only source of randomness. `mines` must fit the `opening` rule."""
    generator = _Generator(Rules(grid, mines, FirstClick.OPENING), start, key)
    for method, work in (generator.redraw, _REDRAWING_WORK), (generator.repair, REQUEST_WORK):
        try:
            return Layout(grid, method(Budget(work)))
        except OverBudget:
            continue
    raise Refusal(
        Code.NO_GUESS_UNAVAILABLE,
        "No board of this size and mine count was found that logic alone solves from the start. "
        "Ask for fewer mines, a larger board or another start.",
    )


class _Generator:
    def __init__(self, rules: Rules, start: Cell, key: bytes) -> None:
        self._rules = rules
        self._grid = rules.grid
        self._start = start
        self._beyond_start = rules.grid.cells ^ rules.grid.around(1 << start)
        self._keys = _keys(key)

    def redraw(self, budget: Budget) -> CellSet:
        while True:
            mines = self._draw(budget)
            if not play_on(self._grid, mines, self._beyond_start, budget):
                return mines

    def repair(self, budget: Budget) -> CellSet:
        grid, laid = self._grid, self._rules.mines
        while True:
            mines = self._draw(budget)
            undecided = play_on(grid, mines, self._beyond_start, budget)
            for _ in range(_REPAIRS_PER_MINE * min(laid, grid.area - laid)):
                if not undecided:
                    return mines
                mines, undecided = self._unstick(mines, undecided, budget)
                # Moved mines change numbers that earlier steps relied on, so only a pass from
                # the start with no repair counts.
                undecided = play_on(grid, mines, undecided, budget) or play_on(
                    grid, mines, self._beyond_start, budget
                )

    def _draw(self, budget: Budget) -> CellSet:
        budget.spend(100 + self._grid.area + self._rules.mines * (8 + self._grid.area // 3000))
        return lay_mines(self._rules, self._start, next(self._keys)).mines

    def _unstick(
        self, mines: CellSet, undecided: CellSet, budget: Budget
    ) -> tuple[CellSet, CellSet]:
        """Makes the undecided cells of one number all safe or all mines, so that it can be read."""
        grid = self._grid
        budget.spend(250 + grid.area // 20)
        opened = grid.cells & ~(mines | undecided)
        if stuck := opened & grid.around(undecided):
            cells = grid.around(self._pick(stuck)) & undecided
            changing = min(cells & mines, cells & ~mines, key=int.bit_count)
        else:
            # Mines wall the rest in. Make a door.
            cells = changing = self._pick(grid.around(undecided) & mines & ~undecided)
        partners = (~mines if changing & mines else mines) & self._beyond_start & ~cells
        for cell in members(changing):
            # The less that play has seen of the other cell, the less the swap can spoil.
            unseen = undecided & ~grid.around(opened)
            if choices := partners & unseen or partners & undecided or partners:
                partner = self._pick(choices)
                partners ^= partner
                mines ^= 1 << cell | partner
                undecided |= 1 << cell | partner
        return mines, undecided

    def _pick(self, cells: CellSet) -> CellSet:
        """One of `cells`, each as likely as the next."""
        skipped = int.from_bytes(next(self._keys)) % cells.bit_count()
        low, high = 0, cells.bit_length()
        while high - low > 1:
            middle = (low + high) // 2
            if (cells >> middle).bit_count() > skipped:
                low = middle
            else:
                high = middle
        return 1 << low


def _keys(key: bytes) -> Iterator[bytes]:
    return (hashlib.blake2s(index.to_bytes(8), key=key).digest() for index in count())
