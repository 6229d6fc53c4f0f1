"""These tests cover the reasons that reviews, puzzles and `POST /v1/verdict` give for a move."""

import json

import pytest

from tests.support.api import ok, refused

pytestmark = pytest.mark.sqlite_only

SHARED = [
    "row",
    "col",
    "verdict",
    "mine_probability",
    "technique",
    "win_chance",
    "explanation",
    "evidence",
    "best",
]
CHINESE = {"Accept-Language": "zh"}


def ask(api, board, mines, row, col, **options):
    body = {"board": board.split("/"), "mines": mines, "row": row, "col": col}
    return api.post("/v1/verdict", json=body, **options)


def cells(points):
    return [(each["row"], each["col"]) for each in points]


@pytest.mark.parametrize(
    ("position", "evidence", "explanation"),
    [
        (
            ("01**", 1, 0, 2),
            [(0, 1)],
            "The highlighted 1 touches only one hidden cell, so this cell is a mine.",
        ),
        (
            ("*****/11211", 2, 0, 3),
            [(1, 1), (1, 2)],
            "The 2 below and to the left of this cell can share only one mine with the 1 to the "
            "left of it. So the 2 needs a mine in each of its other hidden cells, including this "
            "cell.",
        ),
        (
            ("01*1*1*", 2, 0, 6),
            [(0, 1), (0, 3), (0, 5)],
            "The 1 to the left of this cell can share no mine with the highlighted 1 to the left "
            "of it, which needs no more mines. So the first 1 needs a mine in each of its other "
            "hidden cells, including this cell.",
        ),
        (
            ("01*1*1*1*1*", 3, 0, 10),
            [(0, 1), (0, 3), (0, 5), (0, 7), (0, 9)],
            "Suppose that this move opened no mine, and work through the highlighted 1, 1, 1, 1 "
            "and 1: however you place their mines, one of them gets too many or too few. So this "
            "cell is a mine.",
        ),
        (
            ("*1**", 2, 0, 3),
            [(0, 1)],
            "The whole board has exactly two mines. If this move opened no mine, no way of placing "
            "that many would fit the highlighted numbers. So this cell is a mine.",
        ),
        (
            ("01110/01*21/123**/**2**", 5, 3, 4),
            [(0, 1), (1, 3), (2, 1)],
            "Apart from the one mine that one number alone can prove, the board has exactly four "
            "mines. If this move opened no mine, no way of placing that many would fit the "
            "highlighted numbers. So this cell is a mine.",
        ),
        (
            ("*1*1*", 1, 0, 2),
            [(0, 1), (0, 3)],
            "The whole board has exactly one mine. If this move opened no mine, the highlighted "
            "numbers would need more than that. So this cell is a mine.",
        ),
        (
            ("**", 2, 0, 0),
            [],
            "The whole board has exactly two mines. If this move opened no mine, too few cells "
            "would be left to hold that many. So this cell is a mine.",
        ),
        (
            ("X2**", 2, 0, 2),
            [(0, 1)],
            "The highlighted 2 touches only two hidden cells, so this cell is a mine. Count each "
            "exploded mine as a hidden cell that is known to be a mine.",
        ),
    ],
)
def test_a_blunder_comes_with_the_proof_of_its_mine(api, position, evidence, explanation):
    move = ok(ask(api, *position))
    assert (move["verdict"], move["technique"], move["win_chance"]) == ("blunder", None, None)
    assert (cells(move["evidence"]), move["explanation"]) == (evidence, explanation)
    assert not any(map(str.isalpha, ascii_part(ok(ask(api, *position, headers=CHINESE)))))


def ascii_part(move):
    return move["explanation"].encode("ascii", "ignore").decode()


@pytest.mark.parametrize(
    ("position", "verdict", "explanation"),
    [
        (
            ("01*/01*", 1, 0, 2),
            "forced_guess",
            "This is a 50/50. No number that can be opened safely will ever settle it, so a guess "
            "is needed sooner or later. This move's chance of opening a mine is 50%. With perfect "
            "play afterwards, it wins 50% of the time, and no move does better.",
        ),
        (
            # Here a guess in the left column can reveal a number that settles the 50/50.
            ("0001*/1112*/**2**/*****", 5, 1, 4),
            "forced_guess",
            "This is a 50/50. No number that can be opened safely will ever settle it, so a guess "
            "is needed sooner or later. This move's chance of opening a mine is 50%. With perfect "
            "play afterwards, it wins 21% of the time, and the best guess wins 42%.",
        ),
        (
            ("*1***", 1, 0, 0),
            "needless_guess",
            "Another cell is provably safe, so there is no need to guess yet. This move's chance "
            "of opening a mine is 50%. With perfect play afterwards, it wins 50% of the time.",
        ),
        (
            ("*1*1****", 2, 0, 2),
            "poor_guess",
            "No cell is provably safe, so a guess is needed. This move's chance of opening a mine "
            "is 75%, but the best guess risks only 25%. With perfect play afterwards, it wins 25% "
            "of the time, and the best guess wins 75%.",
        ),
        (
            ("****10/**4121/**201*", 6, 1, 0),
            "forced_guess",
            "The only provably safe cells would show numbers that are already known",
        ),
    ],
)
def test_a_guess_comes_with_the_reason_for_its_verdict(api, position, verdict, explanation):
    move = ok(ask(api, *position))
    assert (move["verdict"], move["technique"], move["evidence"]) == (verdict, None, [])
    assert move["explanation"].startswith(explanation)
    assert not any(map(str.isalpha, ascii_part(ok(ask(api, *position, headers=CHINESE)))))


