import json

import pytest
from sqlalchemy import select, update

from service.db.connections import operating_on
from service.db.tables import puzzles
from service.db.urls import parse_url
from service.features.puzzles.training import ThemeRecord, after_answer, next_theme
from service.solver.puzzles import Theme
from tests.support.api import RemotePuzzle, bearer, invalid, ok, refused
from tests.support.concurrency import at_once
from tests.support.server import Server

SOLUTION = ("answer", "right_cells", "advice")
THEMES = ["single", "1-1", "1-2", "1-2-1", "1-2-2-1"]
THEMES += ["reduction", "pair", "mine_count", "enumeration", "guess"]


def cells_with(symbols, puzzle):
    board = puzzle.created["board"]
    return [
        (r, c) for r, line in enumerate(board) for c, each in enumerate(line) if each in symbols
    ]


def training(api, token):
    reply = api.read("/v1/players/me/training", token)
    assert [item.pop("theme") for item in reply["items"]] == THEMES
    counts = ((item["attempts"], item["solved"], item["mastered"]) for item in reply["items"])
    rows = zip(THEMES, counts, strict=True)
    return reply["next_theme"], {theme: row for theme, row in rows if row != (0, 0, False)}


def export(api, token):
    text = api.get("/v1/players/me/export", headers=bearer(token)).text
    return [json.loads(line) for line in text.splitlines()[1:]]


def test_a_puzzle_is_created_read_and_solved(api):
    response = api.post("/v1/puzzles", json={"theme": " 1-2-1 "})
    puzzle = RemotePuzzle(api, ok(response, 201))
    assert response.headers["location"] == puzzle.path
    assert puzzle.read() == puzzle.created
    shown = [puzzle.created[name] for name in ("theme", "status", "player_id", "rows", "cols")]
    assert shown == ["1-2-1", "open", None, 9, 9]

    solved, hint = puzzle.solve(), puzzle.ask("hint")
    del hint["board"]
    assert (
        solved
        == puzzle.read()
        == puzzle.created
        | {
            "status": "solved",
            "answer": {"row": hint["row"], "col": hint["col"]},
            "answer_verdict": solved["answer_verdict"] | {"verdict": "safe", "technique": "pair"},
            "right_cells": puzzle.ask("analysis")["safe"],
            "advice": hint,
        }
    )


def test_the_first_answer_is_final(api):
    token = api.player()["token"]
    puzzle = api.puzzle(token, theme="1-1")
    failed = puzzle.fail()
    assert failed["status"] == "failed"
    assert puzzle.solve() == ok(puzzle.send(99, 99)) == failed
    assert training(api, token) == ("single", {"1-1": (1, 0, False)})


@pytest.mark.sqlite_only
def test_an_open_cell_is_no_answer_and_a_flag_is_a_wrong_one(api):
    puzzle = api.puzzle(theme="reduction")
    assert invalid(puzzle.send(*cells_with("012", puzzle)[0])) == [("", "invalid")]
    for cell in ((9, 0), (0, -1), (10**30, 0)):
        refused(puzzle.send(*cell), 422, "out_of_bounds")
    assert puzzle.read()["status"] == "open"
    assert ok(puzzle.send(*cells_with("#", puzzle)[0]))["status"] == "failed"


@pytest.mark.sqlite_only
def test_only_its_owner_answers_and_anyone_reads(api):
    owner, other = api.player(), api.player()
    puzzle = api.puzzle(owner["token"])
    assert puzzle.read()["player_id"] == owner["id"]
    for token, status, code in [
        (None, 401, "unauthorized"),
        ("mst_unknown", 401, "unauthorized"),
        (other["token"], 403, "forbidden"),
    ]:
        refused(RemotePuzzle(api, puzzle.created, token).send(0, 0), status, code)
    refused(api.post("/v1/puzzles", headers=bearer("mst_unknown")), 401, "unauthorized")
    assert puzzle.read() == puzzle.created
    # Solving a puzzle that has no owner counts for nobody.
    RemotePuzzle(api, api.puzzle().created, other["token"]).solve()
    assert training(api, other["token"]) == ("single", {})


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    ("body", "pointer"),
    [
        ({"theme": "1-3"}, "/theme"),
        ({"theme": "single", "from_game": "x"}, "/theme"),
        ({"version": 1}, "/version"),
        ({"from_game": "x", "version": -1}, "/version"),
        ({"preset": "expert"}, "/preset"),
    ],
)
def test_a_bad_request_names_its_field(api, body, pointer):
    assert invalid(api.post("/v1/puzzles", json=body))[0][0] == pointer


@pytest.mark.parametrize("bad", ["a" * 22, "x", "%00"])
def test_an_unknown_id(api, bad):
    refused(api.get(f"/v1/puzzles/{bad}"), 404, "puzzle_not_found")
    refused(
        api.post(f"/v1/puzzles/{bad}/answer", json={"row": 0, "col": 0}), 404, "puzzle_not_found"
    )
    refused(api.post("/v1/puzzles", json={"from_game": f"{bad}\0"}), 404, "game_not_found")


