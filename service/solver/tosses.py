"""Coin tosses: two arrangements of mines that no number can ever tell apart.

A toss costs the same now as later, and taken now its cell may tell something about the rest.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

from service.engine.grid import Cell, CellSet, members
from service.solver.counts import count_neighbours
from service.solver.odds import Counter, Odds
from service.solver.position import Clue, Position

# A toss that needs more mines than this to close it in is too unlikely to be worth counting.
_MOST_MISSING_MINES = 2


def unavoidable_toss(position: Position, clues: Sequence[Clue]) -> Cell | None:
    """A cell that is a mine only where a coin toss would have to be taken anyway."""
    for heads, tails in _alternatives(position, clues):
        if not _witnesses(position, heads, tails):
            return next(members(heads))
    return None


def toss_risk(odds: Odds, cell: Cell, counter: Counter) -> float:
    """The chance of losing later to a toss between `cell` and a cell beside it."""
    position, stride = odds.position, odds.position.grid.stride
    heads, lost = 1 << cell, 0
    for tails in heads << 1, heads >> 1, heads << stride, heads >> stride:
        if not tails & position.undecided:
            continue
        missing = _witnesses(position, heads, tails)
        if missing & position.opened or missing.bit_count() > _MOST_MISSING_MINES:
            continue
        if closed_in := counter.odds(position.knowing(mines=heads | missing, safe=tails)):
            lost = max(lost, closed_in.layouts)
    return lost / odds.layouts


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
        cells = clue.cells & position.undecided
        for one, other in combinations(members(cells), 2):
            if other - one in (1, position.grid.stride):
                yield 1 << one, 1 << other
            if cells.bit_count() == 2 and not clue.cells & position.mines:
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
