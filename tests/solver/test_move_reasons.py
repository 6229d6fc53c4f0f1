"""These tests check techniques, proofs of mines, win chances and puzzles by brute force."""

import collections

import pytest

from service.engine.grid import grid_of
from service.engine.options import GameOptions
from service.features.coach.move_explanations import explain_move
from service.solver import review, techniques
from service.solver.analysis import analyse
from service.solver.blunders import AllMines, MineByPair
from service.solver.budget import REQUEST_WORK, Budget
from service.solver.hints import hint
from service.solver.known_board import KnownBoard
from service.solver.reasons import Contradiction, MinesLeft
from service.solver.review import exercise_from_mistake, review_reveal
from tests.engine.boards import game_on
from tests.solver import brute_force
from tests.solver.games import EXPERT, SimulatedGame, entry_for, reviewed, view_of
from tests.solver.random_games import GAMES, MAX_SEARCHED_CELLS, all_cases, random_game
from tests.support.sizes import sized

POSITIONS = sized(250, full=1500)


def verdict_on(board, mines, row, col):
    view = view_of(board, mines)
    return review_reveal(view, view.grid.cell(row, col))


def check_proof(board, cells, proof):
    """Checks that the evidence alone rules out that all of `cells` are safe."""
    if isinstance(proof.reason, AllMines | MineByPair):
        assert proof.reason.mine in cells
        cells = {proof.reason.mine}
    elif not isinstance(proof.reason, Contradiction):
        # Only a mine that all the numbers together do not prove may need the mine count.
        assert brute_force.fits(board, brute_force.numbers_of(board), safe=cells)
        return
    assert not brute_force.fits(board, proof.evidence, safe=cells)
    if isinstance(proof.reason, Contradiction):
        for number in proof.evidence:
            assert brute_force.fits(board, set(proof.evidence) - {number}, safe=cells)


@pytest.mark.slow
def test_every_cell_of_small_positions_gets_what_brute_force_finds():
    seen = collections.Counter()
    for seed in range(POSITIONS):
        board, mines = brute_force.small_position(seed)
        layouts, hidden = brute_force.fitting_layouts(board, mines), brute_force.hidden_cells(board)
        is_small = len(hidden) <= MAX_SEARCHED_CELLS
        wins = brute_force.wins_by_cell(board, mines) if is_small else None
        for cell in hidden:
            move = verdict_on("/".join(board), mines, *cell)
            is_guess = 0 < sum(cell in layout for layout in layouts) < len(layouts)
            technique = brute_force.technique(board, layouts, {cell})
            assert move.technique == technique, (board, mines, cell)
            assert (explain_move(move) is None) == (technique is not None)
            if move.verdict == "blunder":
                check_proof(board, {cell}, move.proof)
                seen[type(move.proof.reason)] += 1
            if not is_guess:
                assert move.win_chance is None
            elif wins:
                assert move.win_chance == wins[cell] / len(layouts), (board, mines, cell)
                seen[move.verdict] += 1
            if move.verdict == "forced_guess" and len(layouts) <= 256 and is_small:
                assert move.is_coin_toss == brute_force.is_coin_toss(board, layouts, cell)
            seen[technique] += 1
    assert seen.keys() >= {"single", "pair", "mine_count", "forced_guess", "needless_guess"}
    assert seen.keys() >= {AllMines, MineByPair, Contradiction, MinesLeft}


@pytest.mark.slow
def test_where_single_numbers_are_stuck_techniques_and_proofs_agree_with_brute_force():
    seen, options = collections.Counter(), GameOptions(grid_of(5, 6), 7)
    for seed in range(POSITIONS):
        game = SimulatedGame.seeded(options, seed)
        while safe := KnownBoard.of(game.view).propagate(Budget(REQUEST_WORK)).safe:
            game.reveal(safe)
        board, odds = game.view.board, analyse(game.view)
        # Some layout has a mine on each of these cells, which is all that `technique` asks.
        risky = set(brute_force.hidden_cells(board)) - set(brute_force.safe_cells(board, 7))
        for cell in odds.safe + odds.mines:
            move = review_reveal(game.view, options.grid.cell(*cell))
            assert move.technique == brute_force.technique(board, [risky], {cell}), (board, cell)
            if move.proof:
                check_proof(board, {cell}, move.proof)
            seen[move.technique or type(move.proof.reason)] += 1
    assert len(seen) == 7, seen


