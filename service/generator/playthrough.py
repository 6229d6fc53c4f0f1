"""Plays a known layout with the hints' `single` and `pair` techniques, on the whole board at once.

Knowing the layout replaces arithmetic. One number decides its cells exactly when they are all
safe or all mines. Two numbers decide the cells that they do not share exactly when those of one
are all mines and those of the other all safe.
"""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from service.engine.grid import CellSet, Grid
from service.solver.budget import Budget


def play_on(grid: Grid, mines: CellSet, undecided: CellSet, budget: Budget) -> CellSet:
    """The cells that logic leaves undecided. All other safe cells are open."""
    around, safe = grid.around, grid.cells ^ mines
    step_work = 22 + grid.area // 150
    while undecided & mines and undecided & safe:
        budget.spend(step_work)
        opened = safe & ~undecided
        mixed = around(undecided & mines) & around(undecided & safe)
        decided = around(opened & ~mixed) & undecided
        if not decided:
            budget.spend(25 * step_work)
            decided = _decided_by_pairs(grid, opened & mixed, undecided & mines, undecided & safe)
        if not decided:
            return undecided
        undecided ^= decided
    # Either every safe cell is open, or every mine is found and the mine count clears the rest.
    return 0


class _Overlap(NamedTuple):
    """Two numbers: the step from the first to the second, and from each to its own neighbours."""

    apart: int
    first_only: list[int]
    second_only: list[int]


def _decided_by_pairs(grid: Grid, numbers: CellSet, mines: CellSet, safe: CellSet) -> CellSet:
    # A margin below bit 0 lets every step be a shift in the same direction.
    margin = grid.stride + 1
    steps = [row * grid.stride + col for row, col in _NEIGHBOURS]
    sees_safe = {step: safe << margin >> margin + step for step in steps}
    sees_mine = {step: mines << margin >> margin + step for step in steps}
    decided = 0
    for apart, first_only, second_only in _overlaps(grid.stride):
        pairs = numbers & numbers >> apart
        if not pairs:
            continue
        first_safe = first_mine = second_safe = second_mine = 0
        for step in first_only:
            first_safe |= sees_safe[step]
            first_mine |= sees_mine[step]
        for step in second_only:
            second_safe |= sees_safe[step]
            second_mine |= sees_mine[step]
        tight = pairs & ~((first_safe | second_mine >> apart) & (first_mine | second_safe >> apart))
        if tight:
            for step in first_only:
                decided |= tight << margin + step
            for step in second_only:
                decided |= tight << margin + apart + step
    return decided >> margin & (mines | safe)


_NEIGHBOURS = [step for step in product((-1, 0, 1), repeat=2) if step != (0, 0)]


@lru_cache(maxsize=128)
def _overlaps(stride: int) -> list[_Overlap]:
    """Each way in which a later cell can share neighbours with an earlier one."""
    steps = {row * stride + col for row, col in _NEIGHBOURS}
    overlaps = []
    for apart in {one + other for one in steps for other in steps if one + other > 0}:
        first_only = [step for step in steps if step - apart not in steps]
        overlaps.append(_Overlap(apart, first_only, [-step for step in first_only]))
    return overlaps
