import pickle

import pytest

from service.engine.grid import each_cell
from service.engine.state import new_game
from service.solver.analysis import analyse
from service.solver.hints import hint
from service.solver.review import JudgedMove, review
from tests.engine.boards import game_on
from tests.solver.games import EXPERT, SimulatedGame, entry_for, reviewed, scattered
from tests.support.sizes import sized


def verdicts(result):
    return [(move.mine_probability, move.verdict) for move in result.moves]


def test_a_protected_first_reveal_is_safe():
    result = reviewed(new_game("game", EXPERT, 0, seed=1), ("flag", 0, 0), ("reveal", 4, 5))
    assert result == ([JudgedMove(2, (4, 5), 0.0, "safe", technique="first_click")], None)
    assert pickle.loads(pickle.dumps(result)) == result


def test_an_unprotected_first_reveal_is_a_forced_guess():
    result = reviewed(game_on("1000"), ("reveal", 0, 0))
    assert (verdicts(result), result.loss) == ([(0.25, "forced_guess")], "unlucky")


def test_losing_a_fifty_fifty_is_unlucky():
    result = reviewed(game_on("001/000"), ("reveal", 0, 0), ("reveal", 0, 2))
    assert verdicts(result) == [(1 / 6, "forced_guess"), (0.5, "forced_guess")]
    assert result.loss == "unlucky"


def test_opening_a_provable_mine_is_a_blunder():
    result = reviewed(game_on("00100"), ("reveal", 0, 0), ("reveal", 0, 2))
    assert (verdicts(result)[-1], result.loss) == ((1.0, "blunder"), "avoidable")


def test_a_guess_is_needless_while_a_safe_cell_exists():
    result = reviewed(game_on("10000"), ("reveal", 0, 1), ("reveal", 0, 0))
    assert (verdicts(result)[-1], result.loss) == ((0.5, "needless_guess"), "avoidable")


def test_a_chord_on_a_provable_mine_is_a_blunder():
    moves = ("reveal", 0, 0), ("reveal", 1, 0), ("reveal", 1, 1), ("flag", 1, 2), ("chord", 1, 1)
    result = reviewed(game_on("010/000/000"), *moves)
    assert result.moves[-1][:4] == (5, (1, 1), 1.0, "blunder")


def test_the_flood_fill_after_a_chord_does_not_count_in_its_risk():
    result = reviewed(game_on("1000010"), ("reveal", 0, 1), ("flag", 0, 0), ("chord", 0, 1))
    assert result.moves[-1].mine_probability == 0.5


@pytest.mark.slow
def test_every_move_has_the_odds_and_the_hint_that_were_given_at_the_time():
    for seed in range(sized(1, full=3)):
        game = SimulatedGame(EXPERT, SimulatedGame.seeded(EXPERT, seed).layout)
        entries, expected = [entry_for(game, 0, 1)], [(0.0, "safe", None)]
        while not game.over:
            cell = next(each_cell(game.layout.safe ^ game.opened))
            row, col = EXPERT.grid.point(cell)
            analysis = analyse(game.view)
            risk = analysis.probabilities[row][col]
            guess = "needless_guess" if analysis.safe else "forced_guess"
            expected.append((risk, guess, hint(game.view, EXPERT)) if risk else (0, "safe", None))
            entries.append(entry_for(game, cell, len(entries) + 1))
        assert [
            (risk, verdict.replace("poor", "forced"), best)
            for _, _, risk, verdict, best, *_ in review(game.view, EXPERT, entries).moves
        ] == expected


@pytest.mark.slow
def test_the_losing_move_is_judged_after_the_budget_for_the_others_is_gone():
    plan = scattered(100, 100, 2000, opened=400, seed=1)
    game = SimulatedGame(plan.options, plan.layout)
    numbers = each_cell(plan.opened & ~plan.layout.zeros)
    entries = [entry_for(game, cell, version) for version, cell in enumerate(numbers, 1)]
    mine = next(each_cell(game.layout.mines))
    row, col = plan.options.grid.point(mine)
    risk = analyse(game.view).probabilities[row][col]
    best = hint(game.view, plan.options)
    entries.append(entry_for(game, mine, len(entries) + 1))
    result = review(game.view, plan.options, entries)
    assert verdicts(result)[0] == (0.2, "forced_guess")
    assert verdicts(result)[-2] == (None, "unknown")
    assert result.moves[-1].mine_probability == risk
    assert result.loss is not None
    assert result.moves[-1].best == best
    assert 0 < sum(move.best is not None for move in result.moves) < len(entries) / 2
