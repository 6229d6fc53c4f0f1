"""Following a game as it changes."""

import asyncio
from collections.abc import AsyncGenerator

from service.engine.state import Game
from service.engine.status import OVER
from service.engine.view import VisibleGame
from service.features.context import Context
from service.features.players.auth import load_game

HEARTBEAT_S = 15


async def follow(
    context: Context, game_id: str, seen_version: str | None
) -> AsyncGenerator[VisibleGame | None] | None:
    """The game now and after each change, with a None as a heartbeat.

    There is no stream for a caller who has seen the game's end.
    """
    game = await load_game(context, game_id)
    if game.status in OVER and seen_version == str(game.version):
        return None
    return _states(context, game)


async def _states(context: Context, game: Game) -> AsyncGenerator[VisibleGame | None]:
    clock = asyncio.get_running_loop().time
    next_beat = clock() + HEARTBEAT_S
    with context.store.feed.watch(game) as watch:
        yield context.show(game)
        while game.status not in OVER:
            if watch.game is not game:
                game = watch.game
                yield context.show(game)
                continue
            if watch.ended:
                return
            watch.woken.clear()
            try:
                async with asyncio.timeout_at(next_beat):
                    await watch.woken.wait()
            except TimeoutError:
                next_beat = clock() + HEARTBEAT_S
                yield None