def all_that_is_heard_of(puzzle):
    api, as_owner = puzzle.api, bearer(puzzle.token)
    replies = [
        api.get(puzzle.path),
        api.head(puzzle.path),
        puzzle.send(*cells_with("012", puzzle)[0]),
        puzzle.send(9, 9),
        api.post(f"{puzzle.path}/answer", json={"row": 0, "col": 0}),
        api.get("/v1/players/me/export", headers=as_owner),
        api.get("/v1/players/me/training", headers=as_owner),
    ]
    return [(each.status_code, each.headers.get("content-length"), each.text) for each in replies]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_an_open_puzzle_says_nothing_of_its_solution(start_api, sqlite_url, language):
    """The replies about an unanswered puzzle must be the same, whichever solution is stored."""
    api = start_api(sqlite_url)
    api.headers["Accept-Language"] = language
    token = api.player()["token"]
    puzzle, other = api.puzzle(token, theme="1-2"), api.puzzle(theme="guess")
    assert [puzzle.created[name] for name in SOLUTION] == [None] * 3
    before = all_that_is_heard_of(puzzle)
    with operating_on(parse_url(sqlite_url)) as connection:
        solution = select(*puzzles.c["right_cells", "advice"]).filter_by(id=other.id)
        swapped = connection.execute(solution).one()._asdict()
        connection.execute(update(puzzles).filter_by(id=puzzle.id), swapped)
    assert all_that_is_heard_of(puzzle) == before
    # This is the control. Once the puzzle is answered, the swapped solution shows.
    assert ok(puzzle.send(0, 0))["advice"]["technique"] == "guess"


@pytest.mark.slow
def test_four_of_the_last_five_master_a_theme_and_the_path_moves_on(api):
    token = api.player()["token"]

    def answer(*results):
        for is_right in results:
            puzzle = api.puzzle(token)
            assert puzzle.created["theme"] == "single"
            puzzle.solve() if is_right else puzzle.fail()

    def recent():
        return api.read("/v1/players/me/training", token)["items"][0]["recent"]

    assert recent() == []
    answer(True, False, False)
    assert recent() == [True, False, False]
    answer(True, True, True)
    assert recent() == [False, False, True, True, True]
    api.puzzle(token)
    assert training(api, token) == ("single", {"single": (6, 4, False)})
    answer(True)
    assert training(api, token) == ("1-1", {"single": (7, 5, True)})
    assert api.puzzle(token).created["theme"] == "1-1"
    for _ in range(2):
        api.puzzle(token, theme="single").fail()
    assert training(api, token) == ("single", {"single": (9, 5, False)})


def test_with_all_mastered_the_theme_answered_longest_ago_is_next():
    records = [ThemeRecord(theme) for theme in Theme]

    def answer(theme):
        records[THEMES.index(theme)] = after_answer(records, Theme(theme), is_right=True)

    for theme in THEMES[::-1] * 4:
        answer(theme)
    assert next_theme(records) == "guess"
    answer("guess")
    assert next_theme(records) == "enumeration"


@pytest.mark.slow
@pytest.mark.sqlite_only
def test_without_a_token_the_theme_is_random(api):
    assert len({api.puzzle().created["theme"] for _ in range(12)}) > 1


def test_puzzles_and_training_are_exported_and_go_with_their_player(api, monkeypatch):
    monkeypatch.setattr("service.features.export.service._GAMES_PER_STEP", 2)
    monkeypatch.setattr("service.features.puzzles.retention._PUZZLES_PER_STEP", 2)
    token = api.player()["token"]
    made = [api.puzzle(token, theme="single") for _ in range(5)]
    made[1].solve()
    *lines, last = export(api, token)
    by_id = {puzzle.id: puzzle.read() | {"type": "puzzle"} for puzzle in made}
    assert (len(lines), {line["id"]: line for line in lines}) == (5, by_id)
    assert last == api.read("/v1/players/me/training", token) | {"type": "training"}
    ok(api.delete("/v1/players/me", headers=bearer(token)), 204)
    for puzzle in made:
        refused(api.get(puzzle.path), 404, "puzzle_not_found")


@pytest.mark.parametrize("limit", ["games_per_minute", "solver_calls_per_minute"])
def test_creating_counts_in_both_rate_limits_and_answering_in_none(start_api, sqlite_url, limit):
    api = start_api(sqlite_url, **{limit: 1})
    puzzle = api.puzzle(theme="single")
    refused(api.post("/v1/puzzles"), 429, "rate_limited")
    ok(puzzle.send(0, 0))


@pytest.mark.process
@pytest.mark.full_only
def test_answers_at_once_on_two_nodes_count_once(database_url):
    with Server(database_url) as first, Server(database_url) as second:
        token = first.api.player()["token"]
        made = [first.api.puzzle(owner, theme="single") for owner in [token] * 8 + [None] * 4]
        tries = [
            (RemotePuzzle(node.api, puzzle.created, token), cell)
            for puzzle in made
            for node, cell in zip([first, second] * 2, cells_with("*", puzzle), strict=False)
        ]
        replies = at_once(lambda each: ok(each[0].send(*each[1])), tries)
        final = {puzzle.id: puzzle.read() for puzzle in made}
        assert all(reply == final[reply["id"]] for reply in replies)
        solved = sum(final[puzzle.id]["status"] == "solved" for puzzle in made[:8])
        assert training(second.api, token)[1]["single"][:2] == (8, solved)
        assert [line for node in (first, second) for line in node.log() if "deadlock" in line] == []
