"""Finds the best cell to open next, and the simplest reason for opening it."""

from contextlib import suppress
from enum import StrEnum, auto
from typing import NamedTuple

from service.engine.grid import Bitboard, CellIndex, Point
from service.engine.options import FirstClick, GameOptions
from service.engine.view import View
from service.solver import reasons
from service.solver.analysis import impossible_position, require_odds
from service.solver.budget import REQUEST_WORK, Allowance, Budget, OverBudget, too_complex
from service.solver.deductions import PAIR_STEPS, Deductions, PairProof
from service.solver.enumeration import prove_by_enumeration, prove_by_mine_count
from service.solver.guessing import best_guess
from service.solver.known_board import KnownBoard
from service.solver.odds import LayoutCounter

# `Deductions` does not charge a budget, so `advise_within` charges for it. This many work units
# cover the search for a single-clue proof and building the explanation of one hint.
_ADVICE_WORK = 30_000


class Technique(StrEnum):
    """A technique is the kind of reasoning behind a hint. They are listed simplest first.

    - `first_click`: The rules of the game make the first click safe.
    - `single`: The proof reads one number at a time.
    - `pair`: The proof compares two overlapping numbers.
    - `enumeration`: The proof considers several numbers at once.
    - `mine_count`: The proof also needs the number of mines left.
    - `guess`: No technique proves any cell safe.
    """

    FIRST_CLICK = auto()
    SINGLE = auto()
    PAIR = auto()
    ENUMERATION = auto()
    MINE_COUNT = auto()
    GUESS = auto()


class Pattern(StrEnum):
    """A pattern is a well-known line of clues, named by the mines that each clue still needs."""

    ONE_ONE = "1-1"
    ONE_TWO = "1-2"
    ONE_TWO_ONE = "1-2-1"
    ONE_TWO_TWO_ONE = "1-2-2-1"


class SolverHint(NamedTuple):
    point: Point
    mine_probability: float
    technique: Technique
    evidence: list[Point]
    reason: reasons.Reason
    pattern: Pattern | None = None
    # This is true if the pattern appears only after the known mines are subtracted from the clues.
    # For example, a 2-3-2 in which each clue touches one known mine reduces to a 1-2-1.
    reduced: bool = False
    win_chance: float | None = None
    # This is true if the proof counts an exploded mine, which is a mine that the player opened.
    counts_exploded: bool = False


def hint(view: View, options: GameOptions) -> SolverHint:
    """Returns the hint for a game that is not over.

    In `view`, an `X` is a known mine. Flags are ignored.
    """
    try:
        return _advise(KnownBoard.of(view), options, LayoutCounter(Budget(REQUEST_WORK)))
    except OverBudget:
        raise too_complex() from None


def position_hint(view: View) -> SolverHint | None:
    """Returns the hint for a position that a user supplied, or None if nothing is left to open.

    Unlike the position of a real game, this one may be impossible, so it is checked.
    """
    board, options = supplied_position(view)
    counter = LayoutCounter(Budget(REQUEST_WORK))
    try:
        found = _advise(board, options, counter) if board.hidden.bit_count() > view.mines else None
    except OverBudget:
        raise too_complex() from None
    # A proof uses only a few clues, and other clues may contradict them, so check the whole
    # position by counting its layouts. If that exceeds the budget, return the hint anyway: it is
    # correct as long as the position is possible.
    with suppress(OverBudget):
        require_odds(board, counter)
    return found


def supplied_position(view: View) -> tuple[KnownBoard, GameOptions]:
    """Returns a position that a user supplied, and the rules under which the solver treats it.

    It refuses a position that is plainly impossible.
    """
    board = KnownBoard.of(view)
    if not board.is_plausible:
        raise impossible_position(board)
    return board, GameOptions(view.grid, view.mines, FirstClick.UNPROTECTED)


def advise_within(position: KnownBoard, options: GameOptions, allowance: Allowance) -> SolverHint:
    """Returns the same hint as `hint`, but also charges the work to `allowance`.

    Use this to get hints for many positions in one request. It raises `CutShort` if the allowance
    runs out, and `OverBudget` if this one position is too complex.
    """
    allowance.spend(_ADVICE_WORK)
    if not Deductions(position).single():
        frontier_clues = position.opened & position.grid.around(position.hidden)
        allowance.spend(PAIR_STEPS * position.step_work * frontier_clues.bit_count())
    return _advise(position, options, LayoutCounter(Budget(REQUEST_WORK, parent=allowance)))


def _advise(board: KnownBoard, options: GameOptions, counter: LayoutCounter) -> SolverHint:
    if not board.opened | board.exploded:
        return _first_reveal(options)
    deductions = Deductions(board)
    return hint_by_deduction(deductions) or hint_by_counting(
        deductions, counter, one_mine_loses=next_mine_loses(board, options)
    )


def next_mine_loses(board: KnownBoard, options: GameOptions) -> bool:
    """Tells whether opening a mine would end the game, which the endgame search assumes."""
    return options.lives - board.exploded.bit_count() <= 1 and not options.forgiving


