"""Counts the layouts of one region without listing them.

A sweep decides how many mines each box holds, one box after another. Partial layouts that agree
on the mines used, and on the mines given to each half-counted clue, have the same future, so they
merge into one state. A state is an int: the mines used, then a field for each half-counted clue.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from math import comb
from typing import NamedTuple, TypeAlias

from service.engine.grid import CellSet, members
from service.solver.budget import Budget
from service.solver.frontier import sweep_order
from service.solver.position import Clue

State: TypeAlias = int

_USED_BITS = 14
_FIELD_BITS = 5
# A field's top bit. Adding to all fields at once and reading this bit compares them all at once.
_GUARD = 16


class Group(NamedTuple):
    """Cells with equal odds: each is a mine in `mined` layouts."""

    cells: CellSet
    mined: int


class _Step(NamedTuple):
    cells: CellSet
    # For 0, 1, 2... mines in the box: the change of state, and the ways to place them.
    choices: list[tuple[int, int]]
    # The number of partial layouts that reach each state before this step.
    states: dict[State, int]


class Region:
    def __init__(self, clues: Sequence[Clue], budget: Budget) -> None:
        self.clues = clues
        self._steps: list[_Step] = []
        # The number of layouts, by the mines that they use. Empty if the clues contradict.
        self.ways: dict[int, int] = self._sweep(budget)

    def _sweep(self, budget: Budget) -> dict[State, int]:
        clues = self.clues
        budget.spend(len(clues) * (90 + clues[0].cells.bit_length() // 50))
        room = [clue.cells.bit_count() for clue in clues]
        if any(not 0 <= clue.owed <= size for clue, size in zip(clues, room, strict=True)):
            return {}
        fields: dict[int, int] = {}
        free_fields: list[int] = []
        states = {0: 1}
        for cells, touched in sweep_order(clues):
            size = most = cells.bit_count()
            one_mine, finished, guards, too_many, enough = 1, 0, 0, 0, 0
            for index in touched:
                if index not in fields:
                    unused = 1 << _USED_BITS + _FIELD_BITS * len(fields)
                    fields[index] = free_fields.pop() if free_fields else unused
            for index in touched:
                field, owed = fields[index], clues[index].owed
                room[index] -= size
                most = min(most, owed)
                one_mine += field
                guards += field * _GUARD
                too_many += field * (_GUARD - 1 - owed)
                enough += field * (_GUARD - owed + room[index])
                if not room[index]:
                    finished += field * owed
                    free_fields.append(fields.pop(index))
            choices = [(n * one_mine - finished, comb(size, n)) for n in range(most + 1)]
            self._steps.append(_Step(cells, choices, states))
            budget.spend(_work(states, choices, next(iter(states.values()), 0) << len(fields)))
            states = _advance(states, choices, guards, too_many + finished, enough + finished)
        return states

    def groups(self, weights: Mapping[int, int], budget: Budget) -> Iterator[Group]:
        """The odds of each box, when a layout of n mines counts `weights[n]` times."""
        futures = weights
        heaviest = max(weights.values()) * max(self.ways.values())
        for cells, choices, states in reversed(self._steps):
            budget.spend(_work(states, choices, heaviest))
            earlier: dict[State, int] = {}
            mines_in_box = 0
            for state, pasts in states.items():
                total = mines = 0
                for n, (change, ways) in enumerate(choices):
                    if state + change in futures:
                        layouts = futures[state + change] * ways
                        total += layouts
                        mines += layouts * n
                if total:
                    earlier[state] = total
                    mines_in_box += pasts * mines
            futures = earlier
            yield Group(cells, mines_in_box // cells.bit_count())

    def layouts(self, mines: int) -> list[CellSet]:
        """Every layout with that many mines: `ways[mines]` of them."""
        partial = [(mines, 0)]
        for cells, choices, states in reversed(self._steps):
            partial = [
                (state - change, layout | placed)
                for n, (change, _) in enumerate(choices)
                for placed in placements(cells, n)
                for state, layout in partial
                if state - change in states
            ]
        return [layout for _, layout in partial]


def placements(cells: CellSet, mines: int) -> list[CellSet]:
    return [sum(bits) for bits in combinations([1 << cell for cell in members(cells)], mines)]


def _advance(
    states: dict[State, int],
    choices: list[tuple[int, int]],
    guards: int,
    too_many: int,
    enough: int,
) -> dict[State, int]:
    """Takes each choice that overfills no clue and leaves each enough room."""
    following: dict[State, int] = {}
    for state, pasts in states.items():
        for change, ways in choices:
            after = state + change
            if (after + too_many) & guards:
                break
            if (after + enough) & guards == guards:
                following[after] = following.get(after, 0) + pasts * ways
    return following


def _work(states: dict[State, int], choices: list[tuple[int, int]], typical: int) -> int:
    """The cost of one step on counts as large as `typical`."""
    return 8 + len(states) * 4 * (1 + len(choices)) * (1000 + typical.bit_length()) // 1000
