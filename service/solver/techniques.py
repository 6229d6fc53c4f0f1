"""Finds the simplest technique that proves the cells of a safe move.

A hint chooses its own cell, so one step of reasoning is always enough for it. A player may choose
any cell. A technique proves that cell if any number of its steps, and of simpler steps, lead there.
"""

from contextlib import suppress

from service.engine.grid import Bitboard
from service.engine.options import FirstClick, GameOptions
from service.solver.budget import REQUEST_WORK, Budget, OverBudget
from service.solver.counts import CellCounts
from service.solver.deductions import PAIR_STEPS, clues_near, deciding_pairs
from service.solver.enumeration import safe_cells
from service.solver.hints import Technique
from service.solver.known_board import KnownBoard
from service.solver.region import Region, split_frontier

# One game may spend this many work units on `single`, and as many again on the other techniques.
# So the many easy moves still get a technique after the hard ones have used up their budget.
_WORK = REQUEST_WORK // 8


class TechniqueFinder:
    """Finds the techniques for the moves of one game, which must be given oldest first.

    What a technique proves in one position, it also proves in every later one. So the finder
    remembers the proven cells, and most moves need no work.
    """

    def __init__(self, options: GameOptions) -> None:
        self._is_protected = options.first_click is not FirstClick.UNPROTECTED
        nothing_open = KnownBoard(options.grid, options.mines, CellCounts(0, 0, 0, 0), 0)
        self._by_single = self._by_pair = nothing_open
        self._single_budget, self._budget = Budget(_WORK), Budget(_WORK)

    def simplest(self, position: KnownBoard, cells: Bitboard) -> Technique | None:
        """Returns the simplest technique that proves all of `cells`, which must be provably safe.

        Returns None if the budget runs out.
        """
        if self._is_protected and not position.opened:
            return Technique.FIRST_CLICK
        with suppress(OverBudget):
            if cells & ~self._by_single.safe:
                board = _with_proven(position, self._by_single)
                self._by_single = board.propagate(self._single_budget)
            if not cells & ~self._by_single.safe:
                return Technique.SINGLE
            board = _with_proven(_with_proven(position, self._by_single), self._by_pair)
            self._by_pair = board = self._after_pairs(board, cells)
            if not cells & ~board.safe:
                return Technique.PAIR
            by_clues = self._proven_by_enumeration(board, cells & ~board.safe)
            return Technique.ENUMERATION if by_clues else Technique.MINE_COUNT
        return None

    def _after_pairs(self, board: KnownBoard, cells: Bitboard) -> KnownBoard:
        """Applies single clues and pairs of clues until they prove `cells` or decide no more."""
        while cells & ~(board := board.propagate(self._budget)).safe:
            # The proof is usually close to the cells, so the whole board is searched last.
            near = board.grid.around(cells)
            further = self._pair_step(board, near) or self._pair_step(board, board.grid.cells)
            if further is None:
                break
            board = further
        return board

    def _pair_step(self, board: KnownBoard, area: Bitboard) -> KnownBoard | None:
        """Marks the cells that the pairs near `area` decide. Returns None if there are none."""
        self._budget.spend(PAIR_STEPS * board.step_work * clues_near(board, area).bit_count())
        mines = safe = 0
        for mine_side, safe_side in deciding_pairs(board, area):
            mines |= mine_side.cells & ~safe_side.cells
            safe |= safe_side.cells & ~mine_side.cells
        return board.with_known(mines, safe) if mines | safe else None

    def _proven_by_enumeration(self, board: KnownBoard, cells: Bitboard) -> bool:
        for constraints in split_frontier(board, self._budget):
            if any(constraint.cells & cells for constraint in constraints):
                region = Region(board.grid, constraints, self._budget)
                cells &= ~safe_cells(region, self._budget)
        return not cells


def _with_proven(position: KnownBoard, earlier: KnownBoard) -> KnownBoard:
    return position.with_known(earlier.mines, earlier.safe & ~position.opened)
