"""Defines the layout, which says where a board's mines are.

The layout is secret, so routes, schemas and the solver may not import this module.
"""

from collections.abc import Sequence

from service.engine.grid import Bitboard, Grid, grid_of
from service.engine.secret import Opaque
from service.engine.view import Score


class Layout(Opaque):
    __slots__ = ("grid", "mines", "zeros")

    def __init__(self, grid: Grid, mines: Bitboard) -> None:
        self.grid = grid
        self.mines = mines
        # These are the safe cells that have no mine around them.
        self.zeros = grid.cells ^ grid.around(mines)

    @classmethod
    def of(cls, rows: Sequence[str]) -> "Layout":
        """Builds a layout from equally long rows, with `1` for a mine and `0` for a safe cell."""
        # The "0" between the rows fills the grid's unused column. The text is reversed because the
        # first cell must be the lowest bit.
        return cls(grid_of(len(rows), len(rows[0])), int("0".join(rows)[::-1], 2))

    @property
    def safe(self) -> Bitboard:
        return self.grid.cells ^ self.mines

    def spread(self, revealed: Bitboard, closed: Bitboard) -> Bitboard:
        """Returns the `revealed` cells, and all the cells that a flood fill from their zeros opens.

        The flood fill spreads only into the cells of `closed`.
        """
        grid, zeros = self.grid, self.zeros
        if not revealed & zeros:
            return revealed
        zeros = grid.flood(revealed, zeros & (closed | revealed))
        return revealed | grid.around(zeros) & closed

    def score(self, opened: Bitboard) -> Score:
        grid, zeros = self.grid, self.zeros
        # Lone numbers touch no zero. No opening reveals them, so each needs a click of its own.
        lone_numbers = self.safe ^ grid.around(zeros)
        openings = solved = 0
        while zeros:
            opening = grid.flood(zeros & -zeros, zeros)
            zeros ^= opening
            openings += 1
            solved += opening & opened == opening
        return Score(
            bbbv=openings + lone_numbers.bit_count(),
            solved_bbbv=solved + (lone_numbers & opened).bit_count(),
            openings=openings,
        )
