import re
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.api import bearer, invalid, ok, refused


def test_no_body_makes_a_beginner_game(api):
    response = api.post("/v1/games")
    game = ok(response, 201)
    assert response.headers["location"] == f"/v1/games/{game['id']}"
    assert ok(api.get(response.headers["location"])) == game
    assert re.fullmatch(r"[\w-]{22}", game.pop("id"))
    created = datetime.fromisoformat(game.pop("created_at"))
    assert abs(datetime.now(UTC) - created) < timedelta(minutes=5)
    assert game == {
        "lives": 1,
        "lives_left": 1,
        "forgiving": False,
        "coop": False,
        "members": None,
        "status": "ready", "version": 0, "preset": "beginner", "rows": 9, "cols": 9, "mines": 10,
        "first_click": "safe", "protect_flags": False, "no_guess": False, "start": None,
        "board": ["*" * 9] * 9, "flags": 0, "mines_left": 10, "safe_left": 71, "elapsed_ms": 0,
        "started_at": None, "finished_at": None, "player_id": None, "ranked": False,
        "unranked_reason": "anonymous", "hints": 0, "result": None, "difficulty": None,
        "challenge_id": None,
        "tournament_id": None,
        "board_number": None,
        "fouls": [],
    }  # fmt: skip


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ({"preset": "Expert"}, ("expert", 16, 30, 99, "safe")),
        (
            {"preset": "intermediate", "first_click": "OPENING"},
            ("intermediate", 16, 16, 40, "opening"),
        ),
        ({"rows": 16, "cols": 30, "mines": 99}, ("expert", 16, 30, 99, "safe")),
        ({"rows": 30, "cols": 16, "mines": 99}, (None, 30, 16, 99, "safe")),
        ({"rows": 1, "cols": 2, "mines": 1, "preset": None}, (None, 1, 2, 1, "safe")),
        (
            {"rows": 5, "cols": 5, "mines": 16, "first_click": "opening"},
            (None, 5, 5, 16, "opening"),
        ),
        ({"layout": ["010", "001"], "no_guess": False}, (None, 2, 3, 2, "unprotected")),
        ({"seed": 2**53 - 1, "layout": None, "start": None}, ("beginner", 9, 9, 10, "safe")),
    ],
)
def test_sizes_and_options(api, body, expected):
    game = ok(api.post("/v1/games", json=body), 201)
    assert (
        tuple(game[key] for key in ("preset", "rows", "cols", "mines", "first_click")) == expected
    )


@pytest.mark.parametrize(
    ("body", "pointer", "code"),
    [
        ({"width": 30}, "/width", "unknown_field"),
        ({"preset": "hard"}, "/preset", "invalid"),
        ({"preset": 3}, "/preset", "wrong_type"),
        ({"preset": "expert", "mines": 10}, "/mines", "invalid"),
        ({"rows": 9, "cols": 9}, "/mines", "missing"),
        ({"rows": 0, "cols": 9, "mines": 1}, "/rows", "out_of_range"),
        ({"rows": 9, "cols": 101, "mines": 1}, "/cols", "out_of_range"),
        ({"rows": 9, "cols": 9, "mines": 0}, "/mines", "out_of_range"),
        ({"rows": 3, "cols": 3, "mines": 9}, "/mines", "out_of_range"),
        ({"rows": 5, "cols": 5, "mines": 21, "first_click": "opening"}, "/mines", "out_of_range"),
        ({"rows": 5, "cols": 5, "mines": 17, "no_guess": True}, "/mines", "out_of_range"),
        ({"seed": -1}, "/seed", "out_of_range"),
        ({"seed": 2**53}, "/seed", "out_of_range"),
        ({"seed": 0, "no_guess": True}, "/seed", "invalid"),
        ({"protect_flags": 1}, "/protect_flags", "wrong_type"),
        ({"layout": []}, "/layout", "out_of_range"),
        ({"layout": [""]}, "/layout", "invalid"),
        ({"layout": ["01", "0"]}, "/layout", "invalid"),
        ({"layout": ["0_1"]}, "/layout", "invalid"),
        ({"layout": ["01\0"]}, "/layout", "invalid"),
        ({"layout": ["00"]}, "/layout", "invalid"),
        ({"layout": ["11"]}, "/layout", "invalid"),
        ({"layout": ["0" * 100 + "1"]}, "/layout", "invalid"),
        ({"layout": ["01"] * 101}, "/layout", "out_of_range"),
        ({"layout": 1}, "/layout", "wrong_type"),
        ({"layout": [[0, 1], "01"]}, "/layout", "invalid"),
        ({"layout": ["01"], "seed": 0}, "/seed", "invalid"),
        ({"layout": ["01"], "first_click": "safe"}, "/first_click", "invalid"),
        ({"layout": ["01"], "no_guess": True}, "/no_guess", "invalid"),
        ({"no_guess": True, "first_click": "safe"}, "/first_click", "invalid"),
        ({"start": {"row": 0, "col": 0}, "first_click": "unprotected"}, "/start", "invalid"),
        ({"start": {"row": 0, "col": 1}, "layout": ["01"]}, "/start", "invalid"),
        ({"difficulty": "easy"}, "/difficulty", "invalid"),
        ({"difficulty": "expert", "no_guess": True}, "/difficulty", "invalid"),
        ({"at_version": 0}, "/at_version", "invalid"),
        ({"from_game": "x", "at_version": -1}, "/at_version", "out_of_range"),
        ({"from_game": "x", "preset": "expert"}, "/preset", "invalid"),
        ({"from_game": "x", "no_guess": False}, "/no_guess", "invalid"),
        ({"from_game": "x", "seed": 0}, "/seed", "invalid"),
        ({"from_game": "x", "start": {"row": 0, "col": 0}}, "/start", "invalid"),
        ({"no_guess": True, "start": {"row": 0}}, "/start/col", "missing"),
    ],
)
@pytest.mark.sqlite_only
def test_a_game_that_cannot_be_is_refused_with_the_field(api, body, pointer, code):
    assert invalid(api.post("/v1/games", json=body)) == [(pointer, code)]


