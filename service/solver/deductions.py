"""Finds proofs that a person can follow: from one clue, two overlapping clues, or a pattern.

These searches take time proportional to the size of the frontier, so they need no budget.
"""

from collections.abc import Iterator
from typing import NamedTuple

from service.engine.grid import Bitboard, CellIndex, each_cell
from service.solver.known_board import Constraint, KnownBoard

# Searching the pairs that one clue belongs to costs this many times `KnownBoard.step_work`.
PAIR_STEPS = 20
# A wall is a straight line of undecided cells that runs alongside a line of clues. Each key is a
# pattern: the number of mines that each clue in the line still needs. Its value is the index of a
# clue whose adjacent wall cell is safe. In 1-2-1, for example, the cell beside the 2 is safe.
_WALL_PATTERNS = {(1, 2, 1): 1, (1, 2, 2, 1): 0}


class PairProof(NamedTuple):
    """A proof from two clues that share some undecided neighbours.

    The clue `mine_side` needs so many mines that, even if all its unshared cells are mines, the
    shared cells must hold every mine that `safe_side` needs. So the cells that only `safe_side`
    touches are safe, and the cells that only `mine_side` touches are mines. `cell` is one of the
    cells that are decided in this way.
    """

    cell: CellIndex
    mine_side: Constraint
    safe_side: Constraint
    evidence: Bitboard


class SingleProof(NamedTuple):
    """A proof that `cell` is safe because all the mines around the adjacent `clue` are known."""

    cell: CellIndex
    clue: CellIndex
    evidence: Bitboard
    # If it took a pair of clues to prove one of the mines around `clue`, this is that proof.
    pair: PairProof | None


class WallProof(NamedTuple):
    """A proof that `cell` is safe because `clues` form a 1-2-1 or a 1-2-2-1 along a wall."""

    cell: CellIndex
    clues: list[CellIndex]
    evidence: Bitboard


