"""These tests check that nothing discloses a game's mines.

Twin games have the same open cells but different mines. No reply or log line may differ between
them.
"""

import json
import logging
import re
from functools import cache

import pytest

from service.engine.layout import Layout
from service.runtime.logs import configure_logging, flush_logs
from tests.support.api import bearer, listed, ok, replay
from tests.support.sizes import sized

# These twins also differ in their 3BV and their openings.
TWINS = ["0010000/0010000/0010000/0010011", "0010100/0010000/0010001/0010000"]
CELL = {"row": 0, "col": 4}
BULK_PATH = "/v1/moves"


def numbered(seq, *moves):
    return {"sender": "twin", "seq": seq, "moves": listed(moves)}


def bulk(*moves, **fields):
    """Returns a step that plays the moves through `BULK_PATH`. `play` adds the game's id."""
    return "POST", BULK_PATH, {"moves": listed(moves), **fields}


FILES = [("GET", "/replay.evf", None), ("GET", "/board.mbf", None)]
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
    bulk(("reveal", 0, 4), ("question", 1, 6), ("chord", 0, 1)),
    bulk(("reveal", 3, 6), ("reveal", 9, 9)),
    bulk(("reveal", 3, 6), expected_version=0),
    ("POST", "/hint", None),
    ("POST", "/analysis", None),
    ("GET", "/review", None),
    ("POST", "/moves", numbered(1, ("flag", 3, 5), ("reveal", 3, 5), ("reveal", 9, 9))),
    ("POST", "/pause", None),
    ("POST", "/reveal", {"row": 3, "col": 6}),
    ("POST", "/moves", numbered(4, ("reveal", 0, 2), ("reveal", 3, 6), ("reveal", 3, 4))),
    ("POST", "/resume", None),
    ("POST", "/moves", numbered(5, ("reveal", 3, 6), ("reveal", 3, 4), ("chord", 1, 1))),
    ("POST", "/moves", numbered(9, ("reveal", 3, 6))),
    ("GET", "", None),
    ("GET", "/board.txt", None),
    ("GET", "/moves", None),
    ("POST", "/invitation", None),
    ("POST", "/members", {"code": "msi_wrong"}),
    ("DELETE", "/members/{player_id}", None),
    *FILES,
]
ENDING = [("GET", tail, None) for tail in ("", "/board.txt", "/moves", "/review", "/events")]
ENDING += [*FILES, bulk(("reveal", 3, 6))]
VARYING = re.compile(
    r'("(?:id|player_id|game_id|request_id|\w+_at|elapsed_ms|bbbv_per_second|ms|timestamp)": ?'
    r'|"msi_)[^,}]+'
)
SIZE = {"rows": 4, "cols": 7, "mines": 6}
CASUAL = {"lives": {"lives": 2}, "forgiving": {"forgiving": True}, "coop": {"coop": True}}
CASUAL["all three"] = CASUAL["lives"] | CASUAL["forgiving"] | CASUAL["coop"]
KINDS = [("layout", "en"), ("layout", "zh"), ("random", "zh"), ("no_guess", "en")]
KINDS += [(name, "en") for name in CASUAL]


@pytest.fixture
def transcript(start_api, sqlite_url, monkeypatch, capfd):
    """Yields a function that runs a script and returns its replies and log.

    Ids and times are left out of the result.
    """

    async def lay_board(_pool, _options):
        return mines()

    def mines(*_):
        return Layout.of(twin.split("/"))

    def run(kind, layout, script, language="en", **settings):
        nonlocal twin
        twin = layout
        api = server_with(**settings)
        api.headers["Accept-Language"] = language
        token = api.player(public=True)["token"]
        flush_logs()
        capfd.readouterr()
        fields = {
            "layout": {"layout": layout},
            "random": SIZE,
            "no_guess": SIZE | {"no_guess": True, "start": {"row": 0, "col": 0}},
        }
        fields |= {name: SIZE | options for name, options in CASUAL.items()}
        game = api.game(token=token, protect_flags=True, **fields[kind])
        said = [json.dumps(game.created), *play(game, script)]
        flush_logs()
        logged = capfd.readouterr().err.splitlines()
        assert len(logged) > len(script)
        return [VARYING.sub(r"\1", text) for text in said + logged]

    twin, server_with = None, cache(lambda **settings: start_api(sqlite_url, **settings))
    # The server has two ways to place mines, and both must give the twin's layout.
    monkeypatch.setattr("service.engine.moves.place_mines", mines)
    monkeypatch.setattr("service.features.games.creation.lay_board", lay_board)
    configure_logging(logging.INFO)
    yield run
    configure_logging(logging.WARNING)


