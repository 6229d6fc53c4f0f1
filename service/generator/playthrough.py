"""Plays a known layout with the hints' techniques, on the whole board at once.

The layout is known, so `single` and `pair` need no counting. One clue decides its undecided
neighbours exactly when they are all safe or all mines. Two clues decide the cells that they do not
share exactly when those of one are all mines and those of the other are all safe.

The hints open one cell at a time, in another order. But opening a cell never spoils a proof, so
every order gets stuck on the same cells, and only there does a hint turn to a harder technique.
"""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from service.engine.grid import Bitboard, Grid
from service.engine.options import Difficulty
from service.solver.budget import Budget
from service.solver.counts import count_neighbours
from service.solver.enumeration import safe_cells
from service.solver.known_board import KnownBoard
from service.solver.region import Region, split_frontier

_DIRECTIONS = [direction for direction in product((-1, 0, 1), repeat=2) if direction != (0, 0)]


def play_until_stuck(
    grid: Grid,
    mines: Bitboard,
    undecided: Bitboard,
    budget: Budget,
    difficulty: Difficulty | None = None,
) -> Bitboard:
    """The cells that stay undecided: 0 if the board is solved. All other safe cells are open.

    It uses the techniques that `difficulty` allows, and never the mine count. With None, it uses
    `single` and `pair`, and the mine count once every mine is found.
    """
    around, safe = grid.around, grid.cells ^ mines
    # The work units for one round of `single`: three calls of `around` and a few masks.
    round_work = 22 + grid.area // 150
    while undecided & safe and (difficulty or undecided & mines):
        budget.spend(round_work)
        opened = safe & ~undecided
        # A clue next to both an undecided mine and an undecided safe cell decides nothing alone.
        mixed = around(undecided & mines) & around(undecided & safe)
        decided = around(opened & ~mixed) & undecided
        if not decided and difficulty is not Difficulty.EASY:
            # A round of `pair` is estimated at 25 rounds of `single`, so it runs only when needed.
            budget.spend(25 * round_work)
            decided = _decided_by_pairs(grid, opened & mixed, undecided & mines, undecided & safe)
        if not decided and difficulty is Difficulty.HARD:
            decided = _safe_by_enumeration(grid, mines, undecided, budget)
        if not decided:
            return undecided
        undecided ^= decided
    return 0


def _safe_by_enumeration(
    grid: Grid, mines: Bitboard, undecided: Bitboard, budget: Budget
) -> Bitboard:
    opened, numbers = grid.cells & ~(mines | undecided), count_neighbours(grid, mines)
    board = KnownBoard(grid, mines.bit_count(), numbers, opened, mines=mines & ~undecided)
    return sum(
        safe_cells(Region(grid, constraints, budget), budget)
        for constraints in split_frontier(board, budget)
        # One or two clues prove no more than `single` and `pair` did.
        if len(constraints) > 2
    )


class _Overlap(NamedTuple):
    """One relative position of two clues. An offset is a difference between cell indexes."""

    # The offset from the first clue to the second.
    distance: int
    # The offsets from each clue to the neighbours that the other clue does not have.
    first_only: list[int]
    second_only: list[int]


def _decided_by_pairs(grid: Grid, clues: Bitboard, mines: Bitboard, safe: Bitboard) -> Bitboard:
    """Tests all pairs with the same relative position at once. `mines` and `safe` are undecided."""
    # Python cannot shift by a negative offset, so a margin is added first and removed later.
    margin = grid.stride + 1
    offsets = [row * grid.stride + col for row, col in _DIRECTIONS]
    # Bit c of `safe_at[offset]` is set if the cell `c + offset` is in `safe`.
    safe_at = {offset: safe << margin >> (margin + offset) for offset in offsets}
    mine_at = {offset: mines << margin >> (margin + offset) for offset in offsets}
    decided = 0
    for distance, first_only, second_only in _overlaps(grid.stride):
        # A pair is stored at the bit of its first clue.
        pairs = clues & clues >> distance
        if not pairs:
            continue
        # Whether a clue's unshared neighbours include a safe cell, and whether they include a mine.
        first_safe = first_mine = second_safe = second_mine = 0
        for offset in first_only:
            first_safe |= safe_at[offset]
            first_mine |= mine_at[offset]
        for offset in second_only:
            second_safe |= safe_at[offset]
            second_mine |= mine_at[offset]
        # A pair decides if one side has no safe cell and the other has no mine, in either order.
        fails_forward = first_safe | second_mine >> distance
        fails_reversed = first_mine | second_safe >> distance
        if deciding := pairs & ~(fails_forward & fails_reversed):
            for offset in first_only:
                decided |= deciding << (margin + offset)
            for offset in second_only:
                decided |= deciding << (margin + distance + offset)
    return decided >> margin & (mines | safe)


@lru_cache(maxsize=128)
def _overlaps(stride: int) -> list[_Overlap]:
    """Each way in which a cell can share neighbours with a cell of higher index."""
    offsets = {row * stride + col for row, col in _DIRECTIONS}
    overlaps = []
    for distance in {one + other for one in offsets for other in offsets if one + other > 0}:
        first_only = [offset for offset in offsets if offset - distance not in offsets]
        # The second clue's side is the mirror image of the first's.
        overlaps.append(_Overlap(distance, first_only, [-offset for offset in first_only]))
    return overlaps
