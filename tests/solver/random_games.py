"""These helpers play random small games with lives and chords, and judge them by brute force."""

import random
from functools import cache
from typing import NamedTuple

from service.engine.grid import grid_of
from service.engine.log import Action, Move
from service.engine.moves import play
from service.engine.options import FirstClick, GameOptions
from service.engine.state import new_game
from service.engine.status import OVER
from service.engine.view import View
from service.engine.visibility import solver_view
from service.solver.hints import hint
from service.solver.review import JudgedMove, review
from tests.engine.boards import MINE_PLACER
from tests.solver import brute_force
from tests.support.sizes import sized

GAMES = sized(400, full=1500)
SIZES = [(2, 4), (2, 5), (3, 3), (1, 8), (1, 10)]
# Brute force tries every order of moves, so it rates only positions with at most this many cells.
MAX_SEARCHED_CELLS = 7


class Turn(NamedTuple):
    board: list[str]
    # These are the cells that a reveal or a chord chose.
    cells: frozenset
    layouts: list[frozenset]


class PlayedGame(NamedTuple):
    options: GameOptions
    view: View
    log: list
    # This pairs each turn with the review's judgement.
    judged: list[tuple[Turn, JudgedMove]]


class Case(NamedTuple):
    options: GameOptions
    turn: Turn
    # This is the review's judgement of the move.
    move: JudgedMove
    # This is the verdict that brute force gives.
    verdict: str
    judged_on: list[str]


def random_move(rng, game, board):
    """Returns a random turn's moves and the cells that they choose.

    A chord first sets flags, which may be wrong.
    """
    grid = game.options.grid
    closed = set(brute_force.hidden_cells(board)) - brute_force.opened_mines(board)
    numbers = brute_force.numbers_of(board)
    if numbers and rng.random() < 0.4:
        row, col = rng.choice(numbers)
        near = brute_force.neighbours(board, row, col)
        needed = int(board[row][col]) - len(near & brute_force.opened_mines(board))
        flags = rng.sample(sorted(near & closed), needed)
        if cells := (near & closed).difference(flags):
            moves = [Move(Action.FLAG, *flag) for flag in flags]
            unflag = [Move(Action.UNFLAG, *flag) for flag in flags]
            return [*moves, Move(Action.CHORD, row, col), *unflag], frozenset(cells)
    # Most reveals are lucky, so that games reach their endgames.
    safe = {cell for cell in closed if game.layout.safe >> grid.cell(*cell) & 1}
    cell = rng.choice(sorted(safe if safe and rng.random() < 0.75 else closed))
    return [Move(Action.REVEAL, *cell)], frozenset([cell])


def random_game(seed):
    rng = random.Random(seed)
    grid, mines, lives = grid_of(*rng.choice(SIZES)), rng.randint(2, 5), rng.randint(1, 3)
    options = GameOptions(grid, mines, FirstClick.UNPROTECTED, lives=lives)
    game, turns, log = new_game("game", options, 0, seed=seed), [], []
    while game.status not in OVER:
        board = solver_view(game).board
        moves, cells = random_move(rng, game, board)
        turns.append(Turn(board, cells, brute_force.fitting_layouts(board, mines)))
        for move in moves:
            if game.status not in OVER:
                game, entries = play(game, move, 0, MINE_PLACER)
                log += [entry for entry in entries if entry.opened]
    view = solver_view(game)
    judged = zip(turns, review(view, options, log).moves, strict=True)
    return PlayedGame(options, view, log, list(judged))


@cache
def all_cases():
    return [
        Case(game.options, turn, move, *expected_verdict(game.options, turn))
        for game in map(random_game, range(GAMES))
        for turn, move in game.judged
    ]


def safe_in(layouts, cells):
    return sum(not layout & cells for layout in layouts)


def expected_verdict(options, turn):
    """Returns the verdict by brute force, and the board on which the move is judged."""
    board, cells, layouts = turn
    survived = safe_in(layouts, cells)
    if survived in (0, len(layouts)):
        return "safe" if survived else "blunder", board
    risky = cells & frozenset.union(*layouts)
    is_toss = all(brute_force.is_coin_toss(board, layouts, cell) for cell in risky)
    if not (once_open := brute_force.with_dead_cells_open(board, layouts)):
        return "forced_guess" if is_toss else "needless_guess", board
    best = {hint(View.of(once_open, options.mines), options).point}
    if is_toss or 4 * survived >= 3 * safe_in(layouts, best):
        return "forced_guess", once_open
    wins, best_wins = brute_force.wins_by_move(once_open, options.mines, [risky, best])
    return "forced_guess" if wins >= best_wins else "poor_guess", once_open
