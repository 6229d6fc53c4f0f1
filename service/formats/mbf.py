"""A board's mines as MBF, the Minesweeper Board Format."""

import struct

from service.engine.grid import members
from service.engine.state import GameState


def write_mbf(game: GameState) -> bytes:
    grid = game.options.grid
    mines = [grid.point(cell) for cell in members(game.layout.mines)]
    header = struct.pack(">BBH", grid.cols, grid.rows, len(mines))
    return header + b"".join(bytes((col, row)) for row, col in mines)
