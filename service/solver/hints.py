"""The best cell to open next, with the simplest reason for it."""

from enum import StrEnum, auto
from typing import NamedTuple

from service.engine.grid import Bitboard, CellIndex, Grid, Point, members
from service.engine.options import FirstClick, GameOptions
from service.engine.view import View
from service.solver import explanations as explain
from service.solver.analysis import require_odds
from service.solver.budget import REQUEST_WORK, Budget, OverBudget, too_complex
from service.solver.deductions import Deductions
from service.solver.enumeration import prove_by_enumeration, prove_by_mine_count
from service.solver.guessing import best_guess
from service.solver.known_board import KnownBoard
from service.solver.odds import LayoutCounter


class Technique(StrEnum):
    """From the simplest: `first_click`, `single` (numbers read one at a time), `pair` (two
    overlapping numbers), `enumeration` (several at once), `mine_count` (with the number of mines
    left). `guess` when none of them proves a cell safe."""

    FIRST_CLICK = auto()
    SINGLE = auto()
    PAIR = auto()
    ENUMERATION = auto()
    MINE_COUNT = auto()
    GUESS = auto()


class SolverHint(NamedTuple):
    point: Point
    mine_probability: float
    technique: Technique
    evidence: list[Point]
    explanation: str
    flagged: bool = False

    def on_a_flag(self) -> "SolverHint":
        """The same hint, for a player who has flagged its cell."""
        return self._replace(flagged=True, explanation=f"{explain.UNFLAG} {self.explanation}")


def hint(view: View, options: GameOptions) -> SolverHint:
    """For a game that is not over. Only digits count as open cells. Flags are ignored."""
    board = KnownBoard.of(view)
    if not board.opened:
        return _first_click(options)
    deductions = Deductions(board)
    try:
        return _hint_by_deduction(deductions) or _hint_by_counting(deductions)
    except OverBudget:
        raise too_complex() from None


def _first_click(options: GameOptions) -> SolverHint:
    grid, corner = options.grid, Point(0, 0)
    if options.start is not None:
        text = explain.NO_GUESS_START if options.no_guess else explain.FIXED_START
        return SolverHint(grid.point(options.start), 0.0, Technique.FIRST_CLICK, [], text)
    match options.first_click:
        case FirstClick.SAFE:
            return SolverHint(corner, 0.0, Technique.FIRST_CLICK, [], explain.SAFE_START)
        case FirstClick.OPENING:
            # An opening is guaranteed, so start away from the corner, where it shows more clues.
            inset = Point(min(3, grid.rows // 4), min(3, grid.cols // 4))
            return SolverHint(inset, 0.0, Technique.FIRST_CLICK, [], explain.OPENING_START)
        case FirstClick.UNPROTECTED:
            risk = options.mines / grid.area
            return SolverHint(corner, risk, Technique.GUESS, [], explain.unprotected_start(risk))


def _hint_by_deduction(deductions: Deductions) -> SolverHint | None:
    board = deductions.board
    grid = board.grid
    if single := deductions.single():
        text = explain.single(board, single)
        return _safe_hint(grid, single.cell, Technique.SINGLE, single.evidence, text)

    # Players know the wall patterns, so one is preferred even with two more clues than a pair.
    wall = min(deductions.walls(), key=lambda wall: wall.evidence.bit_count(), default=None)
    pair = min(deductions.pairs(), key=lambda pair: pair.evidence.bit_count(), default=None)
    if wall and (not pair or wall.evidence.bit_count() <= pair.evidence.bit_count() + 2):
        return _safe_hint(grid, wall.cell, Technique.PAIR, wall.evidence, explain.wall(board, wall))
    if pair:
        text = explain.pair(deductions.board, pair)
        return _safe_hint(grid, pair.cell, Technique.PAIR, pair.evidence, text)
    # `pairs` may have proven mines that now satisfy a clue.
    if single := deductions.single():
        text = explain.single(board, single)
        return _safe_hint(grid, single.cell, Technique.PAIR, single.evidence, text)
    return None


def _hint_by_counting(deductions: Deductions) -> SolverHint:
    board, counter = deductions.board, LayoutCounter(Budget(REQUEST_WORK))
    grid = board.grid
    if proof := prove_by_enumeration(deductions, counter):
        text = explain.enumeration(board, proof)
        return _safe_hint(grid, proof.cell, Technique.ENUMERATION, proof.evidence, text)
    odds = require_odds(board, counter)
    if odds.board.safe:
        count = prove_by_mine_count(deductions, odds, counter)
        text = explain.mine_count(board, count)
        return _safe_hint(grid, count.cell, Technique.MINE_COUNT, count.evidence, text)
    guess = best_guess(odds, counter.budget)
    risk = odds.probability(guess.cell)
    return SolverHint(grid.point(guess.cell), risk, Technique.GUESS, [], explain.guess(odds, guess))


def _safe_hint(
    grid: Grid, cell: CellIndex, technique: Technique, evidence: Bitboard, text: str
) -> SolverHint:
    clues = [grid.point(clue) for clue in members(evidence)]
    return SolverHint(grid.point(cell), 0.0, technique, clues, text)
