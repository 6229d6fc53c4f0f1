"""A lookahead: rates a guess by the chance to survive it and the next guess.

The weights were fitted to the results of simulated expert games.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from service.engine.grid import Bitboard, CellIndex, members
from service.solver.budget import Budget, OverBudget
from service.solver.counts import count_neighbours
from service.solver.odds import LayoutCounter, Odds
from service.solver.possible_fifty_fifties import losses_to_fifty_fifties
from service.solver.region import CellGroup

_MAX_INTERIOR_CANDIDATES = 6
# Work units: a part of the lookahead's, so that a large board leaves work for rating the cells.
_FIFTY_FIFTY_WORK = 500_000
# How much of a possible 50/50's loss is credited to a guess that settles it.
_FIFTY_FIFTY_WEIGHT = 0.9
# The next guess's risk is a blend of the three lowest, since the safest cell may be of little use.
_NEXT_RISK_WEIGHTS = (0.45, 0.33, 0.22)
# What needing another guess costs beyond its risk: it may not be the last.
_STUCK_COST = 0.04
# The chance that a safe cell leads to no other.
_DEAD_END_CHANCE = 0.45
# Assumed for outcomes not yet rated. The true bound is 1, which prunes less and wins no more.
_OPTIMISTIC_VALUE = 0.98


def safest_cell(odds: Odds) -> CellIndex:
    """The first cell with the lowest probability of a mine."""
    return next(members(min(odds.groups, key=_by_risk).cells))


def _by_risk(group: CellGroup) -> tuple[int, CellIndex]:
    return group.mine_layouts, next(members(group.cells))


class _Candidate(NamedTuple):
    cell: CellIndex
    # Multiplies the rating: more than 1 if the guess may settle a 50/50.
    bonus: float
    # The rating if every outcome had the value 1.
    max_rating: float


def best_rated_cell(odds: Odds, counter: LayoutCounter) -> CellIndex:
    """If the budget runs out, returns the best of the cells rated so far."""
    losses = losses_to_fifty_fifties(
        odds, LayoutCounter(Budget(_FIFTY_FIFTY_WORK, parent=counter.budget))
    )
    candidates = sorted(_candidates(odds, losses), key=lambda candidate: -candidate.max_rating)
    best, best_rating = safest_cell(odds), 0.0
    with suppress(OverBudget):
        for cell, bonus, max_rating in candidates:
            if max_rating <= best_rating:
                break
            rating = bonus * _rate(odds, cell, best_rating / bonus, counter)
            if rating > best_rating:
                best, best_rating = cell, rating
    return best


def _candidates(odds: Odds, losses: Mapping[CellIndex, float]) -> Iterator[_Candidate]:
    """The frontier and the best cells of the interior, safest first."""
    board = odds.board
    interior = board.undecided & ~board.grid.around(board.opened)
    for cells, mine_layouts in sorted(odds.groups, key=_by_risk):
        safety = 1 - mine_layouts / odds.total_layouts
        for cell in _interior_candidates(odds, cells) if cells & interior else members(cells):
            bonus = 1 + _FIFTY_FIFTY_WEIGHT * losses.get(cell, 0.0)
            yield _Candidate(cell, bonus, safety * bonus)


def _interior_candidates(odds: Odds, interior: Bitboard) -> list[CellIndex]:
    """Prefers cells with few interior neighbours: their number gives the most information."""
    grid = odds.board.grid
    interior_neighbours = count_neighbours(grid, interior)
    undecided_neighbours = count_neighbours(grid, odds.board.undecided)
    chosen: list[CellIndex] = []
    while interior and len(chosen) < _MAX_INTERIOR_CANDIDATES:
        cell = next(members(undecided_neighbours.lowest(interior_neighbours.lowest(interior))))
        chosen.append(cell)
        interior ^= 1 << cell
    return chosen


def _rate(odds: Odds, cell: CellIndex, best_rating: float, counter: LayoutCounter) -> float:
    """The expected value of opening `cell`, over the numbers that it can show.

    0 if it is unlikely to beat `best_rating`, or if it can show only one number.
    """
    safe_layouts = unrated_layouts = odds.total_layouts - odds.mine_layouts(cell)
    rating = 0.0
    for number in _numbers_by_likelihood(odds, cell):
        if not unrated_layouts:
            break
        if rating + unrated_layouts / odds.total_layouts * _OPTIMISTIC_VALUE <= best_rating:
            return 0.0
        if outcome := counter.odds(odds.board.with_clue(cell, number)):
            if outcome.total_layouts == safe_layouts:
                return 0.0
            rating += outcome.total_layouts / odds.total_layouts * _outcome_value(outcome)
            unrated_layouts -= outcome.total_layouts
    return rating


def _numbers_by_likelihood(odds: Odds, cell: CellIndex) -> list[int]:
    """Nearest to the expected number first, so that a poor guess is rejected early."""
    board = odds.board
    near = board.grid.neighbours(cell)
    known = (near & board.mines).bit_count()
    uncertain = sum(count * (cells & near).bit_count() for cells, count in odds.groups)
    expected = known + uncertain / odds.total_layouts
    possible = range(known, known + (near & board.undecided).bit_count() + 1)
    return sorted(possible, key=lambda number: abs(number - expected))


def _outcome_value(odds: Odds) -> float:
    """At most 1: roughly the chance of getting past the next guess, or of not needing one."""
    if not odds.groups:
        return 1.0
    board = odds.board
    # A cell can give information only if it has an undecided neighbour.
    ones, twos, fours, eights = count_neighbours(board.grid, board.undecided)
    informative = ones | twos | fours | eights
    stuck_chance = _DEAD_END_CHANCE ** (board.safe & informative).bit_count()
    return 1 - stuck_chance * (_STUCK_COST + _next_risk(odds, informative))


def _next_risk(odds: Odds, informative: Bitboard) -> float:
    wanted = len(_NEXT_RISK_WEIGHTS)
    lowest = sorted(
        count
        for cells, count in odds.groups
        for _ in range(min(wanted, (cells & informative).bit_count()))
    ) or [min(count for _, count in odds.groups)]
    # With too few cells, the last one stands in for the rest.
    lowest += lowest[-1:] * wanted
    return sum(
        weight * (count / odds.total_layouts)
        for weight, count in zip(_NEXT_RISK_WEIGHTS, lowest, strict=False)
    )
