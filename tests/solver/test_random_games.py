"""These tests judge random small games with lives and chords, by the solver and by brute force."""

import collections
import random
from typing import NamedTuple

import pytest

from service.engine.grid import grid_of
from service.engine.log import Action, Move
from service.engine.moves import play
from service.engine.options import FirstClick, GameOptions
from service.engine.state import new_game
from service.engine.status import OVER
from service.engine.view import View
from service.engine.visibility import solver_view
from service.solver.analysis import analyse
from service.solver.forgiveness import layout_that_forgives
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
    """Plays a random game, and returns its options and each turn with the review's judgement."""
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
    return options, zip(turns, review(solver_view(game), options, log).moves, strict=True)


@pytest.fixture(scope="module")
def cases():
    return [
        Case(options, turn, move, *expected_verdict(options, turn))
        for options, judged in map(random_game, range(GAMES))
        for turn, move in judged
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


@pytest.mark.slow
def test_odds_agree_with_brute_force_around_opened_mines(cases):
    seen = 0
    for options, (board, _, layouts), *_ in cases:
        if brute_force.opened_mines(board):
            analysis = analyse(View.of(board, options.mines))
            assert analysis.board == board
            for row, col in brute_force.hidden_cells(board):
                mine_layouts = len(layouts) - safe_in(layouts, {(row, col)})
                assert analysis.probabilities[row][col] == mine_layouts / len(layouts)
            seen += 1
    assert seen > GAMES / 3


@pytest.mark.slow
def test_risks_verdicts_and_better_moves_agree_with_brute_force(cases):
    seen = collections.Counter()
    for options, turn, move, verdict, judged_on in cases:
        board, cells, layouts = turn
        risk = (len(layouts) - safe_in(layouts, cells)) / len(layouts)
        best = hint(View.of(judged_on, options.mines), options) if risk else None
        assert (move.mine_probability, move.verdict, move.best) == (risk, verdict, best), turn
        seen["opened mine", verdict] += bool(brute_force.opened_mines(board))
        seen["chord", verdict] += len(cells) > 1
        if judged_on != board:
            seen["dead cells", verdict] += 1
            seen["dead cells", "chord"] += len(cells) > 1
        if verdict == "forced_guess" and not best.mine_probability:
            seen["coin toss", "beside a safe cell that teaches"] += 1
        if verdict == "blunder" and not cells & frozenset.intersection(*layouts):
            seen["blunder", "no provable mine"] += 1
    assert len(seen) == 15
    assert all(seen.values()), seen


@pytest.mark.slow
def test_a_move_is_forgiven_exactly_when_brute_force_calls_it_forced_or_poor(cases):
    seen = collections.Counter()
    for options, turn, _, verdict, judged_on in cases:
        grid = options.grid
        targets = sum(1 << grid.cell(*cell) for cell in turn.cells)
        mines = layout_that_forgives(View.of(turn.board, options.mines), targets, b"key")
        assert (mines is not None) == (verdict in ("forced_guess", "poor_guess")), turn
        if mines is not None:
            hidden = brute_force.hidden_cells(turn.board)
            layout = {cell for cell in hidden if mines >> grid.cell(*cell) & 1}
            assert layout in turn.layouts
            assert not layout & turn.cells
            seen[judged_on != turn.board] += 1
    assert min(seen[True], seen[False]) > GAMES / 50


@pytest.mark.slow
def test_win_chances_agree_with_brute_force_and_need_the_last_life(cases):
    seen = collections.Counter()
    for options, turn, move, _, judged_on in cases:
        if not (move.best and move.best.reason.kind == "best_guess"):
            continue
        board, opened = turn.board, brute_force.opened_mines(turn.board)
        if options.lives - len(opened) > 1:
            assert move.best.win_chance is None
            seen["spare lives"] += 1
        elif "".join(board).count("*") <= MAX_SEARCHED_CELLS:
            wins = brute_force.wins_by_cell(board, options.mines)
            assert wins[move.best.point] == max(wins.values())
            assert move.best.win_chance == max(wins.values()) / len(turn.layouts)
            seen[move.best.reason.merit] += 1
            seen["opened mine"] += bool(opened)
            seen["dead cells"] += judged_on != board
    assert len(seen) == 6
    assert min(seen.values()) >= sized(1, full=3), seen
