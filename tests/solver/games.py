"""These helpers play seeded games without a server, and provide their views for the solver."""

import random

from service.engine.grid import each_cell, grid_of
from service.engine.log import Action, Entry, Move
from service.engine.mine_placement import place_mines, seed_key
from service.engine.moves import play
from service.engine.options import FirstClick, GameOptions
from service.engine.state import new_game
from service.engine.view import View
from service.engine.visibility import show
from service.solver.budget import REQUEST_WORK, Budget
from service.solver.hints import hint
from service.solver.known_board import KnownBoard
from service.solver.lookahead import safest_cell
from service.solver.odds import LayoutCounter
from service.solver.review import review
from tests.engine.boards import MINE_PLACER

BEGINNER = GameOptions(grid_of(9, 9), 10)
EXPERT = GameOptions(grid_of(16, 30), 99)
# LATTICE is a position with one region of 120 cells, which is as wide as it is long.
_EDGE, _GAP = "2*3*3*3*3*3*1", "*" * 13
LATTICE = View.of([_EDGE, *[_GAP, "3*4*4*4*4*4*1"] * 5, _GAP, _EDGE], 60)


def view_of(board, mines):
    """Returns the view of a board whose rows are separated by `/`."""
    return View.of(board.split("/"), mines)


def hint_on(board, mines):
    view = view_of(board, mines)
    return hint(view, GameOptions(view.grid, mines))


class SimulatedGame:
    """This is a minimal game on a known layout, with no log, clock or flags."""

    def __init__(self, options, layout, opened=0):
        self.options, self.layout, self.opened = options, layout, opened
        self._state = new_game("game", options, 0, layout=layout)

    @classmethod
    def seeded(cls, options, seed):
        """Returns the seed's game after its first reveal, which is in the top left corner."""
        game = cls(options, place_mines(options, 0, seed_key(seed)))
        game.reveal(1)
        return game

    @property
    def view(self):
        return show(self._state._replace(opened=self.opened), 0, show_mines=False).view

    @property
    def won(self):
        return self.opened == self.layout.safe

    @property
    def over(self):
        return self.won or bool(self.opened & self.layout.mines)

    def cells(self, *points):
        return sum(1 << self.options.grid.cell(*point) for point in points)

    def reveal(self, cells):
        self.opened |= self.layout.spread(cells, self.options.grid.cells ^ self.opened)

    def hints(self):
        """Follows the hints to the end, yielding each before it is played."""
        while not self.over:
            result = hint(self.view, self.options)
            yield result
            self.reveal(self.cells(result.point))

    def open_proven(self):
        """Opens all provably safe cells. Returns the odds then, or None if the game is over."""
        while not self.over:
            budget = Budget(REQUEST_WORK)
            board = KnownBoard.of(self.view).propagate(budget)
            if not board.safe:
                odds = LayoutCounter(budget).odds(board)
                board = odds.board
                if not board.safe:
                    return odds
            self.reveal(board.safe)
        return None


def scattered(rows, cols, mines, opened, seed):
    """Returns a game with `opened` random safe cells open, and no flood fill from its zeros."""
    options = GameOptions(grid_of(rows, cols), mines, FirstClick.UNPROTECTED)
    layout = place_mines(options, 0, seed_key(seed))
    cells = random.Random(seed).sample(list(each_cell(layout.safe)), opened)
    return SimulatedGame(options, layout, sum(1 << cell for cell in cells))


def expert_positions(games):
    """Yields the views of seeded expert games in which no single number proves a safe cell."""
    for seed in range(games):
        game = SimulatedGame.seeded(EXPERT, seed)
        while not game.over:
            view = game.view
            safe = KnownBoard.of(view).propagate(Budget(REQUEST_WORK)).safe
            if not safe:
                yield view
                odds = LayoutCounter(Budget(REQUEST_WORK)).odds(KnownBoard.of(view))
                safe = odds.board.safe or 1 << safest_cell(odds)
            game.reveal(safe)


def for_toollib(view):
    return [[int(symbol) if symbol.isdigit() else 10 for symbol in row] for row in view.board]


def reviewed(game, *moves):
    log = []
    for action, row, col in moves:
        game, entries = play(game, Move(Action(action), row, col), 0, MINE_PLACER)
        log += [entry for entry in entries if entry.opened]
    return review(show(game, 0, show_mines=False).view, game.options, log)


def entry_for(game, cell, version):
    before = game.opened
    game.reveal(1 << cell)
    return Entry(version, Action.REVEAL, cell, 0, game.opened ^ before)
