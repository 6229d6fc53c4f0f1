"""Reviews a finished game or a single move: gives each verdict, its reason, and the best move."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from enum import StrEnum, auto
from typing import NamedTuple

from service.engine.grid import CellIndex, Point
from service.engine.log import Entry
from service.engine.options import GameOptions
from service.engine.view import View
from service.solver.analysis import require_odds
from service.solver.blunders import MineProof, prove_mine
from service.solver.budget import REQUEST_WORK, Allowance, Budget, CutShort, OverBudget
from service.solver.guessing import win_chance
from service.solver.hints import (
    SolverHint,
    Technique,
    advise_within,
    next_mine_loses,
    supplied_position,
)
from service.solver.known_board import KnownBoard
from service.solver.odds import LayoutCounter, Odds
from service.solver.puzzles import Exercise, Solution, pose, solve, theme_of
from service.solver.reasons import BestGuess
from service.solver.techniques import TechniqueFinder
from service.solver.verdicts import (
    MISTAKES,
    Turn,
    Verdict,
    is_poor_guess,
    judge_game,
    judge_reveal,
    risks_only_coin_tosses,
)


class Loss(StrEnum):
    """Says whether the player could have avoided losing.

    The loss is `unlucky` if the losing move was a forced guess. It is `avoidable` if that move was
    a poor guess, a needless guess or a blunder.
    """

    UNLUCKY = auto()
    AVOIDABLE = auto()


class JudgedMove(NamedTuple):
    # This is the version of the move's log entry. It is None if the move is not from a game.
    version: int | None
    point: Point
    mine_probability: float | None
    verdict: Verdict
    best: SolverHint | None = None
    # This is set for a safe move.
    technique: Technique | None = None
    # This is set for a guess, if the endgame search can solve the position.
    win_chance: float | None = None
    # This is set for a blunder.
    proof: MineProof | None = None
    # This is true for a forced guess that no later number could help with.
    is_coin_toss: bool = False
    # This is true for a guess that was judged as if the dead safe cells were open.
    skips_dead_cells: bool = False
    is_chord: bool = False
    # This is true if `exercise_from_mistake` makes a puzzle from this move.
    can_practise: bool = False


class SolverReview(NamedTuple):
    moves: list[JudgedMove]
    loss: Loss | None


_LOSS_BY_VERDICT = {
    Verdict.FORCED_GUESS: Loss.UNLUCKY,
    Verdict.POOR_GUESS: Loss.AVOIDABLE,
    Verdict.NEEDLESS_GUESS: Loss.AVOIDABLE,
    Verdict.BLUNDER: Loss.AVOIDABLE,
}
# Finding the best moves of one review may take this many work units in total, in addition to the
# work for the verdicts.
_ADVICE_WORK = REQUEST_WORK * 3 // 4
# That budget may not cover every move, so the losing move is served first, and the others follow in
# this order, lowest first. Mistakes come early because they teach the most, and because the best
# move is cheap to find when a safe cell exists.
_ADVICE_PRIORITY = {
    Verdict.BLUNDER: 0,
    Verdict.NEEDLESS_GUESS: 0,
    Verdict.FORCED_GUESS: 1,
    Verdict.UNKNOWN: 2,
}
# The puzzles, proofs and win chances of one review may take this many work units in total. They are
# found in the same order as the best moves.
_DETAIL_WORK = REQUEST_WORK // 2


def review(view: View, options: GameOptions, entries: Sequence[Entry]) -> SolverReview:
    """Returns the verdict on each move of a finished game, and whether a loss was avoidable.

    `view` is the game's final view. `entries` are its reveals and chords, oldest first.
    """
    reviewer = _Reviewer(options)
    moves = reviewer.judge_all(judge_game(view, options, entries))
    return SolverReview(moves, reviewer.loss)


def review_reveal(view: View, cell: CellIndex) -> JudgedMove:
    """Judges revealing the hidden `cell` in a position that a user supplied, as a review would."""
    board, options = supplied_position(view)
    [move] = _Reviewer(options, finds_puzzles=False).judge_all([judge_reveal(board, cell)])
    return move


def exercise_from_mistake(
    view: View, options: GameOptions, entries: Sequence[Entry], version: int | None
) -> Exercise | None:
    """Builds a puzzle from the position just before a mistake in a finished game.

    `version` selects the move. If it is None, the last mistake that makes a puzzle is used. Returns
    None if there is no such mistake. This reviews the whole game, so that it always agrees with the
    review's `can_practise`, even when a budget runs out.
    """
    reviewer = _Reviewer(options)
    for move in reversed(reviewer.judge_all(judge_game(view, options, entries))):
        if move.can_practise and version in (None, move.version):
            return pose(*reviewer.puzzles[move.version])
    return None


class _Reviewer:
    """Adds the best move and the reasons to each turn of one game, within shared budgets."""

    def __init__(self, options: GameOptions, *, finds_puzzles: bool = True) -> None:
        self._options = options
        self._finds_puzzles = finds_puzzles
        self._techniques = TechniqueFinder(options)
        self._advice, self._details = Allowance(_ADVICE_WORK), Allowance(_DETAIL_WORK)
        self.loss: Loss | None = None
        # This maps the version of each mistake that makes a puzzle to the arguments of `pose`.
        self.puzzles: dict[int | None, tuple[KnownBoard, Solution]] = {}

    def judge_all(self, turns: Iterable[Turn]) -> list[JudgedMove]:
        moves: dict[int | None, JudgedMove] = {}
        risky: list[Turn] = []
        for turn in turns:
            verdict, risk, _, _ = turn.judgement
            point, technique = self._options.grid.point(turn.cell), None
            if verdict is Verdict.SAFE:
                technique = self._techniques.simplest(turn.position, turn.targets)
            else:
                risky.append(turn)
            moves[turn.version] = JudgedMove(
                turn.version, point, risk, verdict, technique=technique, is_chord=turn.is_chord
            )

        risky.sort(key=lambda turn: (not turn.is_fatal, _ADVICE_PRIORITY[turn.judgement.verdict]))
        for turn in risky:
            move = moves[turn.version]
            with suppress(CutShort, OverBudget):
                move = self._with_best(move, turn)
            with suppress(CutShort, OverBudget):
                move = self._with_puzzle(move, turn)
            moves[turn.version] = self._with_reasons(move, turn)
            if turn.is_fatal:
                self.loss = _LOSS_BY_VERDICT.get(move.verdict)
        return list(moves.values())

    def _with_best(self, move: JudgedMove, turn: Turn) -> JudgedMove:
        """Adds the best move to `move`. A forced guess that was much worse becomes `POOR_GUESS`."""
        if turn.position.hidden.bit_count() == self._options.mines:
            # A user may supply a position in which only mines are left.
            return move
        best = advise_within(turn.position, self._options, self._advice)
        if move.verdict is Verdict.FORCED_GUESS:
            odds = turn.judgement.judged_odds
            assert odds is not None
            best_cell = self._options.grid.cell(*best.point)
            budget = Budget(REQUEST_WORK, parent=self._advice)
            if is_poor_guess(odds, turn.targets, best_cell, budget):
                move = move._replace(verdict=Verdict.POOR_GUESS)
        return move._replace(best=best)

    def _with_puzzle(self, move: JudgedMove, turn: Turn) -> JudgedMove:
        if not (self._finds_puzzles and move.verdict in MISTAKES):
            return move
        if move.best is None or theme_of(move.best) is None:
            return move
        counter = self._counter()
        odds = turn.judgement.judged_odds or require_odds(turn.position, counter)
        self.puzzles[turn.version] = turn.position, solve(odds, move.best, counter)
        return move._replace(can_practise=True)

    def _with_reasons(self, move: JudgedMove, turn: Turn) -> JudgedMove:
        if move.verdict is Verdict.BLUNDER:
            proof = prove_mine(turn.position, turn.targets, self._counter().budget)
            return move._replace(proof=proof)
        if (odds := turn.judgement.judged_odds) is None:
            return move
        move = move._replace(skips_dead_cells=turn.judgement.once_open is not None)
        counter = self._counter()
        with suppress(CutShort):
            if move.verdict is Verdict.FORCED_GUESS:
                # Beside a safe cell that gives information, only a coin toss is a forced guess.
                is_toss = odds.board.safe or risks_only_coin_tosses(odds, turn.targets, counter)
                move = move._replace(is_coin_toss=bool(is_toss))
            move = move._replace(win_chance=self._win_chance(move.best, turn, odds, counter))
        return move

    def _win_chance(
        self, best: SolverHint | None, turn: Turn, odds: Odds, counter: LayoutCounter
    ) -> float | None:
        if not next_mine_loses(turn.position, self._options):
            return None
        # If the hint is a guess, the endgame search has been tried already. It is not repeated if
        # it failed, or if the player chose the same cell.
        if best and isinstance(best.reason, BestGuess):
            is_best = turn.targets == 1 << self._options.grid.cell(*best.point)
            if is_best or best.win_chance is None:
                return best.win_chance
        return win_chance(odds, turn.targets, counter, counter.budget)

    def _counter(self) -> LayoutCounter:
        return LayoutCounter(Budget(REQUEST_WORK, parent=self._details))
