"""Rates guesses one move deep: by surviving this move and the next, and by making progress."""

import math
from collections.abc import Iterator
from contextlib import suppress

from service.engine.grid import Cell, CellSet, members
from service.solver.budget import OverBudget
from service.solver.counts import count_neighbours
from service.solver.odds import Counter, Odds
from service.solver.region import Group

# Cells are tried down to this share of the best chance of survival.
_LEAST_SAFETY = 0.9
_INTERIOR_CANDIDATES = 6
# What being left with a provably safe cell is worth, beyond surviving.
_PROGRESS_BONUS = 0.04
# The next move's risk is only an estimate, so it counts for less than this move's.
_NEXT_RISK_POWER = 0.75
# How much the second-best next guess counts beside the best.
_RUNNER_UP_WEIGHT = 0.2


def safest(odds: Odds) -> Cell:
    """The first cell with the lowest chance of a mine."""
    return next(members(min(odds.groups, key=_by_risk).cells))


def _by_risk(group: Group) -> tuple[int, Cell]:
    return group.mined, next(members(group.cells))


def most_promising(odds: Odds, counter: Counter) -> Cell:
    """When the budget runs out, the best of the cells that were rated by then."""
    best, best_rating, least_safety = safest(odds), 0.0, 0.0
    with suppress(OverBudget):
        for cell in _candidates(odds):
            safety = 1 - odds.probability(cell)
            if safety < least_safety:
                break
            rating = _rate(odds, cell, best_rating, counter)
            if rating > best_rating:
                best, best_rating = cell, rating
                least_safety = least_safety or _LEAST_SAFETY * safety
    return best


def _candidates(odds: Odds) -> Iterator[Cell]:
    """The frontier and the best of the interior, safest first."""
    position = odds.position
    interior = position.undecided & ~position.grid.around(position.opened)
    for cells, _ in sorted(odds.groups, key=_by_risk):
        yield from _interior_candidates(odds, cells) if cells & interior else members(cells)


def _interior_candidates(odds: Odds, interior: CellSet) -> list[Cell]:
    """A number says most where it touches few cells of which nothing is known."""
    grid, undecided = odds.position.grid, odds.position.undecided
    unknowns, neighbours = count_neighbours(grid, interior), count_neighbours(grid, undecided)
    chosen: list[Cell] = []
    while interior and len(chosen) < _INTERIOR_CANDIDATES:
        cell = next(members(neighbours.lowest(unknowns.lowest(interior))))
        chosen.append(cell)
        interior ^= 1 << cell
    return chosen


def _rate(odds: Odds, cell: Cell, to_beat: float, counter: Counter) -> float:
    """0 for a cell that cannot beat `to_beat`, or that can show only one number."""
    surviving = unseen = odds.layouts - odds.mined(cell)
    rating = 0.0
    for number in _likeliest_numbers(odds, cell):
        if not unseen:
            break
        if rating + unseen / odds.layouts * (1 + _PROGRESS_BONUS) <= to_beat:
            return 0.0
        if outcome := counter.odds(odds.position.showing(cell, number)):
            if outcome.layouts == surviving:
                return 0.0
            rating += outcome.layouts / odds.layouts * _worth(outcome)
            unseen -= outcome.layouts
    return rating


def _likeliest_numbers(odds: Odds, cell: Cell) -> list[int]:
    """In that order, so that a poor guess is found out early."""
    position = odds.position
    near = position.grid.neighbours(cell)
    known = (near & position.mines).bit_count()
    mined = sum(mined * (cells & near).bit_count() for cells, mined in odds.groups)
    expected = known + mined / odds.layouts
    possible = range(known, known + (near & position.undecided).bit_count() + 1)
    return sorted(possible, key=lambda number: abs(number - expected))


def _worth(odds: Odds) -> float:
    """About the chance of surviving the next move that can tell something."""
    position = odds.position
    ones, twos, fours, eights = count_neighbours(position.grid, position.undecided)
    telling = ones | twos | fours | eights
    if position.safe & telling or not odds.groups:
        return 1 + _PROGRESS_BONUS
    risks = sorted(
        mined for cells, mined in odds.groups for _ in range(min(2, (cells & telling).bit_count()))
    ) or [min(mined for _, mined in odds.groups)]
    best, runner_up = risks[0] / odds.layouts, risks[:2][-1] / odds.layouts
    return math.pow(1 - best - _RUNNER_UP_WEIGHT * (runner_up - best), _NEXT_RISK_POWER)
