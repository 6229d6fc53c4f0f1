"""Exact odds for a whole board.

Regions depend on each other only through the mine count. So:

1. Each region counts its layouts for each total of mines.
2. The convolution of those counts gives the layouts of the whole frontier for each total.
3. Each total is weighted by the ways to place the remaining mines in the interior.
4. The weights are passed back to each region, which turns them into the odds of its cells.

All counts are exact ints, often far too large for a float.
"""

from collections.abc import Iterator, Sequence
from math import comb
from random import Random
from typing import NamedTuple, TypeAlias

from service.engine.grid import Bitboard, CellIndex, Grid
from service.solver.budget import Budget, multiply_work
from service.solver.draws import random_placement, weighted_choice
from service.solver.known_board import Constraint, KnownBoard
from service.solver.region import CellGroup, Region, split_frontier

# A number of layouts for each total of mines.
Ways: TypeAlias = dict[int, int]


class Odds(NamedTuple):
    # Every certain cell is in its `mines` or its `safe`.
    board: KnownBoard
    total_layouts: int
    # The uncertain cells.
    groups: list[CellGroup]

    def mine_layouts(self, cell: CellIndex) -> int:
        """The number of layouts in which a hidden cell is a mine."""
        if self.board.mines >> cell & 1:
            return self.total_layouts
        return next((count for cells, count in self.groups if cells >> cell & 1), 0)

    def probability(self, cell: CellIndex) -> float:
        return self.mine_layouts(cell) / self.total_layouts


