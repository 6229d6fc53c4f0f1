"""Seeded games, played in process, and the views that they pass through."""

import random

from service.engine.grid import grid_of, members
from service.engine.mine_placement import lay_mines, seed_key
from service.engine.options import FirstClick, Rules
from service.engine.state import new_game
from service.engine.view import View
from service.engine.visibility import show
from service.solver.budget import REQUEST_WORK, Budget
from service.solver.hints import hint
from service.solver.lookahead import safest
from service.solver.odds import Counter
from service.solver.position import Position

BEGINNER = Rules(grid_of(9, 9), 10)
EXPERT = Rules(grid_of(16, 30), 99)


def view_of(board, mines):
    """Rows are separated by `/`."""
    return View.of(board.split("/"), mines)


def hint_on(board, mines):
    view = view_of(board, mines)
    return hint(view, Rules(view.grid, mines))


class Table:
    """A layout in play, with no log, clock or flag."""

    def __init__(self, rules, layout, opened=0):
        self.rules, self.layout, self.opened = rules, layout, opened
        self._game = new_game("game", rules, 0, layout=layout)

    @classmethod
    def seeded(cls, rules, seed):
        """After its first reveal, in the top left corner."""
        table = cls(rules, lay_mines(rules, 0, seed_key(seed)))
        table.reveal(1)
        return table

    @property
    def view(self):
        return show(self._game._replace(opened=self.opened), 0, show_mines=False).view

    @property
    def won(self):
        return self.opened == self.layout.safe

    @property
    def over(self):
        return self.won or bool(self.opened & self.layout.mines)

    def cells(self, *points):
        return sum(1 << self.rules.grid.cell(*point) for point in points)

    def reveal(self, cells):
        self.opened |= self.layout.spread(cells, self.rules.grid.cells ^ self.opened)

    def hints(self):
        """Follows the hints to the end, giving each before it is played."""
        while not self.over:
            given = hint(self.view, self.rules)
            yield given
            self.reveal(self.cells(given.point))

    def open_proven(self):
        """Opens safe cells while there are any. Gives the odds then, or None at the end."""
        while not self.over:
            budget = Budget(REQUEST_WORK)
            position = Position.of(self.view).settled(budget)
            if not position.safe:
                odds = Counter(budget).odds(position)
                position = odds.position
                if not position.safe:
                    return odds
            self.reveal(position.safe)
        return None


def scattered(rows, cols, mines, opened, seed):
    """A table with `opened` safe cells open at random, and no spread from its zeros."""
    rules = Rules(grid_of(rows, cols), mines, FirstClick.UNPROTECTED)
    layout = lay_mines(rules, 0, seed_key(seed))
    cells = random.Random(seed).sample(list(members(layout.safe)), opened)
    return Table(rules, layout, sum(1 << cell for cell in cells))


def expert_positions(games):
    """The views of seeded expert games at which reading single numbers gets no further."""
    for seed in range(games):
        table = Table.seeded(EXPERT, seed)
        while not table.over:
            view = table.view
            safe = Position.of(view).settled(Budget(REQUEST_WORK)).safe
            if not safe:
                yield view
                odds = Counter(Budget(REQUEST_WORK)).odds(Position.of(view))
                safe = odds.position.safe or 1 << safest(odds)
            table.reveal(safe)


def for_toollib(view):
    return [[int(symbol) if symbol.isdigit() else 10 for symbol in row] for row in view.board]
