"""These tests judge random small games with lives and chords, by the solver and by brute force."""

import collections

import pytest

from service.engine.view import View
from service.solver.analysis import analyse
from service.solver.forgiveness import layout_that_forgives
from service.solver.hints import hint
from tests.solver import brute_force
from tests.solver.random_games import GAMES, MAX_SEARCHED_CELLS, all_cases, safe_in
from tests.support.sizes import sized


@pytest.mark.slow
def test_odds_agree_with_brute_force_around_opened_mines():
    seen = 0
    for options, (board, _, layouts), *_ in all_cases():
        if brute_force.opened_mines(board):
            analysis = analyse(View.of(board, options.mines))
            assert analysis.board == board
            for row, col in brute_force.hidden_cells(board):
                mine_layouts = len(layouts) - safe_in(layouts, {(row, col)})
                assert analysis.probabilities[row][col] == mine_layouts / len(layouts)
            seen += 1
    assert seen > GAMES / 3


@pytest.mark.slow
def test_risks_verdicts_and_better_moves_agree_with_brute_force():
    seen = collections.Counter()
    for options, turn, move, verdict, judged_on in all_cases():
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
def test_a_move_is_forgiven_exactly_when_brute_force_calls_it_forced_or_poor():
    seen = collections.Counter()
    for options, turn, _, verdict, judged_on in all_cases():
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
def test_win_chances_agree_with_brute_force_and_need_the_last_life():
    seen = collections.Counter()
    for options, turn, move, _, judged_on in all_cases():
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