def test_a_safe_move_has_a_technique_and_needs_no_explanation(api):
    assert ok(ask(api, "#****/11211", 2, 0, 0)) == {
        "row": 0,
        "col": 0,
        "verdict": "safe",
        "mine_probability": 0,
        "technique": "pair",
        "win_chance": None,
        "explanation": None,
        "evidence": [],
        "best": None,
        "board": ["*****", "11211"],
    }


def test_a_verdict_needs_a_closed_cell_of_a_possible_position(api):
    refused(ask(api, "X1**", 1, 0, 1), 422, "invalid_request")
    refused(ask(api, "X1**", 1, 0, 0), 422, "invalid_request")
    refused(ask(api, "*1**", 1, 0, 4), 422, "out_of_bounds")
    refused(ask(api, "*1**", 1, -1, 0), 422, "out_of_bounds")
    refused(ask(api, "*1**", 3, 0, 0), 422, "impossible_position")
    refused(api.post("/v1/verdict", json={"board": ["*1"], "mines": 1}), 422, "invalid_request")


def test_a_review_a_verdict_and_a_puzzle_say_the_same_about_a_move(api):
    token = api.player()["token"]
    game = api.game("01010/00000/00000")
    game.do("reveal", 2, 2)
    game.do("reveal", 0, 1)
    fatal = api.read(f"{game.path}/review")["moves"][-1]
    alone = ok(ask(api, "*****/11211/00000", 2, 0, 1))
    assert {name: fatal[name] for name in SHARED} == {name: alone[name] for name in SHARED}
    assert fatal["can_practise"]

    puzzle = api.puzzle(token, from_game=game.id, version=fatal["version"])
    assert puzzle.created["answer_verdict"] is None
    assert ok(puzzle.send(0, 1))["answer_verdict"] == alone
    assert ok(puzzle.send(0, 0))["answer_verdict"] == puzzle.read()["answer_verdict"] == alone
    export = api.get("/v1/players/me/export", headers={"Authorization": f"Bearer {token}"})
    assert json.loads(export.text.splitlines()[-1])["answer_verdict"] == alone


@pytest.mark.parametrize(
    ("layout", "reveals", "flags", "number", "proof"),
    [
        (
            "010/000/000",
            [(0, 0), (1, 0), (1, 1)],
            [(1, 2)],
            (1, 1),
            "The highlighted 1 touches only one hidden cell, so the cell above the chorded "
            "number is a mine.",
        ),
        (
            "01010/00000/00000",
            [(2, 2)],
            [(0, 1), (0, 2)],
            (1, 2),
            "The chorded 2 can share only one mine with the 1 to the left of it. So the 2 needs a "
            "mine in each of its other hidden cells, including the cell above and to the right of "
            "the chorded number.",
        ),
        (
            "01010/00000/00000",
            [(2, 2)],
            [(0, 4)],
            (1, 4),
            "The highlighted 2 to the left of the chorded number can share only one mine with the "
            "1 to the left of it. So the 2 needs a mine in each of its other hidden cells, "
            "including the cell above and to the left of the chorded number.",
        ),
        (
            "001/000/000/011",
            [(0, 0)],
            [(2, 2)],
            (1, 1),
            "If this move opened no mine, the highlighted 1 would have too few cells left for its "
            "mines.",
        ),
    ],
)
def test_the_explanation_of_a_chord_names_cells_by_their_place(
    api, layout, reveals, flags, number, proof
):
    game = api.game(layout)
    for action, chosen in ("reveal", reveals), ("flag", flags), ("chord", [number]):
        for cell in chosen:
            game.do(action, *cell)
    assert api.read(f"{game.path}/review")["moves"][-1]["explanation"] == (
        f"A flag beside this number is wrong, so the chord opens a mine. {proof}"
    )


@pytest.mark.parametrize("options", [{"lives": 2}, {"forgiving": True}])
def test_a_guess_has_no_win_chance_if_a_mine_would_not_lose(api, options):
    game = api.game(rows=2, cols=3, mines=2, seed=1, **options)
    game.do("reveal", 0, 0)
    game.send("reveal", 1, 2)
    game.send("resign")
    guess = api.read(f"{game.path}/review")["moves"][1]
    assert ("guess" in guess["verdict"], guess["win_chance"]) == (True, None)
    assert "wins" not in guess["explanation"]
