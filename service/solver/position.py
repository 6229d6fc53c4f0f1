"""What the solver knows of a board: the open numbers, and what it has proven of the other cells."""

from typing import NamedTuple

from service.engine import view as symbols
from service.engine.grid import Cell, CellSet, Grid
from service.engine.view import View
from service.solver.budget import Budget
from service.solver.counts import Counts, count_neighbours


class Clue(NamedTuple):
    """The open cell `number` says that exactly `owed` of the undecided `cells` are mines."""

    number: Cell
    cells: CellSet
    owed: int


class Position(NamedTuple):
    grid: Grid
    mine_count: int
    # Means something on the opened cells only.
    numbers: Counts
    opened: CellSet
    # Unopened cells that are proven, or assumed for the sake of an argument.
    mines: CellSet = 0
    safe: CellSet = 0

    @classmethod
    def of(cls, view: View) -> "Position":
        backwards = view.symbols.encode()[::-1]
        opened, *digits = (int(backwards.translate(table), 2) for table in _BIT_TABLES)
        return cls(view.grid, view.mines, Counts(*digits), opened)

    @property
    def hidden(self) -> CellSet:
        return self.grid.cells ^ self.opened

    @property
    def undecided(self) -> CellSet:
        return self.grid.cells ^ (self.opened | self.mines | self.safe)

    @property
    def mines_left(self) -> int:
        return self.mine_count - self.mines.bit_count()

    @property
    def step_work(self) -> int:
        """The cost of a dozen operations on this board's sets of cells."""
        return 10 + self.grid.area // 200

    def clue(self, number: Cell) -> Clue:
        near = self.grid.around(1 << number)
        owed = self.numbers.at(number) - (near & self.mines).bit_count()
        return Clue(number, near & self.undecided, owed)

    def matching(self, cells: CellSet) -> CellSet:
        """The open cells whose number is how many of `cells` they touch."""
        return self.opened & ~self.numbers.differing(count_neighbours(self.grid, cells))

    def knowing(self, mines: CellSet = 0, safe: CellSet = 0) -> "Position":
        return Position(*self[:4], self.mines | mines, self.safe | safe)

    def showing(self, cell: Cell, number: int) -> "Position":
        """The position if the undecided `cell` were opened and showed `number`."""
        numbers = self.numbers.with_number(cell, number)
        return self._replace(numbers=numbers, opened=self.opened | 1 << cell)

    def settled(self, budget: Budget) -> "Position":
        """With all that follows from reading the numbers one at a time.

        Numbers that contradict each other are left for the counting to find.
        """
        position, around = self, self.grid.around
        while True:
            budget.spend(7 * self.step_work)
            undecided = position.undecided
            mines = around(self.matching(position.mines | undecided)) & undecided
            safe = around(self.matching(position.mines | mines)) & (undecided ^ mines)
            position = position.knowing(mines, safe)
            # Only a safe cell can corner another mine.
            if not safe:
                return position


def _bit_table(numbers: str) -> bytes:
    """Translates those symbols to `1` and all others to `0`."""
    return bytes(ord("1" if chr(code) in numbers else "0") for code in range(256))


_BIT_TABLES = [_bit_table(numbers) for numbers in (symbols.NUMBERS, "1357", "2367", "4567", "8")]