class Deductions:
    """Proves mines until a safe cell follows, and records which clues proved each mine."""

    def __init__(self, board: KnownBoard) -> None:
        self._grid = board.grid
        # These clues have exactly as many hidden neighbours as their number, so all those
        # neighbours are mines.
        self._all_mine_clues = board.clues_satisfied_by(board.hidden)
        self._proven_by_pair: dict[CellIndex, PairProof] = {}
        self.board = board.with_known(mines=self._grid.around(self._all_mine_clues) & board.hidden)

    def single(self) -> SingleProof | None:
        """Proves a cell safe from one clue whose mines are all known, or returns None."""
        board, around = self.board, self._grid.around
        satisfied = board.clues_satisfied_by(board.mines) & around(board.undecided)
        if not satisfied:
            return None
        clue = next(each_cell(board.numbers.lowest(satisfied)))
        near = around(1 << clue)
        cell = next(each_cell(near & board.undecided))
        pair = next(filter(None, map(self._proven_by_pair.get, each_cell(near))), None)
        return SingleProof(cell, clue, 1 << clue | self.evidence_for_mines(near), pair)

    def pairs(self) -> list[PairProof]:
        """Returns the proofs in which a pair of clues shows that a cell is safe.

        If pairs prove only mines, this adds those mines to `self.board` and searches again. So even
        when the result is empty, `single` may now find a proof that it did not find before.
        """
        around = self._grid.around
        changed = self.board.opened
        while changed:
            proofs, mines = [], 0
            for mine_side, safe_side in deciding_pairs(self.board, changed):
                if safe := safe_side.cells & ~mine_side.cells:
                    proofs.append(self._pair_proof(next(each_cell(safe)), mine_side, safe_side))
                for mine in each_cell(mine_side.cells & ~safe_side.cells & ~mines):
                    self._proven_by_pair[mine] = self._pair_proof(mine, mine_side, safe_side)
                    mines |= 1 << mine
            if proofs:
                return proofs
            self.board = self.board.with_known(mines=mines)
            if self.single():
                break
            changed = around(mines)
        return []

    def mine_by_one_clue(self, cells: Bitboard) -> tuple[CellIndex, CellIndex] | None:
        """Returns a mine among `cells` and the one clue that proves it, or None."""
        around = self._grid.around
        if clues := self._all_mine_clues & around(cells):
            clue = next(each_cell(self.board.numbers.lowest(clues)))
            return next(each_cell(around(1 << clue) & cells)), clue
        return None

    def mine_by_pair(self, cells: Bitboard) -> PairProof | None:
        """Returns the shortest proof in which two clues show that one of `cells` is a mine."""
        proofs = (
            self._pair_proof(next(each_cell(mines)), mine_side, safe_side)
            for mine_side, safe_side in deciding_pairs(self.board, self._grid.around(cells))
            if (mines := cells & mine_side.cells & ~safe_side.cells)
        )
        return min(proofs, key=lambda proof: proof.evidence.bit_count(), default=None)

    def walls(self) -> Iterator[WallProof]:
        """Yields a proof for each 1-2-1 and 1-2-2-1 pattern along a wall."""
        board, grid = self.board, self._grid
        frontier_clues = board.opened & grid.around(board.undecided)
        by_clue = {clue: board.constraint(clue) for clue in each_cell(frontier_clues)}
        for first in by_clue:
            for along, across in (1, grid.stride), (grid.stride, 1):
                for pattern, facing_safe in _WALL_PATTERNS.items():
                    line = [first + along * place for place in range(len(pattern))]
                    if tuple(by_clue[clue].needed for clue in line if clue in by_clue) != pattern:
                        continue
                    clues = sum(1 << clue for clue in line)
                    # The 2s must touch the whole wall, and no other undecided cell.
                    next_to_twos = by_clue[line[1]].cells | by_clue[line[-2]].cells
                    for side, wall in (across, clues << across), (-across, clues >> across):
                        if next_to_twos == wall and wall.bit_count() == len(line):
                            evidence = clues | self.evidence_for_mines(grid.around(clues))
                            yield WallProof(line[facing_safe] + side, line, evidence)

    def evidence_for_mines(self, cells: Bitboard) -> Bitboard:
        """Returns a small set of clues that proves the known mines among `cells`.

        The clues are chosen by greedy set cover.
        """
        around = self._grid.around
        mines, evidence = cells & self.board.mines & ~self.board.exploded, 0
        while mines:
            mine = next(each_cell(mines))
            if mine in self._proven_by_pair:
                evidence |= self._proven_by_pair[mine].evidence
                mines ^= 1 << mine
                continue
            candidates = each_cell(around(1 << mine) & self._all_mine_clues)
            best = max(candidates, key=lambda clue: (around(1 << clue) & mines).bit_count())
            evidence |= 1 << best
            mines &= ~around(1 << best)
        return evidence

    def _pair_proof(
        self, cell: CellIndex, mine_side: Constraint, safe_side: Constraint
    ) -> PairProof:
        # A known mine needs evidence only if it touches `safe_side` and does not touch `mine_side`.
        # The player can follow the proof without knowing the mines next to `mine_side`, by treating
        # them as hidden cells.
        around = self._grid.around
        safe_side_only = around(1 << safe_side.clue) & ~around(1 << mine_side.clue)
        clues = 1 << mine_side.clue | 1 << safe_side.clue
        evidence = clues | self.evidence_for_mines(safe_side_only)
        return PairProof(cell, mine_side, safe_side, evidence)


def deciding_pairs(board: KnownBoard, changed: Bitboard) -> Iterator[tuple[Constraint, Constraint]]:
    """Yields the pairs of clues near the `changed` cells that decide their unshared cells.

    Each pair is (`mine_side`, `safe_side`), as in `PairProof`.
    """
    around, nearby = board.grid.around, clues_near(board, changed)
    by_clue = {clue: board.constraint(clue) for clue in each_cell(nearby)}
    for first in by_clue.values():
        for clue in each_cell(around(first.cells) & nearby):
            second = by_clue[clue]
            unshared = (first.cells & ~second.cells).bit_count()
            if first.needed - second.needed == unshared and first.cells != second.cells:
                yield first, second


def clues_near(board: KnownBoard, cells: Bitboard) -> Bitboard:
    """Returns the clues that are at most two steps from `cells` and touch an undecided cell."""
    around = board.grid.around
    return around(around(cells)) & board.opened & around(board.undecided)
