"""Forgiving games: before a guess is played, the solver's pool rules on it.

The writer first tries a request as any other. If it may guess, the dealer raises `NeedsRuling`
before any cell opens. Its moves are then committed one at a time, each guess with its `Ruling`.

So the solver works only on boards that the player can already see. If it worked ahead, its time
would tell whether the earlier moves survive, and the player could still get the request refused.
For the same reason, only what the player sees decides whether a request goes this way.
"""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

from service.engine.grid import Bitboard
from service.engine.layout import Layout
from service.engine.log import OPENING_ACTIONS, Action, Move
from service.engine.moves import Dealer, marks_after, targets_of
from service.engine.options import FirstClick
from service.engine.state import GameState
from service.engine.status import Status
from service.engine.visibility import solver_view
from service.runtime.process_pool import ProcessPool
from service.solver.forgiveness import layout_that_forgives, plainly_undecided


class NeedsRuling(Exception):
    """The moves may guess, so nothing was played."""


class Ruling(NamedTuple):
    """It holds for a move that chooses `targets` while `opened` are the open cells."""

    opened: Bitboard
    targets: Bitboard
    # None if the move is not forgiven.
    safe_layout: Layout | None


def dealer_with(ruling: Ruling | None) -> Dealer:
    def safe_layout(opened: Bitboard, targets: Bitboard) -> Layout | None:
        if ruling is None or (ruling.opened, ruling.targets) != (opened, targets):
            raise NeedsRuling
        return ruling.safe_layout

    return Dealer(secrets.token_bytes, safe_layout)


async def rule_on(pool: ProcessPool, game: GameState, move: Move) -> Ruling | None:
    """None if the move is no guess. Call it within a turn.

    A lucky guess is solved too, so that it takes as long.
    """
    if not may_guess(game, [move]):
        return None
    grid = game.options.grid
    targets = targets_of(game, move.action, grid.cell(move.row, move.col))
    mines = await pool.run(layout_that_forgives, solver_view(game), targets, secrets.token_bytes())
    return Ruling(game.opened, targets, None if mines is None else Layout(grid, mines))


def may_guess(game: GameState, moves: Sequence[Move]) -> bool:
    """Whether the moves could choose a cell that single numbers do not decide now."""
    if game.status not in (Status.READY, Status.PLAYING):
        return False
    grid, chosen, has_opened = game.options.grid, 0, False
    for action, row, col in moves:
        if not (0 <= row < grid.rows and 0 <= col < grid.cols):
            continue
        cell = grid.cell(row, col)
        if action not in OPENING_ACTIONS:
            flags, _ = marks_after(action, cell, game.flags, 0)
            game = game._replace(flags=flags & ~game.opened)
        elif has_opened:
            # What the earlier moves open decides whether this one does anything. Suppose it does.
            chosen |= 1 << cell if action is Action.REVEAL else grid.around(1 << cell) & ~game.flags
        elif targets := targets_of(game, action, cell):
            has_opened = True
            is_protected = game.options.first_click is not FirstClick.UNPROTECTED
            chosen = 0 if game.status is Status.READY and is_protected else targets
    chosen &= ~game.opened
    return bool(chosen and plainly_undecided(solver_view(game), chosen))
