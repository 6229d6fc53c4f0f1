"""Generates a puzzle by playing random boards until a position with the wanted theme comes up."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random

from service.engine.grid import each_cell, grid_of
from service.engine.mine_placement import place_mines
from service.engine.options import Difficulty, FirstClick, GameOptions
from service.engine.view import HIDDEN
from service.generator.playthrough import play_until_stuck
from service.solver.analysis import require_odds
from service.solver.budget import REQUEST_WORK, Budget, OverBudget
from service.solver.counts import count_neighbours
from service.solver.deductions import Deductions
from service.solver.guessing import is_endgame
from service.solver.hints import SolverHint, hint_by_counting, hint_by_deduction
from service.solver.known_board import KnownBoard
from service.solver.odds import LayoutCounter
from service.solver.puzzles import Exercise, Theme, pose, solve, theme_of

_GRID = grid_of(9, 9)
_CELLS = list(each_cell(_GRID.cells))
# A position needs at least this many open cells. There are only a few different positions with
# fewer, and they would come up again and again.
_MIN_OPEN_CELLS = 16
_USUAL_MINES = 10
# These themes come up sooner on a denser board.
_MINES = {Theme.MINE_COUNT: 14, Theme.ENUMERATION: 14, Theme.GUESS: 14}
_NEED_COUNTING = (Theme.MINE_COUNT, Theme.ENUMERATION, Theme.GUESS)


def find_exercise(theme: Theme, key: bytes) -> Exercise:
    """Returns a new puzzle with the given theme. `key` is the only source of randomness.

    The rarest themes take about a hundred boards to find.
    """
    random = Random(key)
    options = GameOptions(_GRID, _MINES.get(theme, _USUAL_MINES), FirstClick.OPENING)
    while True:
        for position in _positions(options, theme, random):
            with suppress(OverBudget):
                advice = _advice_if_promising(position, theme)
                if advice and theme_of(advice) is theme:
                    counter = LayoutCounter(Budget(REQUEST_WORK))
                    solution = solve(require_odds(position, counter), advice, counter)
                    exercise = pose(position, solution)
                    # A random click should not be likely to solve the puzzle, so at most half of
                    # the hidden cells may be right answers.
                    hidden = exercise.view.symbols.count(HIDDEN)
                    if 2 * solution.right_cells.bit_count() <= hidden:
                        return exercise


def _positions(options: GameOptions, theme: Theme, random: Random) -> Iterator[KnownBoard]:
    """Plays one random board, and yields the positions that might have the theme.

    The board is played with the techniques that are easier than the theme, and a position is
    yielded whenever they get stuck. Play then continues by opening a random safe cell. The easiest
    theme has no easier technique, so for that theme a position is yielded after every click.
    """
    start = random.choice(_CELLS)
    layout = place_mines(options, start, random.randbytes(32))
    solved = KnownBoard(_GRID, options.mines, count_neighbours(_GRID, layout.mines), layout.safe)
    known = Difficulty.MEDIUM if theme in _NEED_COUNTING else Difficulty.EASY
    opened, click = 0, 1 << start
    while True:
        opened |= layout.spread(click, _GRID.cells ^ opened)
        if theme is not Theme.SINGLE:
            stuck = play_until_stuck(
                _GRID, layout.mines, _GRID.cells ^ opened, Budget(REQUEST_WORK), known
            )
            opened = layout.safe & ~stuck
        # The example answer in the OpenAPI spec is the top left cell. That cell must stay hidden,
        # so that the example is a valid answer to every generated puzzle.
        if opened == layout.safe or opened & 1:
            return
        if opened.bit_count() >= _MIN_OPEN_CELLS:
            yield solved.with_only_open(opened)
        closed = layout.safe ^ opened
        click = 1 << random.choice(list(each_cell(closed & _GRID.around(opened) or closed)))


def _advice_if_promising(position: KnownBoard, theme: Theme) -> SolverHint | None:
    """Returns the position's hint, or None if cheap checks show that it cannot suit `theme`.

    Returning None early avoids the hint's most expensive searches.
    """
    deductions = Deductions(position)
    flags = deductions.board.mines
    advice = hint_by_deduction(deductions)
    if advice or theme not in _NEED_COUNTING:
        return advice
    if theme is Theme.MINE_COUNT and deductions.board.mines != flags:
        # The explanation counts the mines that are left. It would not match the puzzle's flags,
        # because the deductions have found a mine that is not flagged.
        return None
    odds = require_odds(position, LayoutCounter(Budget(REQUEST_WORK)))
    must_guess = not odds.board.safe
    if must_guess != (theme is Theme.GUESS) or (must_guess and not is_endgame(odds)):
        return None
    return hint_by_counting(deductions, LayoutCounter(Budget(REQUEST_WORK)))