def play(game, script):
    api, token = game.api, game.token
    for method, tail, body in script:
        path = game.path + tail.format(player_id=game.created["player_id"])
        if tail == BULK_PATH:
            path, body = tail, {"games": [body | {"id": game.id}]}
        response = api.request(method, path, json=body, headers=bearer(token))
        headers = dict(response.headers)
        del headers["date"], headers["x-request-id"]
        assert int(headers.pop("content-length", len(response.content))) == len(response.content)
        yield from (f"{response.status_code} {headers}", response.text)
    for path in ("/v1/games", "/v1/puzzles"):
        yield api.post(path, json={"from_game": game.id}, headers=bearer(token)).text
    with game.events() as events:
        yield json.dumps(next(events))
    with api.events(game.id) as events:
        yield json.dumps(next(events))
    for path in ("/v1/players/me/games", "/v1/players/me/stats"):
        yield json.dumps(api.read(path, token))
    yield api.get("/v1/players/me/export", headers=bearer(token)).text
    for path in (f"/v1/players/{game.created['player_id']}/{tail}" for tail in ("games", "stats")):
        yield json.dumps(api.read(path))
    yield json.dumps(api.read("/v1/games", limit=1)["items"])
    ok(game.delete(), 204)


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "language"), sized(KINDS[1::3], full=KINDS))
def test_unfinished_twins_answer_and_log_alike(transcript, kind, language):
    first, second = (transcript(kind, twin, SCRIPT, language) for twin in TWINS)
    assert first == second
    assert ("雷" in "".join(first)) == (language == "zh")
    # This is the control. Once the mines are shown, the twins differ, but two runs of the same twin
    # are still equal.
    resigned = [*SCRIPT, ("POST", "/resign", None)]
    first, again, second = (
        transcript(kind, twin, resigned, language) for twin in (TWINS[0], *TWINS)
    )
    assert first == again != second


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "language"), sized(KINDS[:1], full=KINDS))
def test_finished_twins_stay_alike_when_mines_are_not_shown(transcript, kind, language):
    for end in [
        ("POST", "/resign", None),
        ("POST", "/reveal", {"row": 0, "col": 2}),
        ("POST", "/moves", numbered(8, ("reveal", 0, 2), ("reveal", 1, 2), ("reveal", 3, 6))),
        bulk(("reveal", 0, 2), ("reveal", 1, 2), ("reveal", 3, 6)),
    ]:
        # If the game has a life to spare, only the resignation ends it.
        script = [*SCRIPT, end, ("POST", "/resign", None), *ENDING]
        first, second = (
            transcript(kind, twin, script, language, show_mines=False) for twin in TWINS
        )
        assert first == second


@pytest.mark.sqlite_only
@pytest.mark.slow
def test_the_twins_try_every_route_of_a_game(api):
    steps = [step for step in SCRIPT + ENDING if step[1] != BULK_PATH]
    tried = {(method.lower(), "/v1/games/{id}" + tail) for method, tail, _ in steps}
    tried |= {("post", "/v1/games/{id}/resign"), ("delete", "/v1/games/{id}")}
    paths = api.read("/openapi.json")["paths"]
    assert tried == {
        (method, path) for path in paths if "games/{id}" in path for method in paths[path]
    }


@pytest.mark.parametrize(("show_mines", "board"), [(True, "!*X*M#"), (False, "#*X**#")])
def test_the_setting_applies_when_a_reply_is_made(start_api, database_url, show_mines, board):
    game = start_api(database_url, show_mines=not show_mines).game("001011")
    ok(game.batch(("flag", 0, 0), ("flag", 0, 5), ("reveal", 0, 2)))
    game.api = start_api(database_url, show_mines=show_mines)
    assert game.read()["board"] == replay(game.log(), 1, 6) == [board]
    assert (game.read()["result"] is not None) == show_mines
    assert game.api.game("001").do("reveal", 0, 0)["result"]["bbbv"] == 1
