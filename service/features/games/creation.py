"""A new game."""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from service.engine.grid import Point, grid_of
from service.engine.layout import Layout
from service.engine.options import FirstClick, Rules, Size
from service.engine.state import Game, Owner, new_game
from service.engine.view import VisibleGame
from service.features.context import Context
from service.features.games import repository as games
from service.features.players.auth import hold_player, new_id, require_player
from service.generator.no_guess import lay_no_guess
from service.runtime import metrics
from service.runtime.clock import now_ms


class Order(NamedTuple):
    """The game that a client asked for. Its parts are known to fit together."""

    size: Size
    first_click: FirstClick
    protect_flags: bool
    seed: int | None = None
    layout: Sequence[str] | None = None
    no_guess: bool = False
    start: Point | None = None


async def create_game(
    context: Context, client: str, token: str | None, order: Order
) -> VisibleGame:
    grid = grid_of(order.size.rows, order.size.cols)
    rules = Rules(grid, order.size.mines, order.first_click, order.protect_flags)
    layout = None if order.layout is None else Layout.of(order.layout)
    if order.no_guess:
        if token is not None:
            await require_player(context, token)
        # From the middle, the first opening has room on every side.
        start = grid.cell(*(order.start or (grid.rows // 2, grid.cols // 2)))
        rules = rules._replace(start=start)
        key = secrets.token_bytes(32)
        layout = await context.solver.run(client, lay_no_guess, grid, rules.mines, start, key)
    game_id = new_id()

    def add(connection: Connection) -> Game:
        player = None if token is None else hold_player(connection, token, shared=True)
        owner = None if player is None else Owner(player.id, player.bot)
        game = new_game(game_id, rules, now_ms(), owner=owner, seed=order.seed, layout=layout)
        games.add(connection, game)
        return game

    game = await context.store.writer.run(add)
    metrics.games_created.inc()
    return context.show(game)
