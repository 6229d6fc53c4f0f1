"""Judges each move of a finished game by what could be known when it was made."""

from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum, auto
from typing import NamedTuple

from service.engine.grid import Bitboard, Point, members
from service.engine.log import Action, Entry
from service.engine.options import FirstClick, GameOptions
from service.engine.view import View
from service.solver.analysis import require_odds
from service.solver.budget import REQUEST_WORK, Budget, OverBudget
from service.solver.coin_tosses import is_coin_toss
from service.solver.known_board import KnownBoard
from service.solver.odds import LayoutCounter, Odds


class Verdict(StrEnum):
    """`safe`: provably no mine. `forced_guess`: nothing was provably safe, or it was a coin toss
    that no later number could settle. `needless_guess`: any other risk. `blunder`: a provable
    mine. `unknown`: past the solver's budget."""

    SAFE = auto()
    FORCED_GUESS = auto()
    NEEDLESS_GUESS = auto()
    BLUNDER = auto()
    UNKNOWN = auto()


class Loss(StrEnum):
    """`unlucky`: lost on a forced guess. `avoidable`: on a needless guess or a blunder."""

    UNLUCKY = auto()
    AVOIDABLE = auto()


class JudgedMove(NamedTuple):
    version: int
    point: Point
    mine_probability: float | None
    verdict: Verdict


class SolverReview(NamedTuple):
    moves: list[JudgedMove]
    loss: Loss | None


_LOSS_BY_VERDICT = {
    Verdict.FORCED_GUESS: Loss.UNLUCKY,
    Verdict.NEEDLESS_GUESS: Loss.AVOIDABLE,
    Verdict.BLUNDER: Loss.AVOIDABLE,
}

# Three separate budgets, in work units, that add up to one request's. Moves that need counting
# cannot use up the work for the moves that propagation proves, or for the losing move.
_PROPAGATION_WORK = REQUEST_WORK // 5
_COUNTING_WORK = REQUEST_WORK * 2 // 5
_LOSING_MOVE_WORK = REQUEST_WORK * 2 // 5
# The limit for one move, taken from `_COUNTING_WORK`.
_MOVE_WORK = _COUNTING_WORK // 8


def review(view: View, options: GameOptions, entries: Sequence[Entry]) -> SolverReview:
    """`view` is the final one, and `entries` are the reveals and chords, oldest first."""
    final = KnownBoard.of(view)
    # What is proven stays proven, so most moves need no work at all.
    board = final._replace(opened=0)
    propagation, counting = Budget(_PROPAGATION_WORK), Budget(_COUNTING_WORK)
    moves, loss = [], None
    for entry in entries:
        assert entry.cell is not None
        targets = 1 << entry.cell
        if entry.action is Action.CHORD:
            targets = view.grid.neighbours(entry.cell) & entry.opened
        if not board.opened and options.first_click is not FirstClick.UNPROTECTED:
            board = board.with_known(safe=targets)
        lost = entry.opened & ~final.opened
        if targets & ~board.safe:
            with suppress(OverBudget):
                board = board.propagate(propagation)
        budget = Budget(_LOSING_MOVE_WORK) if lost else Budget(_MOVE_WORK, parent=counting)
        board, probability, verdict = _judge(board, targets, budget)
        moves.append(JudgedMove(entry.version, view.grid.point(entry.cell), probability, verdict))
        if lost:
            loss = _LOSS_BY_VERDICT.get(verdict)
        opened = board.opened | entry.opened
        board = board._replace(opened=opened, safe=board.safe & ~opened)
    return SolverReview(moves, loss)


def _judge(
    board: KnownBoard, targets: Bitboard, budget: Budget
) -> tuple[KnownBoard, float | None, Verdict]:
    """Returns the board with any new proofs, the riskiest target's probability, and the verdict."""
    if not targets & ~board.safe:
        return board, 0.0, Verdict.SAFE
    if targets & board.mines:
        return board, 1.0, Verdict.BLUNDER
    counter = LayoutCounter(budget)
    try:
        odds = require_odds(board, counter)
    except OverBudget:
        return board, None, Verdict.UNKNOWN
    mine_layouts = max(odds.mine_layouts(cell) for cell in members(targets))
    if not mine_layouts:
        verdict = Verdict.SAFE
    elif mine_layouts == odds.total_layouts:
        verdict = Verdict.BLUNDER
    elif odds.board.safe and not _risks_only_coin_tosses(odds, targets, counter):
        verdict = Verdict.NEEDLESS_GUESS
    else:
        verdict = Verdict.FORCED_GUESS
    return odds.board, mine_layouts / odds.total_layouts, verdict


def _risks_only_coin_tosses(odds: Odds, targets: Bitboard, counter: LayoutCounter) -> bool:
    """Whether opening the safe cells first would not have helped. False if over the budget."""
    risky = targets & ~odds.board.safe
    try:
        # A chord that opens both sides of a toss is certain to lose, so it is no guess at all.
        if risky.bit_count() > 1 and not counter.odds(odds.board.with_known(safe=risky)):
            return False
        return all(is_coin_toss(odds, cell, counter) for cell in members(risky))
    except OverBudget:
        return False
