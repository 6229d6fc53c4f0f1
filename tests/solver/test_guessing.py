from service.engine.view import View
from service.solver.budget import REQUEST_WORK, Budget
from service.solver.guessing import Ground, best_guess
from service.solver.lookahead import safest
from service.solver.odds import Counter
from service.solver.position import Position
from tests.solver.brute_force import small_position, wins_by_cell
from tests.solver.games import EXPERT, Table, hint_on, view_of


def odds_of(view):
    return Counter(Budget(REQUEST_WORK)).odds(Position.of(view))


def test_small_endgames_are_played_perfectly():
    grounds, beat_the_safest = set(), 0
    for seed in range(2000):
        board, mines = small_position(seed, most_hidden=8)
        view = View.of(board, mines)
        odds = odds_of(view)
        if odds.position.safe:
            continue
        guess, wins = best_guess(odds, Budget(REQUEST_WORK)), wins_by_cell(board, mines)
        most = max(wins.values())
        assert wins[view.grid.point(guess.cell)] == most
        if guess.ground is Ground.ENDGAME:
            assert guess.win_chance == most / odds.layouts
        grounds.add(guess.ground)
        beat_the_safest += wins[view.grid.point(safest(odds))] < most
    assert grounds == {Ground.ENDGAME, Ground.COIN_TOSS}
    assert beat_the_safest > 20


def test_a_guess_with_no_budget_left_is_the_safest_cell():
    odds = Table.seeded(EXPERT, 3).open_proven()
    guess = best_guess(odds, Budget(0))
    assert odds.mined(guess.cell) == min(mined for _, mined in odds.groups)


def test_the_look_ahead_prefers_a_far_corner_to_an_equally_safe_cell_nearby():
    given = hint_on("/".join(["1" + "*" * 29] + ["*" * 30] * 15), 99)
    assert (given.point, given.mine_probability) == ((0, 29), 98 / 476)


def test_a_toss_between_two_diagonals_is_recognised():
    view = view_of("111111/1*22*1/12**21/12**21/1*22*1/111111", 6)
    guess = best_guess(odds_of(view), Budget(REQUEST_WORK))
    assert (view.grid.point(guess.cell), guess.ground) == ((2, 2), Ground.COIN_TOSS)


def numbers_it_can_show(odds, cell):
    counter = Counter(Budget(REQUEST_WORK))
    return sum(bool(counter.odds(odds.position.showing(cell, number))) for number in range(9))


def test_the_look_ahead_takes_a_small_extra_risk_but_never_a_cell_that_tells_nothing():
    riskier = safest_told_nothing = 0
    for seed in range(25):
        table = Table.seeded(EXPERT, seed)
        while odds := table.open_proven():
            cell, ground, _ = best_guess(odds, Budget(REQUEST_WORK))
            if ground is Ground.HEURISTIC:
                assert numbers_it_can_show(odds, cell) > 1
                riskier += odds.mined(cell) > odds.mined(safest(odds))
                safest_told_nothing += numbers_it_can_show(odds, safest(odds)) == 1
            table.reveal(1 << cell)
    assert riskier > safest_told_nothing > 0
