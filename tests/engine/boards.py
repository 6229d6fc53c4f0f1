"""These helpers build games from text. In a layout, a `/` separates rows and a `1` is a mine."""

import secrets

from service.engine.layout import Layout
from service.engine.log import Action, Move
from service.engine.moves import MinePlacer, play
from service.engine.options import BoardSource, FirstClick, GameOptions
from service.engine.state import new_game
from service.engine.visibility import show

MINE_PLACER = MinePlacer(secrets.token_bytes)


def game_on(layout, protect_flags=False, owner=None, **casual):
    laid = Layout.of(layout.split("/"))
    options = GameOptions(
        laid.grid,
        laid.mines.bit_count(),
        FirstClick.UNPROTECTED,
        protect_flags,
        source=BoardSource.LAYOUT,
        **casual,
    )
    return new_game("game", options, 0, layout=laid, owner=owner)


def after(game, *moves, now=0):
    for action, row, col in moves:
        game, _ = play(game, Move(Action(action), row, col), now, MINE_PLACER)
    return game


def drawn(game, show_mines=True):
    return "/".join(show(game, 0, show_mines).view.board)


def layout_rows(layout):
    grid = layout.grid
    return [
        "".join(str(layout.mines >> grid.cell(row, col) & 1) for col in range(grid.cols))
        for row in range(grid.rows)
    ]


def winding(side=100):
    """Returns a layout with one corridor of zeros, a cell wide, that winds over the whole board."""
    rows = []
    for row in range(side):
        wall = "1" * (side - 3) + "000"
        rows.append("0" * side if row % 4 != 3 else wall if row % 8 == 3 else wall[::-1])
    return rows