class LayoutCounter:
    """Counts layouts on one budget. It memoizes regions, since similar boards share most."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self._regions: dict[tuple[Constraint, ...], Region] = {}

    def region(self, grid: Grid, constraints: tuple[Constraint, ...]) -> Region:
        if constraints not in self._regions:
            self._regions[constraints] = Region(grid, constraints, self.budget)
        return self._regions[constraints]

    def regions(self, board: KnownBoard) -> list[Region] | None:
        """For a propagated board. None if the clues contradict, whatever the mine count."""
        # A clue with no undecided neighbour is in no region, so it is checked here.
        finished = board.opened & ~board.grid.around(board.undecided)
        if finished & ~board.clues_satisfied_by(board.mines):
            return None
        regions = [self.region(board.grid, each) for each in split_frontier(board, self.budget)]
        return regions if all(region.ways for region in regions) else None

    def odds(self, board: KnownBoard) -> Odds | None:
        """None if no layout fits."""
        board = board.propagate(self.budget)
        regions = self.regions(board)
        if regions is None:
            return None
        frontier = _convolve([region.ways for region in regions], self.budget)
        interior = board.undecided & ~board.grid.around(board.opened)
        size, mines_left = interior.bit_count(), board.mines_left
        weights = _interior_ways(size, mines_left, frontier.ways, self.budget)
        layouts_by_used = {used: ways * weights[used] for used, ways in frontier.ways.items()}
        total_layouts = sum(layouts_by_used.values())
        if not total_layouts:
            return None

        groups: list[CellGroup] = []
        # Not strict: with no regions, the tree still has one leaf.
        all_weights = _region_weights(frontier, weights, self.budget)
        for region, region_weights in zip(regions, all_weights, strict=False):
            groups += region.groups(region_weights, self.budget)
        if interior:
            # The interior's mines, summed over all layouts. Its cells share them equally.
            mines = sum(count * (mines_left - used) for used, count in layouts_by_used.items())
            groups.append(CellGroup(interior, mines // size))
        return _separate_certain_cells(board, total_layouts, groups)

    def random_layout(self, board: KnownBoard, random: Random) -> Bitboard | None:
        """All the mines of one layout that fits, each with the same chance. None if none does.

        It walks the counts backwards: a total for the frontier, then for each region, then cells.
        """
        board = board.propagate(self.budget)
        if (regions := self.regions(board)) is None:
            return None
        frontier = _convolve([region.ways for region in regions], self.budget)
        interior = board.undecided & ~board.grid.around(board.opened)
        weights = _interior_ways(interior.bit_count(), board.mines_left, frontier.ways, self.budget)
        layouts_by_used = {used: ways * weights[used] for used, ways in frontier.ways.items()}
        if not any(layouts_by_used.values()):
            return None
        used = weighted_choice(layouts_by_used, random)
        mines = board.mines | random_placement(interior, board.mines_left - used, random)
        for region, total in zip(regions, _random_totals(frontier, used, random), strict=False):
            mines |= region.random_layout(total, random)
        return mines


def _separate_certain_cells(board: KnownBoard, total_layouts: int, groups: list[CellGroup]) -> Odds:
    mines: Bitboard = sum(cells for cells, count in groups if count == total_layouts)
    safe: Bitboard = sum(cells for cells, count in groups if not count)
    uncertain = [group for group in groups if 0 < group.mine_layouts < total_layouts]
    return Odds(board.with_known(mines, safe), total_layouts, uncertain)


class _ConvolutionTree(NamedTuple):
    """A leaf is a region, and any other node is the convolution of its two children.

    A balanced tree keeps most of the multiplications on small ints.
    """

    ways: Ways
    children: "tuple[_ConvolutionTree, _ConvolutionTree] | None" = None


def _convolve(parts: Sequence[Ways], budget: Budget) -> _ConvolutionTree:
    if len(parts) <= 1:
        return _ConvolutionTree(parts[0] if parts else {0: 1})
    middle = len(parts) // 2
    first, second = _convolve(parts[:middle], budget), _convolve(parts[middle:], budget)
    budget.spend(len(first.ways) * len(second.ways) * _multiply_work(first.ways, second.ways))
    ways: Ways = {}
    for used, count in first.ways.items():
        for more, factor in second.ways.items():
            ways[used + more] = ways.get(used + more, 0) + count * factor
    return _ConvolutionTree(ways, (first, second))


def _region_weights(tree: _ConvolutionTree, weights: Ways, budget: Budget) -> Iterator[Ways]:
    """For each region in order: the ways to fill the rest of the board, by that region's mines.

    `weights` is the same for `tree` as a whole. For a child, the rest also includes its sibling.
    """
    if not tree.children:
        yield weights
        return
    for child, sibling in tree.children, tree.children[::-1]:
        budget.spend(len(child.ways) * len(sibling.ways) * _multiply_work(sibling.ways, weights))
        child_weights = {
            used: sum([count * weights[used + more] for more, count in sibling.ways.items()])
            for used in child.ways
        }
        yield from _region_weights(child, child_weights, budget)


def _random_totals(tree: _ConvolutionTree, total: int, random: Random) -> Iterator[int]:
    """Splits a total of mines among the regions, each split by the layouts that it has."""
    if not tree.children:
        yield total
        return
    first, second = tree.children
    splits = {used: ways * second.ways.get(total - used, 0) for used, ways in first.ways.items()}
    in_first = weighted_choice(splits, random)
    yield from _random_totals(first, in_first, random)
    yield from _random_totals(second, total - in_first, random)


def _interior_ways(size: int, mines: int, frontier: Ways, budget: Budget) -> Ways:
    """The ways to place the remaining mines in the interior, by the mines on the frontier."""
    weights = dict.fromkeys(frontier, 0)
    min_inside, max_inside = max(0, mines - max(frontier)), min(size, mines - min(frontier))
    # One large binomial coefficient, estimated as quadratic. Each next one follows from the last.
    budget.spend(size * size // 3000)
    ways = comb(size, min_inside)
    for inside in range(min_inside, max_inside + 1):
        weights[mines - inside] = ways
        ways = ways * (size - inside) // (inside + 1)
    # About two multiplications for each weight, including the caller's.
    budget.spend(2 * len(weights) * _multiply_work(frontier, weights))
    return weights


def _multiply_work(first: Ways, second: Ways) -> int:
    """The work units to multiply a count from each."""
    return multiply_work(max(first.values()).bit_length(), max(second.values()).bit_length())