@pytest.mark.sqlite_only
def test_fields_in_the_query_do_not_quietly_give_a_beginner_game(api):
    assert invalid(api.post("/v1/games?preset=expert")) == [("/query", "unknown_field")]


def test_a_seed_gives_its_documented_board(api):
    game = api.game(rows=5, cols=6, mines=8, first_click="opening", seed=0)
    game.do("reveal", 2, 2)
    layout = ["".join("01"[cell == "M"] for cell in row) for row in game.do("resign")["board"]]
    assert "/".join(layout) == "101010/000000/100010/100001/000001"


def test_a_deleted_game_is_gone_with_its_log(api):
    game = api.game("00100")
    game.do("flag", 0, 0)
    assert ok(game.delete(), 204) is None
    for response in (api.get(game.path), api.get(f"{game.path}/moves"), game.delete()):
        refused(response, 404, "game_not_found")


@pytest.mark.sqlite_only
def test_config_gives_presets_and_limits(api):
    assert api.read("/v1/config") == {
        "languages": ["en", "zh-Hans"],
        "presets": {
            "beginner": {"rows": 9, "cols": 9, "mines": 10},
            "intermediate": {"rows": 16, "cols": 16, "mines": 40},
            "expert": {"rows": 16, "cols": 30, "mines": 99},
        },
        "limits": {
            "max_side": 100,
            "max_body_bytes": 262_144,
            "max_replay_bytes": 2_097_152,
            "max_batch": 1_000,
            "max_bulk_games": 256,
            "max_bulk_moves": 4_000,
            "max_log_entries": 50_000,
        },
        "rate_limits": None,
        "show_mines": True,
        "sign_in": None,
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("difficulty", "hardest"), [("easy", "single"), ("medium", "pair"), ("hard", "enumeration")]
)
def test_a_difficulty_is_what_the_hints_need_and_counts_in_no_statistic(api, difficulty, hardest):
    token = api.player()["token"]
    ordinary = api.game(token=token, no_guess=True)
    ordinary.win_by_logic()
    stats = api.read("/v1/players/me/stats", token)
    game = api.game(token=token, no_guess=True, difficulty=f" {difficulty.title()}")
    assert (game.created["difficulty"], game.created["unranked_reason"]) == (difficulty, "graded")
    shown, needed = game.do("reveal", 4, 4), set()
    assert api.read("/v1/players/me/stats", token) == stats
    while shown["status"] == "playing":
        hint = game.do("hint")
        needed.add(hint["technique"])
        shown = game.do("reveal", hint["row"], hint["col"])
    assert max(needed, key=["single", "pair", "enumeration"].index) == hardest
    assert api.read("/v1/players/me/stats", token) == stats
    assert api.game(from_game=game.id).created["difficulty"] == difficulty
    trial = api.challenge(token, difficulty=difficulty)
    assert trial.created["difficulty"] == trial.enter(token).read()["difficulty"] == difficulty


@pytest.mark.slow
@pytest.mark.sqlite_only
def test_a_level_that_no_board_has_is_refused(api):
    size = {"rows": 5, "cols": 5, "mines": 1, "no_guess": True, "difficulty": "hard"}
    for path in ("/v1/games", "/v1/challenges"):
        response = api.post(path, json=size, headers=bearer(api.player()["token"]))
        refused(response, 422, "no_guess_unavailable")
