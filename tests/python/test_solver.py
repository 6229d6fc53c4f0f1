import pickle

import numpy as np
import pytest
from minesweeper import ApiError, analyse, best_moves

from service.solver.budget import OverBudget
from tests.support.positions import scattered_game
from tests.support.sizes import sized

pytestmark = pytest.mark.sqlite_only


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "mines"),
    [
        (["*#*?*", "11211"], 2),
        (["X1*", "11*"], 1),
        ("3x2x1\n01H\n01F", None),
        ([[0, 1, -1], [0, 1, -1]], 1),
        (["*8"], 1),
        (["**", "*"], 1),
        (["*Z"], -1),
        ([], 1),
        (None, "1"),
        (["**"], True),
    ],
)
def test_analyse_answers_as_the_route_does(api, board, mines):
    reply = api.post("/v1/analysis", json={"board": board, "mines": mines})
    expected = reply.json()
    if reply.is_success:
        assert analyse(board, mines).model_dump() == expected
        return
    for function in (analyse, best_moves):
        with pytest.raises(ApiError) as raised:
            function(board, mines)
        for name in ("status", "code", "detail"):
            assert getattr(raised.value, name) == expected[name]
        assert [each.model_dump() for each in raised.value.errors] == expected.get("errors", [])


@pytest.mark.parametrize(
    ("board", "mines", "cells"),
    [
        (["*#*", "***"], 1, [(0, 0)]),
        (("#****", "11211"), 2, [(0, 0), (0, 2), (0, 4)]),
        (np.array([[1, -1, -1]], np.int8), np.int64(1), [(0, 2)]),
        (["X1*"], 1, [(0, 2)]),
        (["1#1"], 1, []),
        (["1X*M"], 2, []),
        (["1X*!"], 1, []),
        (["**"], 2, []),
    ],
)
def test_best_moves_on_small_boards(board, mines, cells):
    assert pickle.loads(pickle.dumps(best_moves))(board, mines) == cells


@pytest.mark.slow
def test_best_moves_are_all_the_safe_cells_or_the_hints_guess(api, client):
    guesses = 0
    for seed in range(sized(3, full=12)):
        game = client.new_game(rows=9, cols=9, mines=16, seed=seed)
        while cells := best_moves(game.board, game.mines):
            position = {"board": game.board, "mines": game.mines}
            safe = api.post("/v1/analysis", json=position).json()["safe"]
            expected = safe or [api.post("/v1/hint", json=position).json()]
            assert cells == [(cell["row"], cell["col"]) for cell in expected]
            guesses += not safe and game.version > 0
            moves = [{"action": "reveal", "row": row, "col": col} for row, col in cells]
            api.post(f"/v1/games/{game.id}/moves", json={"moves": moves})
            game = client.get_game(game.id)
        assert game.status in ("won", "lost")
    assert guesses


@pytest.mark.parametrize(
    ("board", "mines", "cells"),
    [
        (["1**", "*1*", "**0"], 1, [(1, 2), (2, 1)]),
        (["1**2*", "*****"], 3, [(0, 1)]),
    ],
)
def test_best_moves_falls_back_on_simpler_reasoning(monkeypatch, board, mines, cells):
    def over_budget(*_):
        raise OverBudget

    monkeypatch.setattr("service.solver.odds.LayoutCounter.odds", over_budget)
    assert best_moves(board, mines) == cells


@pytest.mark.full_only
def test_a_position_that_is_too_complex_has_no_odds_but_has_a_move(api):
    board = api.read(scattered_game(api, 2).path)["board"]
    with pytest.raises(ApiError, match="422 too_complex"):
        analyse(board, 2500)
    cells = best_moves(board, 2500)
    assert {board[row][col] for row, col in cells} == {"*"}
