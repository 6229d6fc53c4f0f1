"""Proofs that a person can follow: one number at a time, or two numbers that overlap.

They take time in proportion to the frontier, so they need no budget.
"""

from collections.abc import Iterator
from typing import NamedTuple

from service.engine.grid import Cell, CellSet, members
from service.solver.position import Clue, Position


class Pair(NamedTuple):
    """`needy` must put so many mines where the two overlap that `sated` can have no others.

    So the cells that `sated` has to itself are safe, and those of `needy` are mines.
    """

    cell: Cell
    needy: Clue
    sated: Clue
    evidence: CellSet


class Single(NamedTuple):
    """All the mines of `number` are known, so its other neighbours are safe."""

    cell: Cell
    number: Cell
    evidence: CellSet
    # The proof of one of those mines, if it took a pair.
    pair: Pair | None


class Deductions:
    """Proves mines until a safe cell follows, and remembers which numbers proved each mine."""

    def __init__(self, position: Position) -> None:
        self._grid = position.grid
        # Numbers with only as many hidden neighbours as they show.
        self._full = position.matching(position.hidden)
        self._proven_by_pair: dict[Cell, Pair] = {}
        self.position = position.knowing(mines=self._grid.around(self._full) & position.hidden)

    def single(self) -> Single | None:
        position, around = self.position, self._grid.around
        sated = position.matching(position.mines) & around(position.undecided)
        if not sated:
            return None
        number = next(members(position.numbers.lowest(sated)))
        near = around(1 << number)
        cell = next(members(near & position.undecided))
        pair = next(filter(None, map(self._proven_by_pair.get, members(near))), None)
        return Single(cell, number, 1 << number | self.support(near), pair)

    def pairs(self) -> list[Pair]:
        """The pairs that prove a cell safe.

        While there are none, it adds the mines that pairs prove. So an empty answer may leave
        a new `single`.
        """
        around = self._grid.around
        changed = self.position.opened
        while changed:
            safe_pairs, mines = [], 0
            for needy, sated in self._tight_pairs(changed):
                safe, cornered = sated.cells & ~needy.cells, needy.cells & ~sated.cells
                if safe:
                    safe_pairs.append(self._pair(next(members(safe)), needy, sated))
                for mine in members(cornered & ~mines):
                    self._proven_by_pair[mine] = self._pair(mine, needy, sated)
                    mines |= 1 << mine
            if safe_pairs:
                return safe_pairs
            self.position = self.position.knowing(mines=mines)
            if self.single():
                break
            changed = around(mines)
        return []

    def support(self, cells: CellSet) -> CellSet:
        """A few numbers that prove the known mines among `cells`."""
        around = self._grid.around
        mines, evidence = cells & self.position.mines, 0
        while mines:
            mine = next(members(mines))
            if mine in self._proven_by_pair:
                evidence |= self._proven_by_pair[mine].evidence
                mines ^= 1 << mine
                continue
            provers = members(around(1 << mine) & self._full)
            prover = max(provers, key=lambda number: (around(1 << number) & mines).bit_count())
            evidence |= 1 << prover
            mines &= ~around(1 << prover)
        return evidence

    def _pair(self, cell: Cell, needy: Clue, sated: Clue) -> Pair:
        # The argument holds whether or not the mines next to `needy` are known.
        only_sated = self._grid.around(1 << sated.number) & ~self._grid.around(1 << needy.number)
        evidence = 1 << needy.number | 1 << sated.number | self.support(only_sated)
        return Pair(cell, needy, sated, evidence)

    def _tight_pairs(self, changed: CellSet) -> Iterator[tuple[Clue, Clue]]:
        """Overlapping clues at or near `changed`, where the first owes so much more than the
        second that all the cells which it has to itself are mines."""
        position, around = self.position, self._grid.around
        nearby = around(around(changed)) & position.opened & around(position.undecided)
        clues = {number: position.clue(number) for number in members(nearby)}
        for needy in clues.values():
            for number in members(around(needy.cells) & nearby):
                sated = clues[number]
                own = needy.cells & ~sated.cells
                if needy.owed - sated.owed == own.bit_count() and needy.cells != sated.cells:
                    yield needy, sated
