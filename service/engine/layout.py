"""Where the mines are. This is the secret: routes, schemas and the solver may not import it."""

from collections.abc import Sequence

from service.engine.grid import Bitboard, Grid, grid_of
from service.engine.secret import Opaque
from service.engine.view import Score


class Layout(Opaque):
    __slots__ = ("grid", "mines")

    def __init__(self, grid: Grid, mines: Bitboard) -> None:
        self.grid = grid
        self.mines = mines

    @classmethod
    def of(cls, rows: Sequence[str]) -> "Layout":
        """From rows of equal length, with `1` for a mine and `0` for a safe cell."""
        # The joining 0 is the grid's unused column. The first cell must be the lowest bit.
        return cls(grid_of(len(rows), len(rows[0])), int("0".join(rows)[::-1], 2))

    @property
    def safe(self) -> Bitboard:
        return self.grid.cells ^ self.mines

    @property
    def zeros(self) -> Bitboard:
        """The safe cells with no mine around them."""
        return self.grid.cells ^ self.grid.around(self.mines)

    def spread(self, revealed: Bitboard, closed: Bitboard) -> Bitboard:
        """Flood fill: `revealed`, and all that its zeros open. It enters only `closed` cells."""
        grid, zeros = self.grid, self.zeros
        if not revealed & zeros:
            return revealed
        zeros = grid.flood(revealed, zeros & (closed | revealed))
        return revealed | grid.around(zeros) & closed

    def score(self, opened: Bitboard) -> Score:
        grid, zeros = self.grid, self.zeros
        # No opening reveals these numbers, so each needs a click of its own.
        isolated_numbers = self.safe ^ grid.around(zeros)
        openings = solved = 0
        while zeros:
            opening = grid.flood(zeros & -zeros, zeros)
            zeros ^= opening
            openings += 1
            solved += opening & opened == opening
        return Score(
            bbbv=openings + isolated_numbers.bit_count(),
            solved_bbbv=solved + (isolated_numbers & opened).bit_count(),
            openings=openings,
        )
