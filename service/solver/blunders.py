"""Proves that a blunder opens a mine, in the simplest way that a player can follow."""

from contextlib import suppress
from typing import NamedTuple, TypeAlias

from service.engine.grid import Bitboard, CellIndex, Point, each_cell
from service.solver.budget import Budget, CutShort, OverBudget
from service.solver.deductions import Deductions
from service.solver.enumeration import clues_against, refute_by_mine_count
from service.solver.known_board import KnownBoard
from service.solver.odds import LayoutCounter
from service.solver.reasons import Clue, Contradiction, MinesLeft, numbers_of, unshared


class AllMines(NamedTuple):
    """`clue` has only as many hidden neighbours as its number, and `mine` is one of them."""

    mine: Point
    clue: Clue


class MineByPair(NamedTuple):
    """The cells that both clues touch can hold at most `shared` mines, because of `safe_side`.

    So all the other hidden neighbours of `mine_side` are mines, and `mine` is one of them.
    """

    mine: Point
    mine_side: Clue
    safe_side: Clue
    shared: int


# `Contradiction` and `MinesLeft` refute that all the cells of the move are safe. They name no mine,
# because a chord can be certain to open a mine although none of its cells is a provable mine.
MineReason: TypeAlias = AllMines | MineByPair | Contradiction | MinesLeft


class MineProof(NamedTuple):
    reason: MineReason
    evidence: list[Point]
    # This is true if the proof counts an exploded mine, which is a mine that the player opened.
    counts_exploded: bool


def prove_mine(position: KnownBoard, cells: Bitboard, budget: Budget) -> MineProof | None:
    """Proves that `cells` cannot all be safe, which must be so. `position` marks no proven cells.

    Returns None if the budget runs out. A proof from one or two clues needs no budget.
    """
    deductions, grid = Deductions(position), position.grid
    board = deductions.board

    def proof(reason: MineReason, evidence: Bitboard) -> MineProof:
        counted = grid.cells if isinstance(reason, MinesLeft) else grid.around(evidence)
        return MineProof(reason, grid.points(evidence), bool(counted & board.exploded))

    if single := deductions.mine_by_one_clue(cells):
        mine, clue = single
        return proof(AllMines(grid.point(mine), Clue.at(board, clue)), 1 << clue)
    if pair := deductions.mine_by_pair(cells):
        reason = _by_pair(board, pair.cell, pair.mine_side.clue, pair.safe_side.clue)
        return proof(reason, pair.evidence)
    with suppress(OverBudget, CutShort):
        if clues := clues_against(position, cells, budget):
            return proof(Contradiction(numbers_of(board, clues)), clues)
        assumed, first = board.with_known(safe=cells), next(each_cell(cells))
        count = refute_by_mine_count(deductions, assumed, first, LayoutCounter(budget))
        left = MinesLeft(board.mines_left, board.mines.bit_count(), count.needs_too_many)
        return proof(left, count.evidence)
    return None


def _by_pair(
    board: KnownBoard, mine: CellIndex, mine_side: CellIndex, safe_side: CellIndex
) -> MineByPair:
    known_elsewhere = unshared(board, safe_side, mine_side) & board.mines
    return MineByPair(
        board.grid.point(mine),
        Clue.at(board, mine_side),
        Clue.at(board, safe_side),
        board.numbers.at(safe_side) - known_elsewhere.bit_count(),
    )
