"""Finds the 50/50s that may form later, and how likely each is.

Two adjacent cells with one mine are a 50/50 if every cell that could tell them apart is a mine.
So is a 2x2 square with mines on one diagonal. Below, `M` marks those distinguishing cells:

    M . . M      M . . M
    M a b M      . a b .
    M . . M      . b a .
                 M . . M

A 50/50 loses half of its layouts, whenever it is played. A guess on one of its cells takes that
loss now and not later as well, so it is better than its own risk suggests.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from service.engine.grid import Bitboard, CellIndex, members
from service.solver.budget import OverBudget
from service.solver.known_board import KnownBoard
from service.solver.odds import LayoutCounter, Odds

# A 50/50 is ignored if it needs more undecided cells to be mines, or is estimated to be rarer.
_MAX_MINES = 3
_MIN_CHANCE = 0.005


class PossibleFiftyFifty(NamedTuple):
    # The mines are on one of these two, and the other is safe.
    first: Bitboard
    second: Bitboard
    # The distinguishing cells that are still undecided.
    missing_mines: Bitboard


def losses_to_fifty_fifties(odds: Odds, counter: LayoutCounter) -> dict[CellIndex, float]:
    """For each cell, the share of the layouts lost to 50/50s that a guess there would settle.

    If the budget runs out, only the 50/50s found so far count.
    """
    losses: dict[CellIndex, float] = {}
    with suppress(OverBudget):
        for fifty_fifty in _possible_fifty_fifties(odds.board):
            if loss := _chance_of_first(odds, fifty_fifty, counter):
                first, second, missing_mines = fifty_fifty
                # A safe distinguishing cell settles it too: the 50/50 then cannot form.
                for cell in members(first | second | missing_mines):
                    losses[cell] = losses.get(cell, 0.0) + loss
    return losses


def _chance_of_first(odds: Odds, fifty_fifty: PossibleFiftyFifty, counter: LayoutCounter) -> float:
    """The chance that the 50/50 forms with its mines on `first`: half the chance that it forms."""
    board, (first, second, missing_mines) = odds.board, fifty_fifty
    mines = first | missing_mines
    # Building the bitboards, and searching the groups for a few probabilities.
    counter.budget.spend(board.step_work * (5 + len(odds.groups) // 2))
    # This treats the cells as independent, which they nearly are if none touches a clue.
    estimate = math.prod(odds.probability(cell) for cell in members(mines))
    estimate *= math.prod(1 - odds.probability(cell) for cell in members(second))
    if 2 * estimate < _MIN_CHANCE:
        return 0.0
    if not board.grid.around(mines | second) & board.opened:
        return estimate
    formed = counter.odds(board.with_known(mines, second))
    return formed.total_layouts / odds.total_layouts if formed else 0.0


def _possible_fifty_fifties(board: KnownBoard) -> Iterator[PossibleFiftyFifty]:
    down = board.grid.stride
    # Offsets from the top left cell: a pair in a row, a pair in a column, and a square.
    yield from _matches(board, [0], [1], [r * down + c for r in (-1, 0, 1) for c in (-1, 2)])
    yield from _matches(board, [0], [down], [r * down + c for r in (-1, 2) for c in (-1, 0, 1)])
    corners = [r * down + c for r in (-1, 2) for c in (-1, 2)]
    yield from _matches(board, [0, down + 1], [1, down], corners)


def _matches(
    board: KnownBoard, first: list[int], second: list[int], distinguishing: list[int]
) -> Iterator[PossibleFiftyFifty]:
    """Tests one shape at every place on the board at once. A place is its top left cell."""
    undecided = places = board.undecided
    for offset in first + second:
        places &= undecided >> offset
    # `more_than[n]` holds the places that miss more than n mines.
    more_than = [0] * (_MAX_MINES - len(first) + 1)
    for offset in distinguishing:
        places &= ~_shift(board.opened | board.safe, -offset)
        missing = _shift(undecided, -offset)
        for n, already in enumerate(more_than):
            more_than[n], missing = already | missing, already & missing
    for place in members(places & ~more_than[-1]):
        yield PossibleFiftyFifty(
            *(
                sum(_shift(1 << place, offset) & undecided for offset in offsets)
                for offsets in (first, second, distinguishing)
            )
        )


def _shift(cells: Bitboard, offset: int) -> Bitboard:
    return cells << offset if offset >= 0 else cells >> -offset
