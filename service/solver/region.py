"""Splits the frontier into regions, and counts the layouts of each by dynamic programming.

A sweep visits a region's boxes in order and chooses how many mines each holds. A constraint is
active while only some of its boxes have been visited. Partial layouts that have the same total of
mines, and the same number in each active constraint, can be completed in the same ways. So they
merge into one state, and only their count is kept.

A state is packed into one int, so that one addition applies a choice:

    ... | 5 bits: mines in an active constraint | 5 bits: in another | 14 bits: total mines

The forward pass counts the ways to reach each state, and the backward pass the ways to complete
it. Their product gives the odds of each box (the forward-backward algorithm).
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from math import comb
from typing import NamedTuple, TypeAlias

from service.engine.grid import Bitboard, members
from service.solver.budget import Budget
from service.solver.known_board import Constraint, KnownBoard

PackedState: TypeAlias = int

# Enough for the 10,000 cells of the largest board.
_TOTAL_BITS = 14
_FIELD_BITS = 5
# The guard bit is a field's top bit. A field holds at most 8, so adding `_GUARD - k` sets that bit
# exactly when the field is at least k. One addition and one mask thus compare all the fields.
_GUARD = 16


class CellGroup(NamedTuple):
    """Cells with equal odds: each is a mine in `mine_layouts` layouts."""

    cells: Bitboard
    mine_layouts: int


class _Box(NamedTuple):
    """Cells that are in the same constraints, so only how many of them are mines matters."""

    cells: Bitboard
    # Indexes into the region's constraints.
    constraints: tuple[int, ...]


class _SweepStep(NamedTuple):
    """What the forward pass records about one box, for the backward pass."""

    cells: Bitboard
    # For 0, 1, 2... mines in the box: what to add to the state, and the ways to place them.
    choices: list[tuple[int, int]]
    # The number of partial layouts that reach each state before this box.
    states: dict[PackedState, int]


def split_frontier(board: KnownBoard, budget: Budget) -> Iterator[tuple[Constraint, ...]]:
    """The constraints of each region, found by breadth-first search."""
    around, undecided = board.grid.around, board.undecided
    unvisited = around(undecided) & board.opened
    # About three steps to visit a clue and build its constraint.
    budget.spend(3 * board.step_work * unvisited.bit_count())
    while unvisited:
        constraints: list[Constraint] = []
        layer = unvisited & -unvisited
        while layer:
            unvisited ^= layer
            reached = 0
            for clue in members(layer):
                constraint = board.constraint(clue)
                constraints.append(constraint)
                reached |= constraint.cells
            layer = around(reached) & unvisited
        # The search finishes at a far end. A sweep that starts there has fewer active constraints.
        yield tuple(reversed(constraints))


class Region:
    def __init__(self, constraints: Sequence[Constraint], budget: Budget) -> None:
        self.constraints = constraints
        self._steps: list[_SweepStep] = []
        # The number of layouts for each total of mines. Empty if the constraints contradict.
        self.ways: dict[int, int] = self._forward_pass(budget)

    def _forward_pass(self, budget: Budget) -> dict[PackedState, int]:
        constraints = self.constraints
        # The setup for each constraint: ordering its boxes and building their masks.
        budget.spend(len(constraints) * (90 + constraints[0].cells.bit_length() // 50))
        cells_left = [constraint.cells.bit_count() for constraint in constraints]
        if any(not 0 <= c.needed <= size for c, size in zip(constraints, cells_left, strict=True)):
            return {}
        # The lowest bit of each active constraint's field. `field * n` puts n in that field.
        fields: dict[int, int] = {}
        free_fields: list[int] = []
        states = {0: 1}
        for cells, touched in _sweep_order(constraints):
            size = max_mines = cells.bit_count()
            for index in touched:
                if index not in fields:
                    new_field = 1 << _TOTAL_BITS + _FIELD_BITS * len(fields)
                    fields[index] = free_fields.pop() if free_fields else new_field
            # One mine adds 1 to the total, and 1 to the field of each constraint of the box.
            one_mine, finished, guards, too_many, enough = 1, 0, 0, 0, 0
            for index in touched:
                field, needed = fields[index], constraints[index].needed
                cells_left[index] -= size
                max_mines = min(max_mines, needed)
                one_mine += field
                guards += field * _GUARD
                # Sets the guard bit if mines > needed.
                too_many += field * (_GUARD - 1 - needed)
                # Sets the guard bit if mines + cells left >= needed.
                enough += field * (_GUARD - needed + cells_left[index])
                if not cells_left[index]:
                    # The field must now equal `needed`. Subtracting that clears it for reuse.
                    finished += field * needed
                    free_fields.append(fields.pop(index))
            choices = [(n * one_mine - finished, comb(size, n)) for n in range(max_mines + 1)]
            self._steps.append(_SweepStep(cells, choices, states))
            typical_count = next(iter(states.values()), 0) << len(fields)
            budget.spend(_box_work(states, choices, typical_count))
            # The choices subtract `finished`, so the two checks add it back.
            states = _advance(states, choices, guards, too_many + finished, enough + finished)
        # Every field is clear now, so each state is just a total of mines.
        return states

    def groups(self, weights: Mapping[int, int], budget: Budget) -> Iterator[CellGroup]:
        """The backward pass: each box's odds, if a layout of n mines counts `weights[n]` times."""
        # For each state after the current box, the weighted number of ways to complete it.
        completions = weights
        largest_count = max(weights.values()) * max(self.ways.values())
        for cells, choices, states in reversed(self._steps):
            budget.spend(_box_work(states, choices, largest_count))
            completions_before: dict[PackedState, int] = {}
            # Summed over all layouts. The cells of a box share this sum equally.
            mines_in_box = 0
            for state, ways_to_reach in states.items():
                total = mines = 0
                for n, (change, ways) in enumerate(choices):
                    # No guard check is needed: only valid states have completions.
                    if state + change in completions:
                        layouts = completions[state + change] * ways
                        total += layouts
                        mines += layouts * n
                if total:
                    completions_before[state] = total
                    mines_in_box += ways_to_reach * mines
            completions = completions_before
            yield CellGroup(cells, mines_in_box // cells.bit_count())

    def layouts(self, mines: int) -> list[Bitboard]:
        """Every layout with that many mines: `ways[mines]` of them."""
        # Going backwards through states that the forward pass reached never hits a dead end.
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


def placements(cells: Bitboard, mines: int) -> list[Bitboard]:
    return [sum(bits) for bits in combinations([1 << cell for cell in members(cells)], mines)]


def _sweep_order(constraints: Sequence[Constraint]) -> Iterator[_Box]:
    """The boxes of a region, in an order that keeps few constraints active.

    The number of states can grow exponentially with the number of active constraints. So this
    greedily finishes the active constraint that has the fewest cells left.
    """
    constraints_of: dict[int, list[int]] = {}
    cells_of = [list(members(constraint.cells)) for constraint in constraints]
    for index, cells in enumerate(cells_of):
        for cell in cells:
            constraints_of.setdefault(cell, []).append(index)

    cells_left = {0: len(cells_of[0])}
    while cells_left:
        next_to_finish = min(cells_left, key=cells_left.__getitem__)
        boxes: dict[tuple[int, ...], Bitboard] = {}
        for cell in cells_of[next_to_finish]:
            if touched := tuple(constraints_of.pop(cell, ())):
                boxes[touched] = boxes.get(touched, 0) | 1 << cell
        for touched, box in boxes.items():
            size = box.bit_count()
            for index in touched:
                cells_left[index] = cells_left.get(index, len(cells_of[index])) - size
                if not cells_left[index]:
                    del cells_left[index]
            yield _Box(box, touched)


def _advance(
    states: dict[PackedState, int],
    choices: list[tuple[int, int]],
    guards: int,
    too_many: int,
    enough: int,
) -> dict[PackedState, int]:
    """The states after one box, keeping those in which every constraint can still be met."""
    next_states: dict[PackedState, int] = {}
    for state, ways_to_reach in states.items():
        for change, ways in choices:
            after = state + change
            if (after + too_many) & guards:
                # The later choices have even more mines.
                break
            if (after + enough) & guards == guards:
                next_states[after] = next_states.get(after, 0) + ways_to_reach * ways
    return next_states


def _box_work(states: dict[PackedState, int], choices: list[tuple[int, int]], count: int) -> int:
    """The work units for one box, when the layout counts are about as large as `count`.

    That is a fixed 8, plus 4 for each state and each of its choices. A 1,000-bit count doubles
    the second part.
    """
    return 8 + len(states) * 4 * (1 + len(choices)) * (1000 + count.bit_length()) // 1000
