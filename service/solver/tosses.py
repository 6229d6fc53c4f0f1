"""Coin tosses: two arrangements of mines that no number can ever tell apart.

A toss costs the same now as later, and taken now its cell may tell something about the rest.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

from service.engine.grid import Cell, CellSet, members
from service.solver.counts import count_neighbours
from service.solver.position import Clue, Position


def unavoidable_toss(position: Position, clues: Sequence[Clue]) -> Cell | None:
    """A cell that is a mine only where a coin toss would have to be taken anyway."""
    for heads, tails in _alternatives(position, clues):
        if not _witnesses(position, heads, tails):
            return next(members(heads))
    return None


def _witnesses(position: Position, heads: CellSet, tails: CellSet) -> CellSet:
    """The other cells, open or not, whose number would tell mines on `heads` from `tails`."""
    grid = position.grid
    differing = count_neighbours(grid, heads).differing(count_neighbours(grid, tails))
    return differing & grid.cells & ~(position.mines | heads | tails)


def _alternatives(position: Position, clues: Sequence[Clue]) -> Iterator[tuple[CellSet, CellSet]]:
    """Sets of equal size such that a mine in the first means all mines there and none in the
    second."""
    links: dict[Cell, CellSet] = {}
    for clue in clues:
        if clue.owed != 1:
            continue
        for one, other in combinations(members(clue.cells), 2):
            if other - one in (1, position.grid.stride):
                yield 1 << one, 1 << other
            if clue.cells.bit_count() == 2:
                links[one] = links.get(one, 0) | 1 << other
                links[other] = links.get(other, 0) | 1 << one

    # Exactly one end of each link is a mine, so mines alternate along a chain of links.
    while links:
        sides, side, ring = [0, 0], 0, 1 << min(links)
        while ring:
            sides[side] |= ring
            reached = 0
            for cell in members(ring):
                reached |= links.pop(cell)
            side = 1 - side
            ring = reached & ~sides[side]
        if sides[0].bit_count() == sides[1].bit_count():
            yield sides[0], sides[1]
