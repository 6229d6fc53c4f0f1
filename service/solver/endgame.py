"""Finds the guess that wins the most layouts, by playing all of them out."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from service.engine.grid import Cell, CellSet, Grid, members
from service.solver.budget import Budget
from service.solver.position import Position
from service.solver.region import Region, placements

# Bit n stands for the nth layout.
LayoutSet: TypeAlias = int


class _Option(NamedTuple):
    cell: Cell
    safe_in: LayoutSet
    # `safe_in`, split by the number that the cell shows.
    outcomes: list[LayoutSet]


def all_layouts(position: Position, regions: Sequence[Region]) -> list[CellSet]:
    """Every way to put the mines that are left on the undecided cells."""
    interior = position.undecided & ~position.grid.around(position.opened)
    # Bit n of `fits[i]` says that the interior and the regions before i can hold n mines.
    fits = [(2 << interior.bit_count()) - 1]
    for region in regions:
        fitting = 0
        for mines in region.ways:
            fitting |= fits[-1] << mines
        fits.append(fitting)

    by_mines_left = {position.mines_left: [0]}
    for region, rest in zip(reversed(regions), reversed(fits[:-1]), strict=True):
        extended: dict[int, list[CellSet]] = {}
        for left, layouts in by_mines_left.items():
            for mines in region.ways:
                if mines <= left and rest >> left - mines & 1:
                    extended.setdefault(left - mines, []).extend(
                        layout | own for own in region.layouts(mines) for layout in layouts
                    )
        by_mines_left = extended
    return [
        layout | inside
        for left, layouts in by_mines_left.items()
        for inside in placements(interior, left)
        for layout in layouts
    ]


def best_play(position: Position, layouts: Sequence[CellSet], budget: Budget) -> tuple[Cell, int]:
    """The best cell to open, and how many of the `layouts` perfect play then wins."""
    grid, cells = position.grid, position.undecided
    budget.spend(cells.bit_count() * len(layouts) * (3 + grid.area // 1000))
    options = [_option(grid, cell, layouts) for cell in members(cells)]
    options.sort(key=lambda option: -option.safe_in.bit_count())
    return _Search(budget).best_guess(options)


def _option(grid: Grid, cell: Cell, layouts: Sequence[CellSet]) -> _Option:
    near, bit = grid.neighbours(cell), 1 << cell
    by_number = [0] * 9
    for index, layout in enumerate(layouts):
        if not layout & bit:
            by_number[(layout & near).bit_count()] |= 1 << index
    return _Option(cell, sum(by_number), [outcome for outcome in by_number if outcome])


class _Search:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._known_wins: dict[LayoutSet, int] = {}

    def best_guess(self, options: list[_Option]) -> tuple[Cell, int]:
        """`options` come safest first. Any play wins at least the one layout that it bets on."""
        best, most = options[0].cell, 1
        for cell, safe_in, outcomes in options:
            hope = safe_in.bit_count()
            if hope <= most:
                break
            # A cell that can show only one number is a risk that buys nothing.
            if len(outcomes) == 1:
                continue
            for outcome in outcomes:
                hope -= outcome.bit_count() - self._wins(outcome, options)
                if hope <= most:
                    break
            else:
                best, most = cell, hope
        return best, most

    def _wins(self, layouts: LayoutSet, options: list[_Option]) -> int:
        if not layouts & layouts - 1:
            return 1
        if layouts not in self._known_wins:
            self._known_wins[layouts] = self._play_on(layouts, options)
        return self._known_wins[layouts]

    def _play_on(self, layouts: LayoutSet, options: list[_Option]) -> int:
        self._budget.spend(20 + 8 * len(options))
        for _, safe_in, outcomes in options:
            if safe_in & layouts == layouts:
                parts = [part for outcome in outcomes if (part := outcome & layouts)]
                if len(parts) > 1:
                    return sum([self._wins(part, options) for part in parts])
        telling = []
        for cell, safe_in, outcomes in options:
            parts = [part for outcome in outcomes if (part := outcome & layouts)]
            if len(parts) > 1:
                telling.append(_Option(cell, safe_in & layouts, parts))
        telling.sort(key=lambda option: -option.safe_in.bit_count())
        return self.best_guess(telling)[1] if telling else 1
