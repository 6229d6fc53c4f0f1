"""Hints, analyses and reviews. The solver is given visible views and nothing else."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from service.engine.controls import take_hint
from service.engine.state import Game, Step
from service.engine.status import OVER
from service.engine.view import View
from service.engine.visibility import show
from service.errors import Code, Refusal
from service.features.context import Context
from service.features.games import repository as games
from service.features.games.store import GameRefusal, change_game
from service.features.players.auth import load_game, load_own_game
from service.runtime.clock import now_ms
from service.solver.analysis import Analysis, analyse
from service.solver.hints import Hint, hint
from service.solver.review import Review, review

T = TypeVar("T")

_ATTEMPTS = 5


async def hint_for(
    context: Context, client: str, game_id: str, token: str | None
) -> tuple[Hint, int]:
    def solve(game: Game) -> Awaitable[Hint]:
        return context.solver.run(client, hint, _view(game), game.rules)

    return await _assist(context, game_id, token, solve, needs_start=False)


async def analysis_of(
    context: Context, client: str, game_id: str, token: str | None
) -> tuple[Analysis, int]:
    def solve(game: Game) -> Awaitable[Analysis]:
        return analyse_position(context, client, _view(game))

    return await _assist(context, game_id, token, solve, needs_start=True)


async def analyse_position(context: Context, client: str, view: View) -> Analysis:
    return await context.solver.run(client, analyse, view)


async def review_of(context: Context, client: str, game_id: str) -> Review:
    game = await load_game(context, game_id)
    if game.status not in OVER:
        early = Refusal(Code.GAME_NOT_OVER, "Only a finished game has a review. Play on or resign.")
        raise GameRefusal(early, context.show(game))
    entries = await context.store.reader.read(games.opening_moves, game_id)
    return await context.solver.run(client, review, _view(game), game.rules, entries)


async def _assist(
    context: Context,
    game_id: str,
    token: str | None,
    solve: Callable[[Game], Awaitable[T]],
    needs_start: bool,
) -> tuple[T, int]:
    """Solves a snapshot, then logs the help. Gives the answer and the version that it is for."""
    game = await load_own_game(context, game_id, token)
    try:
        game.require_playable()
        if needs_start:
            game.require_started()
        game.require_log_room()
    except Refusal as refusal:
        raise GameRefusal(refusal, context.show(game)) from None

    def log_unless_stale(current: Game, now: int) -> Step:
        current.require_playable()
        return take_hint(current, now) if current.opened == game.opened else (current, [])

    for _ in range(_ATTEMPTS):
        answer = await solve(game)
        current = (await change_game(context, game_id, token, log_unless_stale)).after
        if current.opened == game.opened:
            return answer, current.version
        game = current
    raise Refusal(Code.UNAVAILABLE, "The board kept changing while it was solved. Ask again.")


def _view(game: Game) -> View:
    return show(game, now_ms(), show_mines=False).view
