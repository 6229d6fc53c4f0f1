"""Chooses the guess most likely to win the game, when no cell is provably safe."""

from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from service.engine.grid import Cell
from service.solver.budget import Budget, OverBudget
from service.solver.endgame import all_layouts, best_play
from service.solver.lookahead import most_promising, safest
from service.solver.odds import Counter, Odds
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
    HEURISTIC = auto()


class Guess(NamedTuple):
    cell: Cell
    ground: Ground
    # Known only when the whole game was searched.
    win_chance: float = 0.0


def best_guess(odds: Odds, budget: Budget) -> Guess:
    """Never runs out of budget: at worst it answers with the safest cell."""
    position, counter = odds.position, Counter(Budget(_LOOKAHEAD_WORK, within=budget))
    with suppress(OverBudget):
        regions = counter.regions(position) or []
        clues = [clue for region in regions for clue in region.clues]
        counter.budget.spend(20 * position.step_work * len(clues))
        if (toss := unavoidable_toss(position, clues)) is not None:
            return Guess(toss, Ground.COIN_TOSS)
        if odds.layouts <= _MOST_LAYOUTS and position.undecided.bit_count() <= _MOST_CELLS:
            with suppress(OverBudget):
                layouts = all_layouts(position, regions)
                cell, wins = best_play(position, layouts, Budget(_SEARCH_WORK, within=budget))
                return Guess(cell, Ground.ENDGAME, wins / odds.layouts)
        return Guess(most_promising(odds, counter), Ground.HEURISTIC)
    return Guess(safest(odds), Ground.HEURISTIC)
