"""Handles guesses in forgiving games, where a guess that cannot be avoided is always safe.

Before a guess is played, the solver decides whether to move the mines away from it. That decision
is called a ruling.
"""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

from service.engine.grid import Bitboard
from service.engine.layout import Layout
from service.engine.log import OPENING_ACTIONS, Action, Move
from service.engine.moves import MinePlacer, marks_after, targets_of
from service.engine.numbered_moves import Receipt
from service.engine.options import FirstClick
from service.engine.sent_moves import SentMoves
from service.engine.state import GameState, Transition
from service.engine.status import Status
from service.engine.visibility import solver_view
from service.runtime.process_pool import ProcessPool
from service.solver.forgiveness import layout_that_forgives, plainly_undecided

# This places mines at random, and forgives no guess.
MINE_PLACER = MinePlacer(secrets.token_bytes)


class Ruling(NamedTuple):
    """A ruling is the solver's decision about one move in one position."""

    # These cells were open when the solver decided. The ruling is valid only in that position.
    opened: Bitboard
    # These are the cells that the move would reveal directly.
    targets: Bitboard
    # This layout has no mine on the targets. It is None if the move is not forgiven.
    safe_layout: Layout | None


class _NoRuling(Exception):
    """Stops the engine at a guess that has no ruling, before it checks the guess for mines."""


def play_if_ruled(
    sent: SentMoves, ruling: Ruling | None, game: GameState, now: int
) -> tuple[Transition, Receipt | None]:
    """Plays the moves. If a guess has no ruling, it changes nothing and returns no receipt."""
    if not (game.options.forgiving and may_guess(game, sent.untaken(game))):
        return sent.play(game, now, MINE_PLACER)

    def safe_layout(opened: Bitboard, targets: Bitboard) -> Layout | None:
        if ruling is None or (ruling.opened, ruling.targets) != (opened, targets):
            raise _NoRuling
        return ruling.safe_layout

    try:
        return sent.play(game, now, MINE_PLACER._replace(safe_layout=safe_layout))
    except _NoRuling:
        return (game, []), None


async def rule_on(pool: ProcessPool, game: GameState, move: Move) -> Ruling:
    """Asks the solver for a ruling on a move.

    The solver does the same work whether or not the guess would hit a mine, so that the response
    time tells nothing about the mines.
    """
    grid, targets = game.options.grid, 0
    if may_guess(game, [move]):
        targets = targets_of(game, move.action, grid.cell(move.row, move.col))
    mines = await pool.run(layout_that_forgives, solver_view(game), targets, secrets.token_bytes())
    return Ruling(game.opened, targets, None if mines is None else Layout(grid, mines))


def may_guess(game: GameState, moves: Sequence[Move]) -> bool:
    """Returns whether any of the moves might be a guess.

    This is a quick, cautious check. A move might be a guess if it could reveal a cell that cannot
    be proved safe or mined by looking at one number at a time.
    """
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
            # Whether this move does anything depends on what the earlier moves open, which the
            # player cannot see yet. So we assume that it does.
            chosen |= 1 << cell if action is Action.REVEAL else grid.around(1 << cell) & ~game.flags
        elif targets := targets_of(game, action, cell):
            has_opened = True
            is_protected = game.options.first_click is not FirstClick.UNPROTECTED
            chosen = 0 if game.status is Status.READY and is_protected else targets
    chosen &= ~game.opened
    return bool(chosen and plainly_undecided(solver_view(game), chosen))
