"""Where the mines are. This is the secret: the API and the solver may not import it."""

from collections.abc import Sequence
from typing import NamedTuple

from service.engine.grid import CellSet, Grid, grid_of
from service.engine.view import Score


class Layout(NamedTuple):
    grid: Grid
    mines: CellSet

    def __repr__(self) -> str:
        # Keeps the mines out of tracebacks and logs.
        return f"<Layout {self.grid.rows}x{self.grid.cols}>"

    @classmethod
    def of(cls, rows: Sequence[str]) -> "Layout":
        """From rows of equal length, with `1` for a mine and `0` for a safe cell."""
        return cls(grid_of(len(rows), len(rows[0])), int("0".join(rows)[::-1], 2))

    @property
    def safe(self) -> CellSet:
        return self.grid.cells ^ self.mines

    @property
    def zeros(self) -> CellSet:
        return self.grid.cells ^ self.grid.around(self.mines)

    def spread(self, revealed: CellSet, shut: CellSet) -> CellSet:
        """`revealed`, and all that its zeros open. The spread enters only cells of `shut`."""
        grid = self.grid
        zeros = grid.flood(revealed, self.zeros & (shut | revealed))
        return revealed | grid.around(zeros) & shut

    def score(self, opened: CellSet) -> Score:
        grid, zeros = self.grid, self.zeros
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
