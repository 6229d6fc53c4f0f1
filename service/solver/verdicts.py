"""Judges each move of a finished game by what could be known when it was made."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import StrEnum, auto
from typing import NamedTuple

from service.engine.grid import Bitboard, CellIndex, each_cell
from service.engine.log import Action, Entry
from service.engine.options import FirstClick, GameOptions
from service.engine.view import View
from service.solver.analysis import require_odds
from service.solver.budget import REQUEST_WORK, Budget, OverBudget
from service.solver.coin_tosses import is_coin_toss
from service.solver.dead_cells import with_dead_cells_open
from service.solver.guessing import ENDGAME_WORK, endgame_search, is_endgame
from service.solver.known_board import KnownBoard
from service.solver.odds import LayoutCounter, Odds


class Verdict(StrEnum):
    """A verdict says how good a move was, given what the player could know.

    - `safe`: The move provably opened no mine.
    - `forced_guess`: No cell was provably safe, or the move was a coin toss, which is a guess that
      no later number could help with.
    - `poor_guess`: No cell was provably safe, but another guess was much safer.
    - `needless_guess`: The move took a risk although a provably safe cell was available.
    - `blunder`: The move was certain to open a mine.
    - `unknown`: Judging the move exceeded the solver's budget.

    If every provably safe cell can show only one number, opening those cells would teach nothing. A
    guess is then judged as if they were already open.
    """

    SAFE = auto()
    FORCED_GUESS = auto()
    POOR_GUESS = auto()
    NEEDLESS_GUESS = auto()
    BLUNDER = auto()
    UNKNOWN = auto()


# A move with one of these verdicts could have been avoided, and may be turned into a puzzle.
MISTAKES = (Verdict.POOR_GUESS, Verdict.NEEDLESS_GUESS, Verdict.BLUNDER)


class Judgement(NamedTuple):
    """A judgement is the verdict on one move, with the odds that led to it.

    The verdict is never `POOR_GUESS` here. Telling a poor guess from a forced one requires the best
    guess for comparison, so the review does that later with `is_poor_guess`.
    """

    verdict: Verdict
    # This is the chance that the move opens at least one mine.
    mine_probability: float | None
    # This is None if the verdict needed no counting of layouts, or if counting exceeded the budget.
    odds: Odds | None = None
    # This is set if the player guessed while every provably safe cell was dead (could show only one
    # number). It holds the odds with those cells open, and the guess is judged in that position.
    once_open: Odds | None = None

    @property
    def judged_odds(self) -> Odds | None:
        """Returns the odds of the position in which the move is judged."""
        return self.once_open or self.odds


class Turn(NamedTuple):
    """A turn is a reveal or a chord, with the position in which it was made and its judgement."""

    # This is the cell that the player clicked. For a chord, it is the number.
    cell: CellIndex
    # The move is judged in this position, which marks no proven cells. It has the cells that were
    # open before the move. If `judgement.once_open` is set, the dead safe cells are open too.
    position: KnownBoard
    # These are the cells that the player chose to open. A flood fill may have opened more.
    targets: Bitboard
    judgement: Judgement
    is_fatal: bool = False
    # This is the version of the move's log entry. It is None if the move is not from a game.
    version: int | None = None

    @property
    def is_chord(self) -> bool:
        return not self.targets >> self.cell & 1


# One request's work units are split into three budgets: one for propagation, one for counting
# layouts, and one for judging the losing move. So even if counting uses up its budget on early
# moves, propagation still runs for the later ones, and the losing move can still be judged.
_PROPAGATION_WORK = REQUEST_WORK // 5
_COUNTING_WORK = REQUEST_WORK * 2 // 5
_LOSING_MOVE_WORK = REQUEST_WORK * 2 // 5
# One move may take at most this much of `_COUNTING_WORK`.
_MOVE_WORK = _COUNTING_WORK // 8


def judge_game(view: View, options: GameOptions, entries: Sequence[Entry]) -> Iterator[Turn]:
    """Yields the judgement of each move of a finished game.

    `view` is the game's final view. `entries` are its reveals and chords, oldest first.
    """
    final = KnownBoard.of(view)
    # `board` starts with nothing open and keeps its proven cells from one move to the next. So most
    # moves open a cell that is already proven safe, and need no work at all.
    board = final._replace(opened=0, exploded=0, mines=0)
    propagation, counting = Budget(_PROPAGATION_WORK), Budget(_COUNTING_WORK)
    for entry in entries:
        assert entry.cell is not None
        targets = 1 << entry.cell
        if entry.action is Action.CHORD:
            targets = view.grid.neighbours(entry.cell) & entry.opened
        if not board.opened and options.first_click is not FirstClick.UNPROTECTED:
            board = board.with_known(safe=targets)
        exploded = board.exploded | entry.opened & final.exploded
        is_fatal = exploded.bit_count() >= options.lives
        if targets & ~board.safe:
            with suppress(OverBudget):
                board = board.propagate(propagation)
        budget = Budget(_LOSING_MOVE_WORK) if is_fatal else Budget(_MOVE_WORK, parent=counting)
        judgement = judge(board, targets, LayoutCounter(budget))
        position = _judged_position(board, judgement)
        yield Turn(entry.cell, position, targets, judgement, is_fatal, entry.version)
        board = judgement.odds.board if judgement.odds else board
        opened = board.opened | entry.opened & final.opened
        board = board._replace(
            opened=opened,
            exploded=exploded,
            mines=board.mines | exploded,
            safe=board.safe & ~opened,
        )


def judge_reveal(board: KnownBoard, cell: CellIndex) -> Turn:
    """Judges revealing `cell` in a position that a user supplied.

    This refuses an impossible position, unless checking it would exceed the budget.
    """
    counter = LayoutCounter(Budget(REQUEST_WORK))
    with suppress(OverBudget):
        board = board.propagate(counter.budget)
        board = require_odds(board, counter).board
    judgement = judge(board, 1 << cell, counter)
    return Turn(cell, _judged_position(board, judgement), 1 << cell, judgement)


def _judged_position(board: KnownBoard, judgement: Judgement) -> KnownBoard:
    judged = judgement.once_open.board if judgement.once_open else board
    return judged.with_only_open(judged.opened, judged.exploded)


def judge(board: KnownBoard, targets: Bitboard, counter: LayoutCounter) -> Judgement:
    """Judges a move that opens all of `targets` at once."""
    if not targets & ~board.safe:
        return Judgement(Verdict.SAFE, 0.0)
    if targets & board.mines:
        return Judgement(Verdict.BLUNDER, 1.0)
    try:
        return _judge_by_odds(require_odds(board, counter), targets, counter)
    except OverBudget:
        return Judgement(Verdict.UNKNOWN, None)


def _judge_by_odds(odds: Odds, targets: Bitboard, counter: LayoutCounter) -> Judgement:
    safe_layouts = _safe_layouts(odds, targets, counter)
    if safe_layouts == odds.total_layouts:
        return Judgement(Verdict.SAFE, 0.0, odds)
    if not safe_layouts:
        return Judgement(Verdict.BLUNDER, 1.0, odds)
    risk = (odds.total_layouts - safe_layouts) / odds.total_layouts
    if not odds.board.safe:
        return Judgement(Verdict.FORCED_GUESS, risk, odds)
    if once_open := with_dead_cells_open(odds, counter):
        return Judgement(Verdict.FORCED_GUESS, risk, odds, once_open)
    is_forced = risks_only_coin_tosses(odds, targets, counter)
    return Judgement(Verdict.FORCED_GUESS if is_forced else Verdict.NEEDLESS_GUESS, risk, odds)


def is_poor_guess(odds: Odds, targets: Bitboard, best: CellIndex, budget: Budget) -> bool:
    """Tells whether a forced guess on `targets` was much worse than opening the cell `best`.

    A guess is poor if its chance of being safe is less than three quarters of the chance of `best`.
    There are two exceptions: a coin toss, and a guess that the endgame search shows to win at least
    as often as `best`.
    """
    if odds.board.safe:
        # A safe cell was available, so the guess was judged forced only because it is a coin toss.
        return False
    counter = LayoutCounter(budget)
    safe_layouts = _safe_layouts(odds, targets, counter)
    if 4 * safe_layouts >= 3 * (odds.total_layouts - odds.mine_layouts(best)):
        return False
    if risks_only_coin_tosses(odds, targets, counter):
        return False
    if is_endgame(odds):
        with suppress(OverBudget):
            # The search compares two moves, so it gets twice the endgame budget of a hint.
            search = endgame_search(odds, counter, Budget(2 * ENDGAME_WORK, parent=budget))
            return not search.can_win(targets, search.wins_after(1 << best))
    return True


def _safe_layouts(odds: Odds, targets: Bitboard, counter: LayoutCounter) -> int:
    """Counts the layouts in which none of `targets` is a mine."""
    if targets & odds.board.mines:
        return 0
    risky = targets & odds.board.undecided
    if risky.bit_count() <= 1:
        return odds.total_layouts - sum(map(odds.mine_layouts, each_cell(risky)))
    # A chord opens several cells whose odds are not independent, so the layouts are counted again
    # with all those cells assumed safe.
    if_safe = counter.odds(odds.board.with_known(safe=risky))
    return if_safe.total_layouts if if_safe else 0


def risks_only_coin_tosses(odds: Odds, targets: Bitboard, counter: LayoutCounter) -> bool:
    """Tells whether every risky target is a coin toss, which no later number could help with.

    If so, opening the safe cells first would not have helped. Returns False if the budget runs out.
    """
    risky = targets & odds.board.undecided
    try:
        return all(is_coin_toss(odds, cell, counter) for cell in each_cell(risky))
    except OverBudget:
        return False
