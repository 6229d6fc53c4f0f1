import pytest

from service.engine.view import View
from service.solver.budget import REQUEST_WORK, Budget
from service.solver.guessing import GuessMethod, best_guess
from service.solver.known_board import KnownBoard
from service.solver.lookahead import best_rated_cell, safest_cell
from service.solver.odds import LayoutCounter
from service.solver.possible_fifty_fifties import losses_to_fifty_fifties
from tests.solver.brute_force import fitting_layouts, small_position, wins_by_cell
from tests.solver.games import EXPERT, SimulatedGame, hint_on, view_of


def odds_of(view):
    return LayoutCounter(Budget(REQUEST_WORK)).odds(KnownBoard.of(view))


@pytest.mark.slow
def test_small_endgames_are_played_perfectly():
    methods, beat_the_safest = set(), 0
    for seed in range(2000):
        board, mines = small_position(seed, max_hidden=8)
        view = View.of(board, mines)
        odds = odds_of(view)
        if odds.board.safe:
            continue
        guess, wins = best_guess(odds, Budget(REQUEST_WORK)), wins_by_cell(board, mines)
        max_wins = max(wins.values())
        assert wins[view.grid.point(guess.cell)] == max_wins
        if guess.method is GuessMethod.ENDGAME:
            assert guess.win_chance == max_wins / odds.total_layouts
        methods.add(guess.method)
        beat_the_safest += wins[view.grid.point(safest_cell(odds))] < max_wins
    assert methods == {GuessMethod.ENDGAME, GuessMethod.FIFTY_FIFTY}
    assert beat_the_safest > 20


def test_a_guess_with_no_budget_left_is_the_safest_cell():
    odds = SimulatedGame.seeded(EXPERT, 3).open_proven()
    guess = best_guess(odds, Budget(0))
    assert odds.mine_layouts(guess.cell) == min(mine_layouts for _, mine_layouts in odds.groups)


def test_the_lookahead_prefers_a_far_corner_to_an_equally_safe_cell_nearby():
    result = hint_on("/".join(["1" + "*" * 29] + ["*" * 30] * 15), 99)
    assert (result.point, result.mine_probability) == ((0, 29), 98 / 476)


def test_a_fifty_fifty_between_two_diagonals_is_recognised():
    view = view_of("111111/1*22*1/12**21/12**21/1*22*1/111111", 6)
    guess = best_guess(odds_of(view), Budget(REQUEST_WORK))
    assert (view.grid.point(guess.cell), guess.method) == ((2, 2), GuessMethod.FIFTY_FIFTY)


@pytest.mark.parametrize(
    ("board", "best"),
    [
        # Perfect play wins 22 of the 32 layouts from here, and 19 from the equally safe (0, 4).
        pytest.param("01***/12***/**4**/2****", (2, 4), id="settles a possible 50/50"),
        # 14 of 26, and 13 from the equally safe (3, 4).
        pytest.param("01***/13***/*****/123**", (2, 4), id="frees more safe cells"),
        # 37 of 65, and 33 from the safer (3, 3).
        pytest.param("01***/01***/122**/*****", (3, 1), id="leaves three good next guesses"),
    ],
)
def test_the_lookahead_finds_the_guess_of_perfect_play(board, best):
    view = view_of(board, 5)
    cell = best_rated_cell(odds_of(view), LayoutCounter(Budget(REQUEST_WORK)))
    assert view.grid.point(cell) == best


def test_a_possible_fifty_fifty_loses_half_of_the_layouts_in_which_it_forms():
    # The top left 2x2 square is a 50/50 if it has mines on a diagonal and (2, 2) is a mine.
    view = view_of("**1*/****/1***", 4)
    square = {(0, 0), (0, 1), (1, 0), (1, 1)}
    layouts = fitting_layouts(view.board, 4)
    formed = sum(
        (2, 2) in layout and layout & square in ({(0, 0), (1, 1)}, {(0, 1), (1, 0)})
        for layout in layouts
    )
    losses = losses_to_fifty_fifties(odds_of(view), LayoutCounter(Budget(REQUEST_WORK)))
    assert formed
    assert losses[view.grid.cell(0, 0)] == pytest.approx(formed / len(layouts) / 2)


def numbers_it_can_show(odds, cell):
    counter = LayoutCounter(Budget(REQUEST_WORK))
    return sum(bool(counter.odds(odds.board.with_clue(cell, number))) for number in range(9))


def test_the_lookahead_passes_over_a_safest_cell_that_can_show_only_one_number():
    odds = odds_of(view_of("01***/12***/**3**/112**", 5))
    cell = best_rated_cell(odds, LayoutCounter(Budget(REQUEST_WORK)))
    assert numbers_it_can_show(odds, safest_cell(odds)) == 1 < numbers_it_can_show(odds, cell)


@pytest.mark.slow
def test_the_lookahead_takes_a_small_extra_risk_but_never_an_uninformative_cell():
    riskier = 0
    for seed in range(25):
        game = SimulatedGame.seeded(EXPERT, seed)
        while odds := game.open_proven():
            cell, method, _ = best_guess(odds, Budget(REQUEST_WORK))
            if method is GuessMethod.HEURISTIC:
                assert numbers_it_can_show(odds, cell) > 1
                riskier += odds.mine_layouts(cell) > odds.mine_layouts(safest_cell(odds))
            game.reveal(1 << cell)
    assert riskier > 0
