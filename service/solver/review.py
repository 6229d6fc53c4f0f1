"""Judges each move of a finished game by what could be known when it was made."""

from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum, auto
from typing import NamedTuple

from service.engine.grid import CellSet, Point, members
from service.engine.log import Action, Entry
from service.engine.options import FirstClick, Rules
from service.engine.view import View
from service.solver.analysis import require_odds
from service.solver.budget import REQUEST_WORK, Budget, OverBudget
from service.solver.odds import Counter
from service.solver.position import Position


class Verdict(StrEnum):
    """`safe`: provably no mine. `forced_guess`: nothing was provably safe. `needless_guess`:
    another cell was. `blunder`: a provable mine. `unknown`: past the solver's budget."""

    SAFE = auto()
    FORCED_GUESS = auto()
    NEEDLESS_GUESS = auto()
    BLUNDER = auto()
    UNKNOWN = auto()


class Loss(StrEnum):
    """`unlucky`: lost on a forced guess. `avoidable`: on a needless guess or a blunder."""

    UNLUCKY = auto()
    AVOIDABLE = auto()


class ReviewedMove(NamedTuple):
    version: int
    point: Point
    mine_probability: float | None
    verdict: Verdict


class Review(NamedTuple):
    moves: list[ReviewedMove]
    loss: Loss | None


_LOSS_BY_VERDICT = {
    Verdict.FORCED_GUESS: Loss.UNLUCKY,
    Verdict.NEEDLESS_GUESS: Loss.AVOIDABLE,
    Verdict.BLUNDER: Loss.AVOIDABLE,
}

# Three separate allowances, so that hard moves starve neither the easy ones nor the losing one.
_READING_WORK = REQUEST_WORK // 5
_COUNTING_WORK = REQUEST_WORK * 2 // 5
_LOSING_MOVE_WORK = REQUEST_WORK * 2 // 5
_MOVE_WORK = _COUNTING_WORK // 8


def review(view: View, rules: Rules, entries: Sequence[Entry]) -> Review:
    """`view` is the final one, and `entries` are the reveals and chords, oldest first."""
    final = Position.of(view)
    # What is proven stays proven, so most moves need no work at all.
    position = final._replace(opened=0)
    reading, counting = Budget(_READING_WORK), Budget(_COUNTING_WORK)
    moves, loss = [], None
    for entry in entries:
        assert entry.cell is not None
        targets = 1 << entry.cell
        if entry.action is Action.CHORD:
            targets = view.grid.neighbours(entry.cell) & entry.opened
        if not position.opened and rules.first_click is not FirstClick.UNPROTECTED:
            position = position.knowing(safe=targets)
        lost = entry.opened & ~final.opened
        if targets & ~position.safe:
            with suppress(OverBudget):
                position = position.settled(reading)
        budget = Budget(_LOSING_MOVE_WORK) if lost else Budget(_MOVE_WORK, within=counting)
        position, probability, verdict = _judge(position, targets, budget)
        moves.append(ReviewedMove(entry.version, view.grid.point(entry.cell), probability, verdict))
        if lost:
            loss = _LOSS_BY_VERDICT.get(verdict)
        opened = position.opened | entry.opened
        position = position._replace(opened=opened, safe=position.safe & ~opened)
    return Review(moves, loss)


def _judge(
    position: Position, targets: CellSet, budget: Budget
) -> tuple[Position, float | None, Verdict]:
    """The position with all that was proven on the way, the riskiest target's odds, the verdict."""
    if not targets & ~position.safe:
        return position, 0.0, Verdict.SAFE
    if targets & position.mines:
        return position, 1.0, Verdict.BLUNDER
    try:
        odds = require_odds(position, Counter(budget))
    except OverBudget:
        return position, None, Verdict.UNKNOWN
    mined = max(odds.mined(cell) for cell in members(targets))
    if not mined:
        verdict = Verdict.SAFE
    elif mined == odds.layouts:
        verdict = Verdict.BLUNDER
    else:
        verdict = Verdict.NEEDLESS_GUESS if odds.position.safe else Verdict.FORCED_GUESS
    return odds.position, mined / odds.layouts, verdict
