"""These tests cover the game that a replay file becomes."""

import random
from itertools import product

import pytest

from service.engine.log import MAX_LOG_ENTRIES
from service.features.replays.transfer import ENTRIES_PER_PAGE
from tests.support.api import RemoteGame, bearer, ok, refused, replay
from tests.support.replay_files import LOST_GAME, evf_file, long_game, send_replay
from tests.support.server import wait_for
from tests.support.sizes import sized

pytestmark = pytest.mark.process

# The only zero of this layout is at the bottom left.
LAYOUT = "010/000/001"
SAME_FIELDS = ("status", "version", "board", "rows", "cols", "mines", "elapsed_ms", "flags")


def imported(api, file, token=None):
    response = send_replay(api, file, token)
    game = RemoteGame(api, ok(response, 201), token)
    assert response.headers["location"] == game.path
    assert game.read() == game.created
    return game


def moves_of(game):
    fields = ("action", "row", "col", "elapsed_ms")
    return [" ".join(str(entry[name]) for name in fields) for entry in game.log()]


def random_game(club, seed):
    """Plays reveals, chords and flags until the game is won or lost. Some of them are mistakes."""
    rng = random.Random(seed)
    rows, cols = rng.randint(1, 6), rng.randint(4, 7)
    cells = list(product(range(rows), range(cols)))
    mines = set(rng.sample(cells, len(cells) // 6 + 1))
    layout = "/".join("".join("01"[(r, c) in mines] for c in range(cols)) for r in range(rows))
    game = club.api.game(layout, protect_flags=True)
    carelessness, state = seed % 2 * 0.7, game.created
    while state["status"] in ("ready", "playing"):
        club.now += rng.choice([0, 1, 15, 255, 256, 65_536, 200_000])
        is_careless = rng.random() < carelessness
        board = state["board"]
        hidden = [(r, c) for r, c in cells if board[r][c] == "*"]
        choices = {
            "reveal": [cell for cell in hidden if is_careless or cell not in mines],
            "flag": [cell for cell in hidden if is_careless or cell in mines],
            "unflag": [(r, c) for r, c in cells if board[r][c] == "#"],
            "chord": [(r, c) for r, c in cells if board[r][c] in "12345678"],
        }
        [action] = rng.choices(list(choices), [2, 3, 1, 4])
        if choices[action]:
            state = game.do(action, *rng.choice(choices[action]))
    return game


@pytest.mark.sqlite_only
def test_an_exported_game_comes_back_with_the_same_board_moves_and_times(club):
    outcomes, actions = set(), set()
    for seed in range(sized(4, full=16)):
        game = random_game(club, seed)
        copy = imported(club.api, club.api.get(f"{game.path}/replay.evf").content)
        before, after = game.read(), copy.read()
        assert [after[name] for name in SAME_FIELDS] == [before[name] for name in SAME_FIELDS]
        assert copy.log() == game.log(), seed
        # The export leaves idle clicks out.
        idle = {"idle_clicks": 0, "ioe": before["result"]["efficiency"]}
        assert after["result"] == before["result"] | idle
        outcomes.add(after["status"])
        actions |= {entry["action"] for entry in copy.log()}
    assert (outcomes, actions) == ({"won", "lost"}, {"reveal", "chord", "flag", "unflag"})


# Each case has the file's steps and options, and then the game's status, log and idle clicks.
CASES = {
    "the clock starts at the first reveal": (
        [50, "pf 0 1", "right 0 0", 90, "right 0 0", "lc 2 0", 40, "lr 2 0", 7, "left 2 2"],
        {"elapsed_ms": 7},
        ("lost", ["flag 0 1 0", "flag 0 0 0", "unflag 0 0 0", "reveal 2 0 0", "reveal 2 2 7"], 0),
    ),
    "each way to chord is one click": (
        ["left 2 0", "both 1 0", "middle 1 0", "rc 0 1", "cc 1 0", 5, "lr 1 0", "rr 1 0"],
        {},
        ("resigned", ["reveal 2 0 0", "flag 0 1 0", "chord 1 0 5", "resign None None 5"], 2),
    ),
    "a click on a flag or an open cell is idle": (
        ["left 2 0", "right 0 1", "left 0 1", "left 1 1", "right 1 1"],
        {"elapsed_ms": 900},
        ("resigned", ["reveal 2 0 0", "flag 0 1 0", "resign None None 900"], 3),
    ),
    "clicks beside the board and after the end are left out": (
        ["left 3 3", "left 2 0", "left 0 9", "right 9 0", "both 3 3", "left 0 1", 9, "left 0 0"],
        {"elapsed_ms": 0},
        ("lost", ["reveal 2 0 0", "reveal 0 1 0"], 0),
    ),
    "the stated time wins over a rounding error": (
        ["left 2 0", 110, "left 0 1"],
        {"elapsed_ms": 100},
        ("lost", ["reveal 2 0 0", "reveal 0 1 100"], 0),
    ),
    "a wrong stated time is ignored": (
        ["left 2 0", 110, "left 0 1"],
        {"elapsed_ms": 1},
        ("lost", ["reveal 2 0 0", "reveal 0 1 110"], 0),
    ),
    "a game that only question marks can have won had them on": (
        ["left 2 0", "left 0 0", "left 0 2", *["right 1 2"] * 3, "left 1 2"],
        {"won": True},
        (
            "won",
            [f"reveal {cell} 0" for cell in ("2 0", "0 0", "0 2")]
            + [f"{action} 1 2 0" for action in ("flag", "question", "unflag", "reveal")],
            0,
        ),
    ),
}


@pytest.mark.sqlite_only
@pytest.mark.parametrize(("steps", "options", "expected"), CASES.values(), ids=CASES)
def test_mouse_events_become_moves(api, steps, options, expected):
    game = imported(api, evf_file(LAYOUT, *steps, **options))
    state = game.created
    assert (state["status"], moves_of(game), state["result"]["idle_clicks"]) == expected


def test_an_imported_game_is_reviewed_practised_replayed_and_downloaded(club):
    api = club.api
    game = imported(api, LOST_GAME)
    state = game.created
    assert (state["ranked"], state["unranked_reason"]) == (False, "imported")
    assert (state["first_click"], state["player_id"]) == ("safe", None)
    times = [state[name] for name in ("started_at", "finished_at", "created_at")]
    assert times == ["2027-01-15T07:59:59.750000Z", *["2027-01-15T08:00:00Z"] * 2]
    assert replay(game.log(), 3, 7) == state["board"]
    assert [move["verdict"] for move in api.read(f"{game.path}/review")["moves"]] == [
        "safe",
        "blunder",
    ]
    assert api.puzzle(from_game=game.id).solve()["status"] == "solved"
    again = api.game(from_game=game.id, at_version=1).created
    assert (again["status"], again["start"]) == ("playing", {"row": 2, "col": 0})
    assert api.get(f"{game.path}/board.mbf").content == bytes([7, 3, 0, 2, 3, 0, 6, 1])
    file = api.get(f"{game.path}/replay.evf").content
    assert b"private name" not in file
    assert imported(api, file).log() == game.log()
    refused(game.send("reveal", 0, 6), 409, "game_over")


@pytest.mark.sqlite_only
def test_a_first_click_on_a_mine_was_unprotected(api):
    game = imported(api, evf_file(LAYOUT, "right 0 0", "left 0 1"))
    assert (game.created["status"], game.created["first_click"]) == ("lost", "unprotected")
    assert api.game(from_game=game.id).created["start"] is None


def test_an_imported_win_is_only_in_its_owners_own_list_and_export(club):
    api, player = club.api, club.api.player(name="Importer", public=True)
    token = player["token"]
    listed = api.game(token=token)
    stats = club.stats(token)
    file = evf_file("/".join(club.board), "left 0 0", 250, "left 0 8", won=True)
    game = imported(api, file, token)
    assert (game.created["preset"], game.created["player_id"]) == ("beginner", player["id"])
    assert (club.stats(token), club.top()) == (stats, [])

    def ids(path, token=None):
        return [each["id"] for each in api.read(path, token)["items"]]

    assert ids("/v1/games") == ids(f"/v1/players/{player['id']}/games") == [listed.id]
    # A change of the profile lists the player's games again.
    api.change(player, public=False)
    wait_for(lambda: not ids("/v1/games"))
    api.change(player, public=True)
    assert wait_for(lambda: ids("/v1/games")) == [listed.id]
    assert ids("/v1/players/me/games", token) == [game.id, listed.id]
    export = api.get("/v1/players/me/export", headers=bearer(token)).text.splitlines()
    assert any(game.id in line for line in export)


@pytest.mark.sqlite_only
def test_a_server_that_hides_mines_hides_those_of_an_imported_loss(start_api, sqlite_url):
    game = imported(start_api(sqlite_url, show_mines=False), LOST_GAME)
    assert (game.created["result"], "M" in "".join(game.created["board"])) == (None, False)
    assert game.api.read(f"{game.path}/review")["moves"][-1]["verdict"] == "blunder"
    refused(game.api.get(f"{game.path}/board.mbf"), 409, "mines_hidden")


@pytest.mark.both_databases
def test_a_log_of_several_pages_is_saved_whole(api):
    moves, player = 2 * ENTRIES_PER_PAGE, api.player()
    game = imported(api, long_game(moves, side=4), player["token"])
    assert [entry["version"] for entry in game.log()] == list(range(1, moves + 2))
    assert game.created["player_id"] == player["id"]


@pytest.mark.sqlite_only
@pytest.mark.full_only
def test_the_longest_log_fits_the_sandbox_and_one_more_move_is_refused(api):
    assert imported(api, long_game(MAX_LOG_ENTRIES)).created["version"] == MAX_LOG_ENTRIES + 1
    idle = evf_file(LAYOUT, *["left 2 0"] * (2 * MAX_LOG_ENTRIES + 1))
    for file in (long_game(MAX_LOG_ENTRIES + 1), idle):
        assert "too long" in refused(send_replay(api, file), 422, "unreadable_replay")["detail"]