def _first_reveal(options: GameOptions) -> SolverHint:
    grid, point, risk, technique = options.grid, Point(0, 0), 0.0, Technique.FIRST_CLICK
    if options.start is not None:
        point = grid.point(options.start)
        reason = reasons.FirstReveal("no_guess" if options.no_guess else "fixed")
    elif options.first_click is FirstClick.SAFE:
        reason = reasons.FirstReveal("safe")
    elif options.first_click is FirstClick.OPENING:
        # An opening is guaranteed, so start away from the corner, where it shows more clues.
        point = Point(min(3, grid.rows // 4), min(3, grid.cols // 4))
        reason = reasons.FirstReveal("opening")
    else:
        risk, technique = options.mines / grid.area, Technique.GUESS
        reason = reasons.FirstReveal("unprotected")
    return SolverHint(point, risk, technique, [], reason)


def hint_by_deduction(deductions: Deductions) -> SolverHint | None:
    """Returns a hint that uses the `single` or the `pair` technique, or None if there is none."""
    board = deductions.board
    if single := deductions.single():
        reason = reasons.SatisfiedClue.of(board, single)
        return _safe_hint(board, single.cell, Technique.SINGLE, single.evidence, reason)

    # Players know the 1-2-1 and 1-2-2-1 patterns by sight. So such a pattern is preferred to a pair
    # even if its evidence has up to two more clues.
    wall = min(deductions.walls(), key=lambda wall: wall.evidence.bit_count(), default=None)
    pair = min(deductions.pairs(), key=lambda pair: pair.evidence.bit_count(), default=None)
    if wall and (not pair or wall.evidence.bit_count() <= pair.evidence.bit_count() + 2):
        found = _safe_hint(board, wall.cell, Technique.PAIR, wall.evidence, reasons.AlongAWall())
        return _with_pattern(found, board, wall.clues)
    if pair:
        return _pair_hint(deductions.board, pair)
    # `pairs` may have proven mines that now satisfy a clue.
    if single := deductions.single():
        reason = reasons.SatisfiedClue.of(board, single)
        return _safe_hint(board, single.cell, Technique.PAIR, single.evidence, reason)
    return None


def _pair_hint(board: KnownBoard, pair: PairProof) -> SolverHint:
    reason = reasons.SafeByOverlap.of(board, pair)
    found = _safe_hint(board, pair.cell, Technique.PAIR, pair.evidence, reason)
    in_line = abs(pair.mine_side.clue - pair.safe_side.clue) in (1, board.grid.stride)
    if in_line and pair.safe_side.needed == 1 and pair.mine_side.needed <= 2:
        return _with_pattern(found, board, [pair.safe_side.clue, pair.mine_side.clue])
    return found


def _with_pattern(found: SolverHint, board: KnownBoard, clues: list[CellIndex]) -> SolverHint:
    needed = [board.constraint(clue).needed for clue in clues]
    reduced = needed != [board.numbers.at(clue) for clue in clues]
    return found._replace(pattern=Pattern("-".join(map(str, needed))), reduced=reduced)


def hint_by_counting(
    deductions: Deductions, counter: LayoutCounter, *, one_mine_loses: bool = True
) -> SolverHint:
    """Returns a hint that is found by counting layouts: a safe cell, or else the best guess.

    Call this only after `hint_by_deduction` has found nothing in the same `deductions`.

    The endgame search assumes that opening a mine ends the game. If `one_mine_loses` is false, the
    hint advises the same cell, but its `win_chance` is None.
    """
    board = deductions.board
    if proof := prove_by_enumeration(deductions, counter):
        numbers = reasons.Contradiction(reasons.numbers_of(board, proof.evidence))
        return _safe_hint(board, proof.cell, Technique.ENUMERATION, proof.evidence, numbers)
    odds = require_odds(board, counter)
    if odds.board.safe:
        count = prove_by_mine_count(deductions, odds, counter)
        left = reasons.MinesLeft(board.mines_left, board.mines.bit_count(), count.needs_too_many)
        return _safe_hint(board, count.cell, Technique.MINE_COUNT, count.evidence, left)
    guess = best_guess(odds, counter.budget)
    if not one_mine_loses:
        guess = guess._replace(win_chance=None)
    return SolverHint(
        point=board.grid.point(guess.cell),
        mine_probability=odds.probability(guess.cell),
        technique=Technique.GUESS,
        evidence=[],
        reason=reasons.BestGuess.of(odds, guess),
        win_chance=guess.win_chance,
    )


def _safe_hint(
    board: KnownBoard,
    cell: CellIndex,
    technique: Technique,
    evidence: Bitboard,
    reason: reasons.Reason,
) -> SolverHint:
    grid = board.grid
    clues = grid.points(evidence)
    counted = grid.cells if technique is Technique.MINE_COUNT else grid.around(evidence)
    counts_exploded = bool(counted & board.exploded)
    return SolverHint(
        grid.point(cell), 0.0, technique, clues, reason, counts_exploded=counts_exploded
    )