@pytest.mark.slow
def test_the_moves_of_random_games_get_what_brute_force_finds():
    seen = collections.Counter()
    for options, (board, cells, layouts), move, verdict, _ in all_cases():
        assert move.technique == brute_force.technique(board, layouts, cells), board
        if verdict == "blunder":
            check_proof(board, cells, move.proof)
        seen[verdict, move.is_chord] += 1
        if "guess" not in verdict or options.lives - len(brute_force.opened_mines(board)) > 1:
            assert move.win_chance is None
        elif "".join(board).count("*") <= MAX_SEARCHED_CELLS:
            [wins] = brute_force.wins_by_move(board, options.mines, [cells])
            assert move.win_chance == wins / len(layouts), (board, cells)
            seen["win chance", verdict, move.is_chord] += 1
    assert len(seen) == 16, sorted(seen, key=str)


@pytest.mark.slow
def test_a_move_can_be_practised_exactly_if_it_makes_a_puzzle_with_the_right_answers():
    seen = collections.Counter()
    for options, turn, move, verdict, judged_on in all_cases():
        has_safe_cell = bool(brute_force.safe_cells_in(judged_on, turn.layouts))
        is_last_life = options.lives - len(brute_force.opened_mines(turn.board)) == 1
        is_mistake = verdict in ("poor_guess", "needless_guess", "blunder")
        assert move.can_practise == (is_mistake and (has_safe_cell or is_last_life)), turn
        seen[verdict, move.can_practise] += 1
    assert len(seen) == 7, seen

    for seed in range(GAMES // 4):
        game = random_game(seed)
        for turn, move in game.judged:
            exercise = exercise_from_mistake(game.view, game.options, game.log, move.version)
            assert (exercise is not None) == move.can_practise
            if exercise:
                board, mines = exercise.view.without_marks().board, game.options.mines
                if not (right := brute_force.safe_cells_in(board, turn.layouts)):
                    wins = brute_force.wins_by_cell(board, mines)
                    right = [cell for cell in wins if wins[cell] == max(wins.values())]
                assert exercise.view.grid.points(exercise.solution.right_cells) == right


@pytest.mark.slow
def test_a_verdict_on_a_position_agrees_with_the_review_of_the_same_reveal():
    compared = 0
    for options, (board, cells, _), move, _, _ in all_cases():
        if not move.is_chord and options.lives - len(brute_force.opened_mines(board)) == 1:
            [cell] = cells
            alone = verdict_on("/".join(board), options.mines, *cell)
            assert alone == move._replace(version=None, can_practise=False)
            compared += 1
    assert compared > GAMES


@pytest.mark.slow
def test_in_an_expert_game_a_verdict_agrees_with_the_review_and_a_technique_with_the_hint():
    seen = set()
    for seed in range(sized(2, full=12)):
        game = SimulatedGame(EXPERT, SimulatedGame.seeded(EXPERT, seed).layout)
        entries, expected = [entry_for(game, 0, 1)], []
        while not game.over:
            advice = hint(game.view, EXPERT)
            cell = EXPERT.grid.cell(*advice.point)
            alone = review_reveal(game.view, cell)
            assert (alone.technique or "guess") == advice.technique
            seen.add(advice.technique)
            expected.append(alone._replace(version=len(entries) + 1))
            entries.append(entry_for(game, cell, len(entries) + 1))
        assert review.review(game.view, EXPERT, entries).moves[1:] == expected
    assert seen >= {"single", "pair", "guess"}


def test_a_chain_of_single_numbers_is_still_single():
    # The 0 clears two cells, so the first 1 has its mine in the third. The next 1 touches it too.
    assert verdict_on("******/011111", 2, 0, 3).technique == "single"


def test_past_its_budget_a_technique_is_unknown_and_the_move_still_safe(monkeypatch):
    monkeypatch.setattr(techniques, "_WORK", 0)
    move = verdict_on("*****/11211", 2, 0, 2)
    assert (move.verdict, move.technique) == ("safe", None)


def test_past_the_budget_a_blunder_keeps_an_explanation_and_makes_no_puzzle(monkeypatch):
    monkeypatch.setattr(review, "_DETAIL_WORK", 0)
    move = verdict_on("*1**", 2, 0, 3)
    assert (move.verdict, move.proof) == ("blunder", None)
    assert str(explain_move(move)) == "Wherever the mines are, this move opens one of them."
    fatal = reviewed(game_on("001000"), ("reveal", 0, 0), ("reveal", 0, 3), ("reveal", 0, 2))
    assert (fatal.moves[-1].verdict, fatal.moves[-1].can_practise) == ("blunder", False)
    assert fatal.moves[-1].proof is not None
