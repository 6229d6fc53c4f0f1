"""Recognizes a coin toss: a guess that no later number could settle.

Two layouts are twins for a cell if only one of them has a mine there, and every cell that is safe
in both shows the same number in both. Only a cell that is a mine in one of them could tell them
apart, and opening that is the same gamble. A cell is a coin toss if every layout has such a twin.

Its odds need not be even: one mine in a sealed 2x2 block makes each of its four cells a toss.
"""

from collections.abc import Iterator
from typing import NamedTuple

from service.engine.grid import Bitboard, CellIndex
from service.solver.budget import Budget
from service.solver.counts import CellCounts, count_neighbours
from service.solver.endgame import all_layouts
from service.solver.known_board import KnownBoard
from service.solver.odds import LayoutCounter, Odds

# Layouts are compared in pairs, so only this many are listed.
_MAX_LAYOUTS = 256


def is_coin_toss(odds: Odds, cell: CellIndex, counter: LayoutCounter) -> bool:
    """For an undecided cell. True is a proof. False may be a miss, if the layouts are many."""
    return any(
        _all_have_twins(odds.board, cell, layouts, counter.budget)
        for layouts in _partial_layouts(odds, cell, counter)
    )


def _partial_layouts(
    odds: Odds, cell: CellIndex, counter: LayoutCounter
) -> Iterator[list[Bitboard]]:
    """For some parts of the board that include `cell`: every way to place mines in that part.

    Twins within a part are twins on the whole board, whatever the rest of it holds.
    """
    board, bit = odds.board, 1 << cell
    regions = counter.regions(board) or []
    if odds.total_layouts <= _MAX_LAYOUTS:
        # The whole board. No other part could find more.
        counter.budget.spend(_listing_work(board, odds.total_layouts, board.undecided))
        yield all_layouts(board, regions)
        return

    if 2 * odds.mine_layouts(cell) == odds.total_layouts:
        # The cells that `cell` decides either way. This finds a pair, a chain or a 2x2 block, even
        # inside a large region, or where only the mine count ties the cells together.
        if_mine = counter.odds(board.with_known(mines=bit))
        if_safe = counter.odds(board.with_known(safe=bit))
        assert if_mine is not None
        assert if_safe is not None
        yield [if_mine.board.mines & if_safe.board.safe, if_safe.board.mines & if_mine.board.safe]

    for region in regions:
        cells = 0
        for constraint in region.constraints:
            cells |= constraint.cells
        if cells & bit and (count := sum(region.ways.values())) <= _MAX_LAYOUTS:
            counter.budget.spend(_listing_work(board, count, cells))
            yield [layout for mines in region.ways for layout in region.layouts(mines)]


def _listing_work(board: KnownBoard, layouts: int, cells: Bitboard) -> int:
    """A bitboard operation for each cell of each layout, and a count of each one's neighbours."""
    return layouts * board.step_work * (4 + cells.bit_count() // 6)


class _NumberedLayout(NamedTuple):
    mines: Bitboard
    # What these mines add to the number of each cell.
    numbers: CellCounts


def _all_have_twins(
    board: KnownBoard, cell: CellIndex, layouts: list[Bitboard], budget: Budget
) -> bool:
    could_show_a_number = board.grid.cells & ~board.mines

    def are_twins(one: _NumberedLayout, other: _NumberedLayout) -> bool:
        budget.spend(board.step_work)
        # In a part of the board, a different total would show in the mine count.
        if one.mines.bit_count() != other.mines.bit_count():
            return False
        safe_in_both = could_show_a_number & ~(one.mines | other.mines)
        return not one.numbers.differing(other.numbers) & safe_in_both

    numbered = [_NumberedLayout(mines, count_neighbours(board.grid, mines)) for mines in layouts]
    with_mine = [layout for layout in numbered if layout.mines >> cell & 1]
    without = [layout for layout in numbered if not layout.mines >> cell & 1]
    return all(
        any(are_twins(layout, other) for other in opposite)
        for side, opposite in ((with_mine, without), (without, with_mine))
        for layout in side
    )
