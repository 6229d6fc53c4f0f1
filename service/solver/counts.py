"""A number from 0 to 8 for every cell at once, so that one step works on the whole board."""

from typing import NamedTuple

from service.engine.grid import Cell, CellSet, Grid


class Counts(NamedTuple):
    """Each field holds the cells whose number has that binary digit."""

    ones: CellSet
    twos: CellSet
    fours: CellSet
    eights: CellSet

    def at(self, cell: Cell) -> int:
        ones, twos, fours, eights = self
        bit = 1 << cell
        return (ones & bit | (twos & bit) << 1 | (fours & bit) << 2 | (eights & bit) << 3) >> cell

    def with_number(self, cell: Cell, number: int) -> "Counts":
        """Puts `number` on a cell that has none."""
        return Counts(*(cells | (number >> digit & 1) << cell for digit, cells in enumerate(self)))

    def differing(self, other: "Counts") -> CellSet:
        return self[0] ^ other[0] | self[1] ^ other[1] | self[2] ^ other[2] | self[3] ^ other[3]

    def lowest(self, cells: CellSet) -> CellSet:
        """Those of `cells` that have the lowest number."""
        for with_digit in reversed(self):
            cells = cells & ~with_digit or cells
        return cells


def count_neighbours(grid: Grid, cells: CellSet) -> Counts:
    """How many of `cells` each cell touches. Bits off the board hold nonsense."""
    left, right = cells << 1, cells >> 1
    beside_ones, beside_twos = left ^ right, left & right
    row_ones, row_twos = beside_ones ^ cells, beside_twos | beside_ones & cells
    stride = grid.stride
    ones, carried = _add(beside_ones, row_ones << stride, row_ones >> stride)
    twos, fours = _add(beside_twos, row_twos << stride, row_twos >> stride)
    carried_on = twos & carried
    return Counts(ones, twos ^ carried, fours ^ carried_on, fours & carried_on)


def _add(a: CellSet, b: CellSet, c: CellSet) -> tuple[CellSet, CellSet]:
    """The sum and the carry of three bits, for every cell."""
    partial = a ^ b
    return partial ^ c, a & b | partial & c
