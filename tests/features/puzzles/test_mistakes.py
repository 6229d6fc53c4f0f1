"""These tests cover puzzles that are made from the mistakes in a game."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.api import ok, refused

pytestmark = pytest.mark.sqlite_only

# Revealing the bottom row shows a 1-2-1 pattern under the top row.
WALL = "01010/00000/00000"


def ask(api, game, **fields):
    return api.post("/v1/puzzles", json={"from_game": game.id, **fields})


def played(api, layout, *cells, token=None):
    game = api.game(layout, token)
    for cell in cells:
        game.do("reveal", *cell)
    return game


def test_a_lost_game_gives_the_position_before_its_blunder(api):
    owner, learner = api.player()["token"], api.player()
    game = played(api, WALL, (2, 2), token=owner)
    game.do("flag", 0, 0)
    game.do("reveal", 0, 1)
    puzzle = api.puzzle(learner["token"], from_game=game.id)
    shown = [puzzle.created[name] for name in ("board", "mines", "theme", "player_id")]
    assert shown == [["*****", "11211", "00000"], 2, "1-2-1", learner["id"]]
    solved = ok(puzzle.send(0, 4))
    assert (solved["status"], [cell["col"] for cell in solved["right_cells"]]) == (
        "solved",
        [0, 2, 4],
    )
    assert solved["advice"] == api.read(f"{game.path}/review")["moves"][-1]["best"]
    training = api.read("/v1/players/me/training", learner["token"])
    assert not any(item["attempts"] for item in training["items"])


def test_a_version_chooses_among_the_mistakes_even_of_a_won_game(api):
    # After the first reveal, the two clicks in the unknown top row are needless guesses.
    game = played(api, f"00100/{WALL}", (3, 2), (0, 0), (0, 4), (1, 0), (1, 2), (1, 4))
    for cell in ((0, 1), (0, 3)):
        game.send("reveal", *cell)
    moves = api.read(f"{game.path}/review")["moves"]
    mistakes = [move["version"] for move in moves if move["verdict"] == "needless_guess"]
    assert (game.read()["status"], mistakes) == ("won", [2, 3])
    assert ok(ask(api, game), 201)["board"][0] == "1****"
    assert ok(ask(api, game, version=2), 201)["board"][0] == "*****"
    for version in (0, 1, 4, 10**30):
        refused(ask(api, game, version=version), 409, "no_mistake")


def test_bad_luck_is_no_puzzle(api):
    game = played(api, "001/000", (0, 0), (0, 2))
    assert refused(ask(api, game), 409, "no_mistake")["game"]["id"] == game.id


def test_a_poor_guess_is_a_puzzle_if_the_best_guess_has_a_win_chance(api):
    game = played(api, "00100001", (0, 1), (0, 3), (0, 2))
    fatal = api.read(f"{game.path}/review")["moves"][-1]
    assert (fatal["verdict"], fatal["can_practise"]) == ("poor_guess", True)
    puzzle = api.puzzle(from_game=game.id)
    assert (puzzle.created["theme"], puzzle.created["board"]) == ("guess", ["*1*1****"])
    assert ok(puzzle.send(fatal["best"]["row"], fatal["best"]["col"]))["status"] == "solved"


def test_a_mistake_with_no_exact_answer_is_no_puzzle(api):
    # The 3 in the corner proves its three mines, and then only a guess far from any number is left.
    far = "/".join(["0" * 12] * 5 + ["010101010101"] * 3)
    game = played(api, f"010000000000/110000000000/{far}", (0, 0), (1, 1))
    fatal = api.read(f"{game.path}/review")["moves"][-1]
    assert (fatal["verdict"], fatal["best"]["technique"]) == ("blunder", "guess")
    assert not fatal["can_practise"]
    refused(ask(api, game), 409, "no_mistake")


@pytest.mark.parametrize(
    ("layout", "cells", "board", "note"),
    [
        ("10001/00000/00010", [(0, 0), (0, 1), (0, 4)], "X1***/*****/*****", "exploded mine"),
        ("001/100/000", [(0, 0), (1, 1), (0, 2), (1, 0)], "1*X/*2*/***", "exploded mine"),
        # The 1 in the top row proves this mine, so a flag hides the fact that it was opened.
        ("0010/0001/0000", [(2, 0), (0, 2), (1, 3)], "01#*/012*/001*", "flag"),
    ],
)
def test_a_puzzle_that_was_stored_with_a_flag_for_an_opened_mine_is_still_right(
    start_api, sqlite_url, layout, cells, board, note
):
    """Earlier releases stored the same database row, but with `#` in place of `X`."""
    api = start_api(sqlite_url)
    game = api.game(layout, lives=2)
    ok(game.batch(*(("reveal", *cell) for cell in cells)))
    puzzle = api.puzzle(from_game=game.id)
    assert "X" in "".join(puzzle.created["board"])
    with closing(sqlite3.connect(sqlite_url.removeprefix("sqlite:///"))) as database, database:
        database.execute("UPDATE puzzles SET board = replace(board, 'X', '#')")

    stored = puzzle.read()
    assert stored["board"] == board.split("/")
    position = {name: stored[name] for name in ("board", "mines")}
    safe = ok(api.post("/v1/analysis", json=position))["safe"]
    answered = ok(puzzle.send(**safe[0]))
    assert (answered["status"], answered["right_cells"]) == ("solved", safe)
    assert f"Count each {note} as" in answered["advice"]["explanation"]


def test_a_game_must_be_over(api):
    refused(ask(api, played(api, WALL, (2, 2))), 409, "game_not_over")


def test_a_challenges_game_gives_its_puzzle_only_after_the_close(club):
    token = club.join("entrant")
    trial = club.api.challenge(token, preset="expert", duration_s=60)
    game = trial.enter(token)
    shown = game.do("reveal", **game.created["start"])
    refused(ask(club.api, game), 409, "challenge_open")
    while shown["status"] == "playing":
        position = {"board": shown["board"], "mines": shown["mines"]}
        odds = ok(club.api.post("/v1/analysis", json=position))
        shown = game.do("reveal", **(odds["mines"] or odds["safe"])[0])
    refused(ask(club.api, game), 409, "challenge_open")
    assert not club.api.read(f"{game.path}/review")["moves"][-1]["can_practise"]
    club.now += 60_000
    assert ok(ask(club.api, game), 201)["cols"] == 30
