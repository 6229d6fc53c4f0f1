"""Forgiving games: before moves that guess are played, the solver's pool finds new layouts.

The writer first tries a request as any other. If it may guess, the rule raises `NeedsPlan`. The
moves are then rehearsed on a copy of the game, and sent to the writer again with that `Plan`.

Whether a request goes that way depends only on what the player sees before it. Otherwise a 503
from a busy solver would tell something of a cell without playing it.
"""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from service.engine.grid import Bitboard
from service.engine.layout import Layout
from service.engine.log import OPENING_ACTIONS, Action, Move
from service.engine.moves import Dealer, marks_after, play, targets_of
from service.engine.options import FirstClick
from service.engine.state import GameState
from service.engine.status import OVER, Status
from service.engine.visibility import solver_view
from service.errors import Refusal
from service.runtime.process_pool import ProcessPool
from service.solver.forgiveness import layout_that_forgives, plainly_undecided


class NeedsPlan(Exception):
    """The moves may guess, so nothing was played."""

    def __init__(self, game: GameState, moves: Sequence[Move]) -> None:
        self.game = game
        self.moves = moves


class Plan(NamedTuple):
    rehearsed_on: GameState
    moves: Sequence[Move]
    dealer: Dealer

    def fits(self, game: GameState, moves: Sequence[Move]) -> bool:
        """The layout changes only together with the open cells, so it needs no check."""
        earlier = self.rehearsed_on
        return (game.opened, game.flags, moves) == (earlier.opened, earlier.flags, self.moves)


def may_guess(game: GameState, moves: Sequence[Move]) -> bool:
    """Whether the moves could choose a cell that single numbers do not decide now."""
    if game.status not in (Status.READY, Status.PLAYING):
        return False
    grid, chosen, is_first = game.options.grid, 0, True
    for action, row, col in moves:
        if not (0 <= row < grid.rows and 0 <= col < grid.cols):
            continue
        cell = grid.cell(row, col)
        if action not in OPENING_ACTIONS:
            flags, _ = marks_after(action, cell, game.flags, 0)
            game = game._replace(flags=flags & ~game.opened)
        elif is_first:
            targets = targets_of(game, action, cell)
            is_first = not targets
            is_protected = game.options.first_click is not FirstClick.UNPROTECTED
            chosen = 0 if game.status is Status.READY and is_protected else targets
        else:
            # What the earlier moves open decides whether this one does anything. Suppose it does.
            chosen |= 1 << cell if action is Action.REVEAL else grid.around(1 << cell) & ~game.flags
    chosen &= ~game.opened
    return bool(chosen and plainly_undecided(solver_view(game), chosen))


async def rehearse(pool: ProcessPool, game: GameState, moves: Sequence[Move]) -> Plan:
    key = secrets.token_bytes()
    new_layouts: dict[Bitboard, Layout] = {}
    plan = Plan(game, moves, Dealer(lambda: key, new_layouts))
    for index, move in enumerate(moves):
        # A turn for each move, so that a long batch lets other clients in. Only the first can be
        # refused: how far the rehearsal gets depends on the mines.
        async with pool.turn(is_patient=index > 0):
            safe_layout = await _safe_layout(pool, game, move)
            with suppress(Refusal):
                after, _ = play(game, move, game.updated_at, plan.dealer)
                if safe_layout and after.exploded != game.exploded:
                    new_layouts[game.opened] = safe_layout
                    after, _ = play(game, move, game.updated_at, plan.dealer)
                game = after
        if game.status in OVER:
            break
    return plan


async def _safe_layout(pool: ProcessPool, game: GameState, move: Move) -> Layout | None:
    """The solver is asked about every guess, lucky or not, so that both take as long."""
    if not may_guess(game, [move]):
        return None
    grid = game.options.grid
    targets = targets_of(game, move.action, grid.cell(move.row, move.col))
    mines = await pool.run(layout_that_forgives, solver_view(game), targets, secrets.token_bytes())
    return None if mines is None else Layout(grid, mines)
