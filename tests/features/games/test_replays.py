"""These tests cover playing a board again, and the `start` option of any game."""

import random

import pytest

from tests.support.api import bearer, invalid, ok, refused, replay
from tests.support.sizes import sized

CELL_ACTIONS = ("reveal", "chord", "flag", "question", "unflag")
COPIED = ("action", "row", "col", "elapsed_ms", "changed")


def again(api, source, **fields):
    return api.post("/v1/games", json={"from_game": source.id, **fields})


def play_at_random(club, seed):
    """Plays a random game to its end.

    It may have marks before the first reveal, flags that stop a flood fill, pauses and hints.
    """
    chance = random.Random(seed)
    game = club.api.game(layout="0000001/0000000/0010000/0000010", protect_flags=seed % 2 == 0)
    safe = [(r, c) for r in range(4) for c in range(7) if (r, c) not in [(0, 6), (2, 2), (3, 5)]]
    for _ in range(16):
        club.now += chance.randrange(500)
        action = chance.choice([*CELL_ACTIONS, "flag", "pause", "hint"])
        game.send(action, *(chance.choice(safe) if action in CELL_ACTIONS else ()))
        if action == "pause":
            club.now += 5_000
            game.send("resume")
    game.send("reveal", 2, 2)
    return game


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(sized(2, full=6)))
def test_each_version_gives_the_board_that_the_log_shows_there(club, seed):
    source = play_at_random(club, seed)
    log = source.log()
    assert len(log) > 4
    for version in range(len(log)):
        game = club.api.game(from_game=source.id, at_version=version, protect_flags=seed % 3 == 0)
        kept = [entry for entry in log[:version] if entry["action"] in CELL_ACTIONS]
        assert game.read() == game.created
        assert game.created["board"] == replay(kept, 4, 7)
        assert [(entry["version"], *map(entry.get, COPIED)) for entry in game.log()] == [
            (number, *map(entry.get, COPIED)) for number, entry in enumerate(kept, 1)
        ]
        started = any(entry["action"] == "reveal" for entry in kept)
        assert game.created["status"] == ("playing" if started else "ready")
        club.now += 7
        assert game.read()["elapsed_ms"] == (kept[-1]["elapsed_ms"] + 7 if started else 0)
        if started:
            no_flags = all(entry["action"] != "flag" for entry in kept)
            assert game.do("resign")["result"]["no_flags"] == no_flags


def test_a_fatal_click_is_taken_back_and_the_game_won_for_no_rank(club):
    token = club.join("again")
    lost = club.start(token, protect_flags=True)
    club.now += 400
    lost.do("flag", 0, 4)
    version = lost.do("reveal", 1, 4)["version"]
    stats = club.stats(token)
    club.now += 60_000

    game = club.api.game(token=token, from_game=lost.id, at_version=version - 1)
    assert [game.created[name] for name in ("start", "first_click", "protect_flags", "preset")] == [
        {"row": 0, "col": 0}, "safe", True, "beginner",
    ]  # fmt: skip
    assert club.stats(token) == stats
    ok(lost.delete(), 204)
    club.now += 100
    won = game.do("reveal", 0, 8)
    assert (won["status"], won["elapsed_ms"], won["unranked_reason"]) == ("won", 500, "replayed")
    assert (won["result"]["clicks"], won["result"]["idle_clicks"]) == (3, 0)
    assert (club.stats(token), club.top()) == (stats, [])
    assert club.api.game(from_game=game.id).created["unranked_reason"] == "anonymous"


@pytest.mark.slow
def test_a_replayed_no_guess_game_is_still_won_without_a_guess(api):
    source = api.game(preset="intermediate", no_guess=True, start={"row": 0, "col": 15})
    source.do("flag", 5, 5)
    source.do("reveal", 0, 15)
    source.do("resign")
    game = api.game(from_game=source.id)
    refused(game.send("reveal", 8, 8), 409, "start_required")
    won = game.win_by_logic()
    assert (won["status"], won["no_guess"], won["first_click"]) == ("won", True, "opening")


def test_an_unprotected_board_is_replayed_from_anywhere(api):
    source = api.game("0100")
    source.do("reveal", 0, 1)
    game = api.game(from_game=source.id)
    assert (game.created["start"], game.do("reveal", 0, 3)["board"]) == (None, ["**10"])


def test_the_source_must_show_its_mines(start_api, database_url):
    api = start_api(database_url, show_mines=False)
    playing, lost, won = (api.game("0010") for _ in range(3))
    for game in (playing, lost, won):
        game.do("reveal", 0, 0)
    lost.do("reveal", 0, 2)
    won.do("reveal", 0, 3)
    assert refused(again(api, playing), 409, "game_not_over")["game"]["id"] == playing.id
    refused(again(api, lost, at_version=99), 409, "mines_hidden")
    assert invalid(again(api, won, at_version=2)) == [("/at_version", "out_of_range")]
    assert invalid(again(api, won, at_version=10**30)) == [("/at_version", "out_of_range")]
    assert ok(again(api, won, at_version=1), 201)["board"] == ["01**"]
    for unknown in ("A" * 22, "", "\0"):
        refused(api.post("/v1/games", json={"from_game": unknown}), 404, "game_not_found")
    response = api.post("/v1/games", json={"from_game": won.id}, headers=bearer("wrong"))
    refused(response, 401, "unauthorized")


def test_a_seed_and_a_start_give_everyone_the_same_board(api):
    games = [api.game(seed=5, start={"row": 8, "col": 0}) for _ in range(2)]
    refused(games[0].send("reveal", 0, 0), 409, "start_required")
    assert games[0].read()["no_guess"] is False
    for game in games:
        game.do("reveal", 8, 0)
    assert games[0].do("resign")["board"] == games[1].do("resign")["board"]


def test_a_start_makes_a_layout_safe_and_leaves_a_random_game_ranked(club):
    game = club.api.game("0010", start={"row": 0, "col": 3})
    assert (game.created["first_click"], game.read()["no_guess"]) == ("safe", False)
    hint = game.do("hint")
    assert (hint["col"], hint["technique"]) == (3, "first_click")
    assert "guess" not in hint["explanation"]
    off_board = {"layout": ["01"], "start": {"row": -1, "col": 0}}
    refused(club.api.post("/v1/games", json=off_board), 422, "out_of_bounds")

    token = club.join("fixed")
    club.win(token, 900, start={"row": 0, "col": 0})
    club.start(token, start={"row": 0, "col": 0})
    [stats] = club.stats(token)
    assert (club.top(), stats["no_guess"], stats["unfinished"]) == ([("fixed", 900)], False, 1)


def test_a_long_log_counts_as_several_new_games(start_api, sqlite_url):
    api = start_api(sqlite_url, games_per_minute=3)
    source = api.game("0010")
    ok(source.batch(*[("flag", 0, 0), ("unflag", 0, 0)] * 150, ("reveal", 0, 2)))
    assert ok(again(api, source, at_version=300), 201)["version"] == 300
    refused(api.post("/v1/games"), 429, "rate_limited")
