"""Describes the geometry of a board, using bitboards.

A bitboard is a set of cells that is stored as the bits of one int. Finding the neighbours of all
its cells takes only a few shifts.

The cell (row, col) is bit `row * stride + col`. The stride is one more than the board's width. The
extra column is unused, and keeps a sideways shift from wrapping into the next row.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from service.errors import Code, Refusal
from service.wording import Message

CellIndex: TypeAlias = int
Bitboard: TypeAlias = int


class Point(NamedTuple):
    """A point is a cell's row and column, as the API gives them. The top left cell is (0, 0)."""

    row: int
    col: int


@dataclass(frozen=True, slots=True)
class Grid:
    """A grid is the shape of a board. Call `grid_of` to get one."""

    rows: int
    cols: int
    stride: int = field(repr=False)
    area: int = field(repr=False)
    # This is the set of all the cells on the board.
    cells: Bitboard = field(repr=False)

    def cell(self, row: int, col: int) -> CellIndex:
        if not (0 <= row < self.rows and 0 <= col < self.cols):
            raise Refusal(
                Code.OUT_OF_BOUNDS,
                Message(
                    "That cell is off the board: row goes from 0 to {last_row} "
                    "and col from 0 to {last_col}.",
                    last_row=self.rows - 1,
                    last_col=self.cols - 1,
                ),
            )
        return row * self.stride + col

    def point(self, cell: CellIndex) -> Point:
        return Point(*divmod(cell, self.stride))

    def points(self, cells: Bitboard) -> list[Point]:
        return [self.point(cell) for cell in each_cell(cells)]

    def around(self, cells: Bitboard) -> Bitboard:
        """Returns the given cells together with all their neighbours."""
        wide = cells | cells << 1 | cells >> 1
        return (wide | wide << self.stride | wide >> self.stride) & self.cells

    def neighbours(self, cell: CellIndex) -> Bitboard:
        return self.around(1 << cell) ^ (1 << cell)

    def flood(self, start: Bitboard, through: Bitboard) -> Bitboard:
        """Returns the cells that can be reached from `start` by a path within `through`.

        Diagonal neighbours count as connected.
        """
        # This is a breadth-first search that visits a whole ring of cells in each step.
        edge = start & through
        left = through ^ edge
        while edge:
            edge = self.around(edge) & left
            left ^= edge
        return through ^ left


@lru_cache(maxsize=256)
def grid_of(rows: int, cols: int) -> Grid:
    return Grid(rows, cols, cols + 1, rows * cols, int(("0" + "1" * cols) * rows, 2))


def each_cell(cells: Bitboard) -> Iterator[CellIndex]:
    """Yields the cells of a bitboard, in row order.

    >>> list(each_cell(0b10110))
    [1, 2, 4]
    """
    while cells:
        # In two's complement, this clears every bit except the lowest one that is set.
        lowest = cells & -cells
        yield lowest.bit_length() - 1
        cells ^= lowest
