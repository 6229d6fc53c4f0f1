"""Proves what a cell holds by counting all layouts, when one or two clues are not enough.

The evidence of each proof is then reduced to the clues that the proof really needs.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from service.engine.grid import Bitboard, CellIndex, Grid, each_cell
from service.solver.budget import Budget, OverBudget
from service.solver.deductions import Deductions
from service.solver.known_board import KnownBoard
from service.solver.odds import LayoutCounter, Odds
from service.solver.region import Region, split_frontier

# The proofs of up to this many safe cells are compared, and the one with the fewest clues is used.
_MAX_CELLS_COMPARED = 4
# Minimizing one hint's evidence may take this many work units. If they run out, the proof is still
# valid, but it has more clues than it needs.
_MINIMIZE_WORK = 2_000_000
# A mine-count proof includes the evidence for the known mines only if there are at most this many.
# The evidence for dozens of mines would highlight the whole board.
_MAX_MINES_SHOWN = 5


class EnumerationProof(NamedTuple):
    """A proof that `cell` is safe: a mine there would contradict the clues in `evidence`."""

    cell: CellIndex
    evidence: Bitboard


class MineCountProof(NamedTuple):
    """A proof that an assumption about `cell` is wrong because of the number of mines on the board.

    Under that assumption, the clues in `evidence` would need either more mines than the board has
    (`needs_too_many`) or fewer.
    """

    cell: CellIndex
    evidence: Bitboard
    needs_too_many: bool


def prove_by_enumeration(deductions: Deductions, counter: LayoutCounter) -> EnumerationProof | None:
    """Proves a cell safe from the clues of one region, or returns None.

    Small regions are tried first, because their proofs are shorter and because a large region may
    exceed the budget.
    """
    board = deductions.board
    for constraints in sorted(split_frontier(board, counter.budget), key=len):
        region = counter.region(board.grid, constraints)
        if not region.ways:
            return None
        if safe := safe_cells(region, counter.budget):
            clues = sum(1 << constraint.clue for constraint in constraints)
            clues |= deductions.evidence_for_mines(board.grid.around(clues))
            limited = LayoutCounter(Budget(_MINIMIZE_WORK, parent=counter.budget))
            proofs = _enumeration_proofs(board._replace(mines=board.exploded), safe, clues, limited)
            return min(proofs, key=lambda proof: proof.evidence.bit_count())
    return None


def safe_cells(region: Region, budget: Budget) -> Bitboard:
    """Returns the cells that are safe in every layout of `region`.

    The region must have at least one layout.
    """
    # `groups` takes a weight for each number of mines that the region can hold. Every weight is 1
    # here, so that the result depends only on the clues, and not on the mine count of the board.
    groups = region.groups(dict.fromkeys(region.ways, 1), budget)
    return sum(cells for cells, mine_layouts in groups if not mine_layouts)


def _enumeration_proofs(
    board: KnownBoard, safe: Bitboard, clues: Bitboard, counter: LayoutCounter
) -> Iterator[EnumerationProof]:
    for cell in islice(each_cell(safe), _MAX_CELLS_COMPARED):
        assumed = board.with_known(mines=1 << cell)
        evidence = _minimize_evidence(assumed, cell, clues, partial(_breaks_a_clue, counter))
        yield EnumerationProof(cell, evidence)


def _breaks_a_clue(counter: LayoutCounter, assumed: KnownBoard) -> bool:
    return counter.regions(assumed.propagate(counter.budget)) is None


def clues_against(position: KnownBoard, cells: Bitboard, budget: Budget) -> Bitboard:
    """Returns clues that could not all be satisfied if all of `cells` were safe.

    The result is empty if it takes the mine count to rule that out.
    """
    around, assumed = position.grid.around, position.with_known(safe=cells)
    every_clue = position.opened & around(position.hidden)
    # Most proofs need only nearby clues, and those are much quicker to minimize.
    for clues in every_clue & around(around(around(cells))), every_clue:
        if _breaks_a_clue(LayoutCounter(budget), _with_only(assumed, clues)):
            limited = LayoutCounter(Budget(_MINIMIZE_WORK, parent=budget))
            cell = next(each_cell(cells))
            return _minimize_evidence(assumed, cell, clues, partial(_breaks_a_clue, limited))
    return 0


def prove_by_mine_count(
    deductions: Deductions, odds: Odds, counter: LayoutCounter
) -> MineCountProof:
    """Proves a cell safe with the help of the mine count.

    Call this only if `odds` has safe cells that the clues alone do not prove.
    """
    board, grid = deductions.board, deductions.board.grid
    # Prefer a cell that touches no clue, because its explanation is the simplest: the clues use up
    # all the mines.
    cell = next(each_cell(odds.board.safe & ~grid.around(board.opened) or odds.board.safe))
    return refute_by_mine_count(deductions, board.with_known(mines=1 << cell), cell, counter)


def refute_by_mine_count(
    deductions: Deductions, assumed: KnownBoard, cell: CellIndex, counter: LayoutCounter
) -> MineCountProof:
    """Shows that an assumption about `cell` does not fit the mine count.

    `assumed` is the board of `deductions` with that assumption added. No layout may fit it.
    """
    board = deductions.board
    clues = board.opened & board.grid.around(board.undecided)
    limited = LayoutCounter(Budget(_MINIMIZE_WORK, parent=counter.budget))
    evidence = _minimize_evidence(assumed, cell, clues, lambda each: not limited.odds(each))

    reduced = _with_only(assumed, evidence).propagate(counter.budget)
    min_mines = sum(min(region.ways) for region in counter.regions(reduced) or [])
    if (board.mines ^ board.exploded).bit_count() <= _MAX_MINES_SHOWN:
        evidence |= deductions.evidence_for_mines(board.mines)
    return MineCountProof(cell, evidence, needs_too_many=min_mines > reduced.mines_left)


def _with_only(board: KnownBoard, clues: Bitboard) -> KnownBoard:
    """Returns the board with only the given `clues`.

    The other open cells become safe cells whose numbers are unknown.
    """
    return board._replace(opened=clues, safe=board.safe | board.opened ^ clues)


def _minimize_evidence(
    assumed: KnownBoard,
    cell: CellIndex,
    clues: Bitboard,
    is_impossible: Callable[[KnownBoard], bool],
) -> Bitboard:
    """Drops every clue that is not needed to refute an assumption about `cell`, and returns the
    rest. `assumed` is the board with that assumption added.

    As in delta debugging, this tries to drop the clues in chunks, and halves the chunk size in each
    round. The clues farthest from `cell` are tried first. The remaining clues are a valid proof at
    every point, so the search can simply stop when the budget runs out.
    """
    chunk_size = clues.bit_count()
    with suppress(OverBudget):
        while chunk_size:
            chunk_size = (chunk_size + 1) // 2
            order = _farthest_first(assumed.grid, cell, clues)
            for first in range(0, len(order), chunk_size):
                kept = clues ^ sum(1 << clue for clue in order[first : first + chunk_size])
                if is_impossible(_with_only(assumed, kept)):
                    clues = kept
            if chunk_size == 1 or not clues:
                break
    return clues


def _farthest_first(grid: Grid, cell: CellIndex, clues: Bitboard) -> list[CellIndex]:
    row, col = grid.point(cell)

    def distance(clue: CellIndex) -> int:
        point = grid.point(clue)
        return (point.row - row) ** 2 + (point.col - col) ** 2

    return sorted(each_cell(clues), key=distance, reverse=True)
