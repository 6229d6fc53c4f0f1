"""The classic patterns 1-2-1 and 1-2-2-1, along a straight wall of hidden cells."""

from collections.abc import Iterator
from typing import NamedTuple

from service.engine.grid import Cell, CellSet, members
from service.solver.deductions import Deductions

# What each number owes, and which of them faces a safe cell.
_PATTERNS = {(1, 2, 1): 1, (1, 2, 2, 1): 0}


class Wall(NamedTuple):
    cell: Cell
    numbers: list[Cell]
    evidence: CellSet


def walls(deductions: Deductions) -> Iterator[Wall]:
    position = deductions.position
    grid = position.grid
    frontier = position.opened & grid.around(position.undecided)
    clues = {number: position.clue(number) for number in members(frontier)}
    for first in clues:
        for along, across in (1, grid.stride), (grid.stride, 1):
            for pattern, facing_safe in _PATTERNS.items():
                line = [first + along * place for place in range(len(pattern))]
                if tuple(clues[number].owed for number in line if number in clues) != pattern:
                    continue
                numbers = sum(1 << number for number in line)
                beside_twos = clues[line[1]].cells | clues[line[-2]].cells
                for side, wall in (across, numbers << across), (-across, numbers >> across):
                    if beside_twos == wall and wall.bit_count() == len(line):
                        evidence = numbers | deductions.support(grid.around(numbers))
                        yield Wall(line[facing_safe] + side, line, evidence)
