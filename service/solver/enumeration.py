"""Proofs by trying every layout, cut down to the few numbers that they need."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from service.engine.grid import Cell, CellSet, Grid, members
from service.solver.budget import Budget, OverBudget
from service.solver.deductions import Deductions
from service.solver.frontier import split
from service.solver.odds import Counter, Odds
from service.solver.position import Position

# How many safe cells are compared for the shortest proof, and what shortening them may cost.
_CELLS_COMPARED = 4
_SHORTENING_WORK = 2_000_000
# The proofs of a handful of certain mines help. Those of dozens would light up the whole board.
_MOST_MINES_SHOWN = 5


class Enumeration(NamedTuple):
    """With a mine on `cell`, the numbers of `evidence` could not all be right."""

    cell: Cell
    evidence: CellSet


class MineCount(NamedTuple):
    """With a mine on `cell`, the numbers of `evidence` would need another number of mines."""

    cell: Cell
    evidence: CellSet
    needs_too_many: bool


def by_enumeration(deductions: Deductions, counter: Counter) -> Enumeration | None:
    """Small regions go first: their proofs are shorter, and a large one may be past the budget."""
    position = deductions.position
    for clues in sorted(split(position, counter.budget), key=len):
        region = counter.region(clues)
        if not region.ways:
            return None
        groups = region.groups(dict.fromkeys(region.ways, 1), counter.budget)
        if safe := sum(cells for cells, mined in groups if not mined):
            numbers = sum(1 << clue.number for clue in clues)
            numbers |= deductions.support(position.grid.around(numbers))
            shortening = Counter(Budget(_SHORTENING_WORK, within=counter.budget))
            proofs = _enumerations(position._replace(mines=0), safe, numbers, shortening)
            return min(proofs, key=lambda proof: proof.evidence.bit_count())
    return None


def _enumerations(
    position: Position, safe: CellSet, numbers: CellSet, counter: Counter
) -> Iterator[Enumeration]:
    def contradicts(supposed: Position) -> bool:
        return counter.regions(supposed.settled(counter.budget)) is None

    for cell in islice(members(safe), _CELLS_COMPARED):
        yield Enumeration(cell, _shorten(position, cell, numbers, contradicts))


def by_mine_count(deductions: Deductions, odds: Odds, counter: Counter) -> MineCount:
    """For a position with safe cells that the numbers alone do not prove."""
    position, grid = deductions.position, deductions.position.grid
    frontier = grid.around(position.opened)
    # A cell away from the numbers has the plainest reason: they use up all the mines.
    cell = next(members(odds.position.safe & ~frontier or odds.position.safe))
    numbers = position.opened & grid.around(position.undecided)
    shortening = Counter(Budget(_SHORTENING_WORK, within=counter.budget))
    evidence = _shorten(position, cell, numbers, lambda supposed: not shortening.odds(supposed))

    supposed = _supposing(position, cell, evidence).settled(counter.budget)
    fewest = sum(min(region.ways) for region in counter.regions(supposed) or [])
    if position.mines.bit_count() <= _MOST_MINES_SHOWN:
        evidence |= deductions.support(position.mines)
    return MineCount(cell, evidence, needs_too_many=fewest > supposed.mines_left)


def _supposing(position: Position, cell: Cell, numbers: CellSet) -> Position:
    """With a mine on `cell`, and the other open cells known only to be safe."""
    unread = position._replace(opened=numbers, safe=position.opened ^ numbers)
    return unread.knowing(mines=1 << cell)


def _shorten(
    position: Position, cell: Cell, numbers: CellSet, contradicts: Callable[[Position], bool]
) -> CellSet:
    """Drops the numbers without which a mine on `cell` is still a contradiction.

    It drops far ones first, in ever smaller runs. Whenever it stops, what is left is a proof.
    """
    run = numbers.bit_count()
    with suppress(OverBudget):
        while run:
            run = (run + 1) // 2
            order = _farthest_first(position.grid, cell, numbers)
            for first in range(0, len(order), run):
                kept = numbers ^ sum(1 << number for number in order[first : first + run])
                if contradicts(_supposing(position, cell, kept)):
                    numbers = kept
            if run == 1 or not numbers:
                break
    return numbers


def _farthest_first(grid: Grid, cell: Cell, numbers: CellSet) -> list[Cell]:
    row, col = grid.point(cell)

    def distance(number: Cell) -> int:
        point = grid.point(number)
        return (point.row - row) ** 2 + (point.col - col) ** 2

    return sorted(members(numbers), key=distance, reverse=True)
