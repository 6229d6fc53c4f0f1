import collections
import random

import pytest

from service.engine.grid import each_cell, grid_of
from service.engine.mine_placement import place_mines, seed_key
from service.engine.options import FirstClick, GameOptions
from service.solver.hints import hint
from service.solver.review import review
from tests.engine.boards import game_on
from tests.solver.brute_force import fitting_layouts, is_coin_toss, wins_by_cell
from tests.solver.games import BEGINNER, EXPERT, SimulatedGame, entry_for, reviewed
from tests.support.sizes import sized

CORNER = "01000/10000/00000/00001"


def test_a_gamble_beside_far_safer_cells_is_poor_and_its_loss_avoidable():
    result = reviewed(game_on(CORNER), ("reveal", 0, 0), ("reveal", 0, 1))
    fatal = result.moves[-1]
    assert (fatal.mine_probability, fatal.verdict, result.loss) == (
        2 / 3,
        "poor_guess",
        "avoidable",
    )
    assert fatal.best.mine_probability == 1 / 16


def test_losing_on_one_of_the_safest_cells_stays_bad_luck():
    result = reviewed(game_on(CORNER), ("reveal", 0, 0), ("reveal", 3, 4))
    assert (result.moves[-1].verdict, result.loss) == ("forced_guess", "unlucky")


def test_a_chord_is_poor_by_the_chance_that_all_its_cells_are_safe():
    # Each of the chord's two cells is safe two times in three, but both are safe only one time in
    # three.
    moves = ("reveal", 0, 0), ("flag", 1, 1), ("chord", 0, 0)
    fatal = reviewed(game_on("0100/0000/0011/0010"), *moves).moves[-1]
    assert 3 * (1 - fatal.best.mine_probability) < 4 * (2 / 3)
    assert (fatal.mine_probability, fatal.verdict) == (2 / 3, "poor_guess")


def test_past_the_budget_there_is_no_best_and_no_poor_guess(monkeypatch):
    monkeypatch.setattr("service.solver.review._ADVICE_WORK", 31_000)
    result = reviewed(game_on(CORNER), ("reveal", 0, 0), ("reveal", 0, 1))
    assert (result.moves[-1][3:5], result.loss) == (("forced_guess", None), "unlucky")


@pytest.mark.slow
def test_a_smaller_budget_drops_advice_and_never_changes_it(monkeypatch):
    game = SimulatedGame(EXPERT, SimulatedGame.seeded(EXPERT, 1).layout)
    entries = [entry_for(game, 0, 1)]
    while not game.over:
        entries.append(
            entry_for(game, next(each_cell(game.layout.safe ^ game.opened)), len(entries) + 1)
        )
    whole, kept = review(game.view, EXPERT, entries).moves, set()
    for work in range(40_000, 1_500_000, 120_000):
        monkeypatch.setattr("service.solver.review._ADVICE_WORK", work)
        moves = review(game.view, EXPERT, entries).moves
        assert all(move.best in (None, full.best) for move, full in zip(moves, whole, strict=True))
        kept.add(sum(move.best is not None for move in moves))
    assert len(kept) > 3


def expected_verdict(board, mines, cell, best):
    """Returns the verdict and its reason, for a guess in a position with no safe cell."""
    layouts = fitting_layouts(board, mines)
    safe_in = {each: sum(each not in layout for layout in layouts) for each in (cell, best.point)}
    if 4 * safe_in[cell] >= 3 * safe_in[best.point]:
        return "forced_guess", "nearly as safe"
    if is_coin_toss(board, layouts, cell):
        return "forced_guess", "a coin toss"
    wins = wins_by_cell(board, mines)
    assert best.win_chance in (None, max(wins.values()) / len(layouts))
    if wins[cell] >= wins[best.point]:
        return "forced_guess", "wins as often"
    return "poor_guess", "poor"


@pytest.mark.slow
def test_every_guess_on_small_boards_is_judged_as_by_brute_force():
    seen = collections.Counter()
    for seed in range(sized(200, full=700)):
        rng = random.Random(seed)
        grid = grid_of(*rng.choice([(2, 5), (3, 3), (1, 9), (3, 4), (2, 4)]))
        options = GameOptions(grid, rng.randint(2, 4), FirstClick.UNPROTECTED)
        game = SimulatedGame(options, place_mines(options, 0, seed_key(seed)))
        entries, boards = [], []
        while not game.over:
            boards.append(game.view.board)
            closed = grid.cells ^ game.opened
            cell = rng.choice(
                list(each_cell(closed if rng.random() < 0.2 else closed & game.layout.safe))
            )
            entries.append(entry_for(game, cell, len(entries) + 1))
        for move, board in zip(review(game.view, options, entries).moves, boards, strict=True):
            if move.verdict in ("forced_guess", "poor_guess") and move.best.mine_probability:
                verdict, why = expected_verdict(board, options.mines, move.point, move.best)
                assert move.verdict == verdict, (board, move)
                seen[why] += 1
            else:
                assert move.verdict != "poor_guess"
    assert len(seen) >= sized(3, full=4)
    assert seen["poor"] > sized(10, full=50)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "games"), [(BEGINNER, sized(25, full=100)), (EXPERT, sized(2, full=10))]
)
def test_following_the_hints_is_never_poor(options, games):
    guesses = 0
    for seed in range(games):
        game = SimulatedGame(options, SimulatedGame.seeded(options, seed).layout)
        entries = [entry_for(game, 0, 1)]
        while not game.over:
            cell = options.grid.cell(*hint(game.view, options).point)
            entries.append(entry_for(game, cell, len(entries) + 1))
        for move in review(game.view, options, entries).moves:
            assert move.verdict in ("safe", "forced_guess")
            assert move.verdict == "safe" or move.best.point == move.point
            guesses += move.verdict != "safe"
    assert guesses > sized(2, full=15)
