"""The best cell to open next, with the simplest reason for it."""

from enum import StrEnum, auto
from typing import NamedTuple

from service.engine.grid import Cell, CellSet, Grid, Point, members
from service.engine.options import FirstClick, Rules
from service.engine.view import View
from service.solver import explanations as explain
from service.solver.analysis import require_odds
from service.solver.budget import REQUEST_WORK, Budget, OverBudget, too_complex
from service.solver.deductions import Deductions
from service.solver.enumeration import by_enumeration, by_mine_count
from service.solver.guessing import best_guess
from service.solver.odds import Counter
from service.solver.position import Position
from service.solver.walls import walls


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


class Hint(NamedTuple):
    point: Point
    mine_probability: float
    technique: Technique
    evidence: list[Point]
    explanation: str


def hint(view: View, rules: Rules) -> Hint:
    """For a game that is not over. Only digits count as open: no flag is trusted."""
    position = Position.of(view)
    if not position.opened:
        return _first_click(rules)
    deductions = Deductions(position)
    try:
        return _by_reading(deductions) or _by_counting(deductions)
    except OverBudget:
        raise too_complex() from None


def _first_click(rules: Rules) -> Hint:
    grid, corner = rules.grid, Point(0, 0)
    if rules.start is not None:
        return Hint(grid.point(rules.start), 0.0, Technique.FIRST_CLICK, [], explain.NO_GUESS_START)
    match rules.first_click:
        case FirstClick.SAFE:
            return Hint(corner, 0.0, Technique.FIRST_CLICK, [], explain.SAFE_START)
        case FirstClick.OPENING:
            # The opening is certain, so it can afford the longer border that a corner lacks.
            inset = Point(min(3, grid.rows // 4), min(3, grid.cols // 4))
            return Hint(inset, 0.0, Technique.FIRST_CLICK, [], explain.OPENING_START)
        case FirstClick.UNPROTECTED:
            risk = rules.mines / grid.area
            return Hint(corner, risk, Technique.GUESS, [], explain.unprotected_start(risk))


def _by_reading(deductions: Deductions) -> Hint | None:
    position = deductions.position
    grid = position.grid
    if single := deductions.single():
        words = explain.single(position, single)
        return _proven(grid, single.cell, Technique.SINGLE, single.evidence, words)

    # A wall is two pairs with a well-known name, which makes up for its two extra numbers.
    wall = min(walls(deductions), key=lambda wall: wall.evidence.bit_count(), default=None)
    pair = min(deductions.pairs(), key=lambda pair: pair.evidence.bit_count(), default=None)
    if wall and (not pair or wall.evidence.bit_count() <= pair.evidence.bit_count() + 2):
        return _proven(grid, wall.cell, Technique.PAIR, wall.evidence, explain.wall(position, wall))
    if pair:
        words = explain.pair(deductions.position, pair)
        return _proven(grid, pair.cell, Technique.PAIR, pair.evidence, words)
    if single := deductions.single():
        words = explain.single(position, single)
        return _proven(grid, single.cell, Technique.PAIR, single.evidence, words)
    return None


def _by_counting(deductions: Deductions) -> Hint:
    position, counter = deductions.position, Counter(Budget(REQUEST_WORK))
    grid = position.grid
    if proof := by_enumeration(deductions, counter):
        words = explain.enumeration(position, proof)
        return _proven(grid, proof.cell, Technique.ENUMERATION, proof.evidence, words)
    odds = require_odds(position, counter)
    if odds.position.safe:
        count = by_mine_count(deductions, odds, counter)
        words = explain.mine_count(position, count)
        return _proven(grid, count.cell, Technique.MINE_COUNT, count.evidence, words)
    guess = best_guess(odds, counter.budget)
    risk = odds.probability(guess.cell)
    return Hint(grid.point(guess.cell), risk, Technique.GUESS, [], explain.guess(odds, guess))


def _proven(grid: Grid, cell: Cell, technique: Technique, evidence: CellSet, words: str) -> Hint:
    numbers = [grid.point(number) for number in members(evidence)]
    return Hint(grid.point(cell), 0.0, technique, numbers, words)
