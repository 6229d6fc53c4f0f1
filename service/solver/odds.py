"""Exact odds for a whole position: joins the regions through the number of mines on the board."""

from collections.abc import Iterator, Sequence
from math import comb
from typing import NamedTuple, TypeAlias

from service.engine.grid import Cell, CellSet
from service.solver.budget import Budget
from service.solver.frontier import split
from service.solver.position import Clue, Position
from service.solver.region import Group, Region

# A number of layouts for each number of mines.
Ways: TypeAlias = dict[int, int]


class Odds(NamedTuple):
    # With every certain cell among its `mines` or its `safe`.
    position: Position
    layouts: int
    # The uncertain cells.
    groups: list[Group]

    def mined(self, cell: Cell) -> int:
        """The layouts in which an unopened cell is a mine."""
        if self.position.mines >> cell & 1:
            return self.layouts
        return next((mined for cells, mined in self.groups if cells >> cell & 1), 0)

    def probability(self, cell: Cell) -> float:
        return self.mined(cell) / self.layouts


class Counter:
    """Counts layouts on one budget. It remembers regions, which related positions mostly share."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self._regions: dict[tuple[Clue, ...], Region] = {}

    def region(self, clues: tuple[Clue, ...]) -> Region:
        if clues not in self._regions:
            self._regions[clues] = Region(clues, self.budget)
        return self._regions[clues]

    def regions(self, settled: Position) -> list[Region] | None:
        """None if the numbers contradict each other, whatever the number of mines."""
        finished = settled.opened & ~settled.grid.around(settled.undecided)
        if finished & ~settled.matching(settled.mines):
            return None
        regions = [self.region(clues) for clues in split(settled, self.budget)]
        return regions if all(region.ways for region in regions) else None

    def odds(self, position: Position) -> Odds | None:
        """None if no layout fits."""
        position = position.settled(self.budget)
        regions = self.regions(position)
        if regions is None:
            return None
        frontier = _join([region.ways for region in regions], self.budget)
        interior = position.undecided & ~position.grid.around(position.opened)
        size, left = interior.bit_count(), position.mines_left
        weights = _interior_ways(size, left, frontier.ways, self.budget)
        by_mines = {used: ways * weights[used] for used, ways in frontier.ways.items()}
        layouts = sum(by_mines.values())
        if not layouts:
            return None

        groups: list[Group] = []
        for region, own in zip(regions, _share(frontier, weights, self.budget), strict=False):
            groups += region.groups(own, self.budget)
        if interior:
            inside = sum(count * (left - used) for used, count in by_mines.items())
            groups.append(Group(interior, inside // size))
        return _sort_out_certain(position, layouts, groups)


def _sort_out_certain(position: Position, layouts: int, groups: list[Group]) -> Odds:
    mines: CellSet = sum(cells for cells, mined in groups if mined == layouts)
    safe: CellSet = sum(cells for cells, mined in groups if not mined)
    uncertain = [group for group in groups if 0 < group.mined < layouts]
    return Odds(position.knowing(mines, safe), layouts, uncertain)


class _Joined(NamedTuple):
    """Regions taken together. Joining by halves keeps most of the work on small numbers."""

    ways: Ways
    halves: "tuple[_Joined, _Joined] | None" = None


def _join(parts: Sequence[Ways], budget: Budget) -> _Joined:
    if len(parts) <= 1:
        return _Joined(parts[0] if parts else {0: 1})
    middle = len(parts) // 2
    first, second = _join(parts[:middle], budget), _join(parts[middle:], budget)
    budget.spend(len(first.ways) * len(second.ways) * _product_work(first.ways, second.ways))
    ways: Ways = {}
    for used, count in first.ways.items():
        for more, factor in second.ways.items():
            ways[used + more] = ways.get(used + more, 0) + count * factor
    return _Joined(ways, (first, second))


def _share(joined: _Joined, weights: Ways, budget: Budget) -> Iterator[Ways]:
    """For each region, the ways to fill the rest of the board, by the mines in that region."""
    if not joined.halves:
        yield weights
        return
    for half, other in joined.halves, joined.halves[::-1]:
        budget.spend(len(half.ways) * len(other.ways) * _product_work(other.ways, weights))
        own = {
            used: sum([count * weights[used + more] for more, count in other.ways.items()])
            for used in half.ways
        }
        yield from _share(half, own, budget)


def _interior_ways(size: int, mines: int, frontier: Ways, budget: Budget) -> Ways:
    """The ways to put the remaining mines on cells that touch no number, by the mines used."""
    weights = dict.fromkeys(frontier, 0)
    fewest, most = max(0, mines - max(frontier)), min(size, mines - min(frontier))
    budget.spend(size * size // 3000)
    ways = comb(size, fewest)
    for inside in range(fewest, most + 1):
        weights[mines - inside] = ways
        ways = ways * (size - inside) // (inside + 1)
    budget.spend(2 * len(weights) * _product_work(frontier, weights))
    return weights


def _product_work(first: Ways, second: Ways) -> int:
    bits, other_bits = max(first.values()).bit_length(), max(second.values()).bit_length()
    return 2 + (bits + 60) * (other_bits + 60) // 60_000
