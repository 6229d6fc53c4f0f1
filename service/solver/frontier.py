"""Cuts the frontier into regions that share no cell, and plans a narrow sweep through each."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from service.engine.grid import CellSet, members
from service.solver.budget import Budget
from service.solver.position import Clue, Position


class Box(NamedTuple):
    """Cells that touch the same clues, so only how many of them are mines matters."""

    cells: CellSet
    # Indexes into the region's clues.
    clues: tuple[int, ...]


def split(position: Position, budget: Budget) -> Iterator[tuple[Clue, ...]]:
    """The clues of each region. The first of them lies at a far end."""
    around, undecided = position.grid.around, position.undecided
    unvisited = around(undecided) & position.opened
    budget.spend(3 * position.step_work * unvisited.bit_count())
    while unvisited:
        clues: list[Clue] = []
        ring = unvisited & -unvisited
        while ring:
            unvisited ^= ring
            reached = 0
            for number in members(ring):
                clue = position.clue(number)
                clues.append(clue)
                reached |= clue.cells
            ring = around(reached) & unvisited
        yield tuple(reversed(clues))


def sweep_order(clues: Sequence[Clue]) -> Iterator[Box]:
    """The boxes of a region, in an order that keeps few clues half counted at a time."""
    touching: dict[int, list[int]] = {}
    cells_of = [list(members(clue.cells)) for clue in clues]
    for index, cells in enumerate(cells_of):
        for cell in cells:
            touching.setdefault(cell, []).append(index)

    cells_left = {0: len(cells_of[0])}
    while cells_left:
        nearest_done = min(cells_left, key=cells_left.__getitem__)
        boxes: dict[tuple[int, ...], CellSet] = {}
        for cell in cells_of[nearest_done]:
            if touched := tuple(touching.pop(cell, ())):
                boxes[touched] = boxes.get(touched, 0) | 1 << cell
        for touched, box in boxes.items():
            size = box.bit_count()
            for index in touched:
                cells_left[index] = cells_left.get(index, len(cells_of[index])) - size
                if not cells_left[index]:
                    del cells_left[index]
            yield Box(box, touched)
