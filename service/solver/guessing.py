"""Chooses the guess most likely to win the game, when no cell is provably safe."""

from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from service.engine.grid import Cell
from service.solver.budget import Budget, OverBudget
from service.solver.endgame import all_layouts, best_play
from service.solver.lookahead import most_promising, safest
from service.solver.odds import Counter, Odds
from service.solver.region import Region
from service.solver.tosses import unavoidable_toss

_MOST_LAYOUTS = 1000
# Also bounds the depth of the search's recursion.
_MOST_CELLS = 80
_SEARCH_WORK = 1_500_000
_LOOKAHEAD_WORK = 2_000_000


class Ground(Enum):
    """Why a guess was chosen."""

    ENDGAME = auto()
    COIN_TOSS = auto()
    SEALED_POCKET = auto()
    LOOKAHEAD = auto()
    SAFEST = auto()


class Guess(NamedTuple):
    cell: Cell
    ground: Ground
    # Known only when the whole game was searched.
    win_chance: float = 0.0


def best_guess(odds: Odds, budget: Budget) -> Guess:
    """Never runs out of budget: at worst it answers with the safest cell."""
    counter = Counter(Budget(_LOOKAHEAD_WORK, within=budget))
    with suppress(OverBudget):
        regions = counter.regions(odds.position) or []
        clues = [clue for region in regions for clue in region.clues]
        counter.budget.spend(20 * odds.position.step_work * len(clues))
        if (toss := unavoidable_toss(odds.position, clues)) is not None:
            return Guess(toss, Ground.COIN_TOSS)
        with suppress(OverBudget):
            if guess := _search(odds, regions, Budget(_SEARCH_WORK, within=budget)):
                return guess
        return Guess(most_promising(odds, counter), Ground.LOOKAHEAD)
    return Guess(safest(odds), Ground.SAFEST)


def _search(odds: Odds, regions: list[Region], budget: Budget) -> Guess | None:
    """Perfect play of the whole game, or of a pocket that the rest of the board cannot affect."""
    position = odds.position
    grid, undecided = position.grid, position.undecided
    if odds.layouts <= _MOST_LAYOUTS and undecided.bit_count() <= _MOST_CELLS:
        cell, wins = best_play(grid, undecided, all_layouts(position, regions), budget)
        return Guess(cell, Ground.ENDGAME, wins / odds.layouts)
    for region in regions:
        if len(region.ways) > 1 or grid.around(region.cells) & undecided != region.cells:
            continue
        [(mines, layouts)] = region.ways.items()
        if layouts <= _MOST_LAYOUTS and region.cells.bit_count() <= _MOST_CELLS:
            cell, _ = best_play(grid, region.cells, region.layouts(mines), budget)
            return Guess(cell, Ground.SEALED_POCKET)
    return None
