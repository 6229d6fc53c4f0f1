"""Moves, batches of moves, pause, resume and resign."""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

from service.engine import controls, moves
from service.engine.log import Action, Move
from service.engine.state import Game, Step
from service.engine.view import Change, VisibleGame
from service.engine.visibility import changes
from service.features.context import Context
from service.features.games.store import change_game
from service.features.games.updates import Applied

_CONTROLS = {
    Action.PAUSE: controls.pause,
    Action.RESUME: controls.resume,
    Action.RESIGN: controls.resign,
}


class Played(NamedTuple):
    game: VisibleGame
    changed: list[Change]


async def play(
    context: Context, game_id: str, token: str | None, move: Move, expected_version: int | None
) -> Played:
    def rule(game: Game, now: int) -> Step:
        return moves.play(game, move, now, secrets.token_bytes, expected_version)

    return _played(context, await change_game(context, game_id, token, rule, moves=1))


async def play_batch(
    context: Context,
    game_id: str,
    token: str | None,
    batch: Sequence[Move],
    expected_version: int | None,
) -> tuple[Played, int]:
    """Also tells how many of the moves it went through."""
    count = 0

    def rule(game: Game, now: int) -> Step:
        nonlocal count
        step, count = moves.play_batch(game, batch, now, secrets.token_bytes, expected_version)
        return step

    applied = await change_game(context, game_id, token, rule, moves=len(batch))
    return _played(context, applied), count


async def control(context: Context, game_id: str, token: str | None, action: Action) -> VisibleGame:
    # Resigning scores the whole board, which is as much work as a move can be.
    applied = await change_game(context, game_id, token, _CONTROLS[action], moves=1)
    return context.show(applied.after)


def _played(context: Context, applied: Applied) -> Played:
    shown = context.show(applied.after)
    show_mines = context.settings.show_mines
    return Played(shown, changes(applied.before, applied.after, shown.view, show_mines))
