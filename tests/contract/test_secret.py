"""Twins have other mines but the same open cells. Nothing may tell them apart."""

import json
import re

import pytest

from tests.support.api import bearer, ok, replay
from tests.support.server import Server

# They differ in their 3BV and their openings too.
TWINS = ["0010000/0010000/0010000/0010011", "0010100/0010000/0010001/0010000"]
CELL = {"row": 0, "col": 4}
SCRIPT = [
    ("POST", "/hint", None),
    ("POST", "/analysis", None),
    ("POST", "/flag", CELL),
    ("POST", "/reveal", {"row": 0, "col": 0}),
    ("POST", "/reveal", CELL),
    ("POST", "/chord", CELL),
    ("POST", "/chord", {"row": 0, "col": 1}),
    ("POST", "/question", {"row": 3, "col": 6}),
    ("POST", "/unflag", {"row": 3, "col": 5}),
    ("POST", "/moves", {"moves": [{"action": "flag", "row": 2, "col": 6}]}),
    (
        "POST",
        "/moves",
        {"moves": [{"action": "reveal", "row": 3, "col": 6}] * 2, "expected_version": 0},
    ),
    ("POST", "/moves", {"moves": [{"action": "reveal", "row": r, "col": 6} for r in (3, 9)]}),
    ("POST", "/hint", None),
    ("POST", "/analysis", None),
    ("GET", "/review", None),
    ("POST", "/pause", None),
    ("POST", "/reveal", {"row": 3, "col": 6}),
    ("POST", "/resume", None),
    ("GET", "", None),
    ("GET", "/board.txt", None),
    ("GET", "/moves", None),
]
ENDING = [("GET", tail, None) for tail in ("", "/board.txt", "/moves", "/review", "/events")]
VARYING = re.compile(
    r'("(?:id|player_id|game_id|request_id|\w+_at|elapsed_ms|ms|timestamp)": ?)[^,}]+'
)


def transcript(server, layout, script):
    """All that the script makes the server say or log, less ids and times."""
    api = server.api
    token = api.player()["token"]
    logged_before = len(server.log())
    game = api.game(layout, token, protect_flags=True)
    said = [json.dumps(game.created)]
    for method, tail, body in script:
        response = api.request(method, game.path + tail, json=body, headers=bearer(token))
        headers = dict(response.headers)
        del headers["date"], headers["x-request-id"]
        assert int(headers.pop("content-length", len(response.content))) == len(response.content)
        said += [f"{response.status_code} {headers}", response.text]
    with game.events() as events:
        said.append(json.dumps(next(events)))
    for path in ("/v1/players/me/games", "/v1/players/me/stats"):
        said.append(json.dumps(api.read(path, token)))
    ok(game.delete(), 204)
    said += map(json.dumps, server.log()[logged_before:])
    return [VARYING.sub(r"\1", text) for text in said]


def test_unfinished_twins_answer_and_log_alike(sqlite_url):
    with Server(sqlite_url) as server:
        first, second = (transcript(server, layout, SCRIPT) for layout in TWINS)
        assert first == second
        # The comparison does see mines, once they are shown.
        resigned = [*SCRIPT, ("POST", "/resign", None)]
        assert transcript(server, TWINS[0], resigned) != transcript(server, TWINS[1], resigned)


def test_finished_twins_stay_alike_when_mines_are_not_shown(sqlite_url):
    with Server(sqlite_url, show_mines=False) as server:
        for end in [("POST", "/resign", None), ("POST", "/reveal", {"row": 0, "col": 2})]:
            first, second = (transcript(server, twin, [*SCRIPT, end, *ENDING]) for twin in TWINS)
            assert first == second


def test_the_twins_try_every_route_of_a_game(api):
    tried = {(method.lower(), "/v1/games/{id}" + tail) for method, tail, _ in SCRIPT + ENDING}
    tried |= {("post", "/v1/games/{id}/resign"), ("delete", "/v1/games/{id}")}
    paths = api.read("/openapi.json")["paths"]
    assert tried == {(method, path) for path in paths if "{id}" in path for method in paths[path]}


@pytest.mark.parametrize(("show_mines", "board"), [(True, "!*X*M#"), (False, "#*X**#")])
def test_the_setting_applies_when_a_reply_is_made(start_api, database_url, show_mines, board):
    game = start_api(database_url, show_mines=not show_mines).game("001011")
    ok(game.batch(("flag", 0, 0), ("flag", 0, 5), ("reveal", 0, 2)))
    game.api = start_api(database_url, show_mines=show_mines)
    assert game.read()["board"] == replay(game.log(), 1, 6) == [board]
    assert (game.read()["result"] is not None) == show_mines
    assert game.api.game("001").do("reveal", 0, 0)["result"]["bbbv"] == 1
