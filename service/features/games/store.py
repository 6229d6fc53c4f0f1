"""The one way in which a game changes: access, a rule, the writer."""

from collections.abc import Callable
from typing import TypeAlias

from service.engine.state import Game, Step
from service.engine.status import OVER
from service.engine.view import VisibleGame
from service.errors import Refusal
from service.features.context import Context
from service.features.games.updates import Applied
from service.features.players.auth import hash_of, require_owner, well_formed
from service.runtime import metrics

GameRule: TypeAlias = Callable[[Game, int], Step]


class GameRefusal(Refusal):
    """A refusal together with the game as it stood."""

    def __init__(self, refusal: Refusal, game: VisibleGame) -> None:
        super().__init__(refusal.code, refusal.detail)
        self.move_index = refusal.move_index
        self.game = game


async def change_game(
    context: Context, game_id: str, token: str | None, rule: GameRule, moves: int = 0
) -> Applied:
    def guarded(game: Game, caller_id: str | None, now: int) -> Step:
        require_owner(game, caller_id)
        return rule(game, now)

    token_hash = None if token is None else hash_of(token)
    applied = await context.store.writer.change(well_formed(game_id), token_hash, guarded, moves)
    if applied.refusal:
        raise GameRefusal(applied.refusal, context.show(applied.before))
    if applied.after.status in OVER:
        metrics.games_finished.labels(applied.after.status).inc()
    return applied
