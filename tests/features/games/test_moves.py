import pytest

from tests.support.api import invalid, ok, refused, replay


def cells(reply):
    return [(change["row"], change["col"], change["symbol"]) for change in reply["changed"]]


def test_a_move_answers_with_the_game_and_its_changes_in_row_order(api):
    game = api.game("0010/0000/0001")
    reply = game.do("reveal", 2, 0)
    assert reply["board"] == ["01**", "012*", "001*"]
    assert cells(reply)[:3] == [(0, 0, "0"), (0, 1, "1"), (1, 0, "0")]
    assert (reply["status"], reply["version"], reply["safe_left"]) == ("playing", 1, 2)
    assert reply.keys() - game.read().keys() == {"changed"}


def test_marks_replace_each_other_and_never_toggle(api):
    game = api.game("0010")
    for action, changed, version in [
        ("flag", "#", 1),
        ("flag", None, 1),
        ("question", "?", 2),
        ("question", None, 2),
        ("unflag", "*", 3),
        ("unflag", None, 3),
    ]:
        reply = game.do(action, 0, 3)
        assert (cells(reply), reply["version"]) == ([(0, 3, changed)] if changed else [], version)


def test_mines_left_may_go_negative(api):
    assert ok(api.game("001").batch(*[("flag", 0, col) for col in range(3)]))["mines_left"] == -2


def test_a_move_that_changes_nothing_is_not_logged(api):
    game = api.game("00100")
    game.do("reveal", 0, 0)
    for move in [("reveal", 0, 0), ("chord", 0, 1), ("chord", 0, 4), ("flag", 0, 1)]:
        assert game.do(*move)["changed"] == []
    assert len(game.log()) == game.read()["version"] == 1


def test_expected_version_makes_a_retry_safe(api):
    game = api.game("00100")
    game.do("flag", 0, 2, expected_version=0)
    problem = refused(game.send("unflag", 0, 2, expected_version=0), 409, "version_conflict")
    assert problem["game"] == game.read()
    assert problem["game"]["board"] == ["**#**"]


def test_checks_run_in_their_order(api):
    game = api.game("01", token=api.player()["token"])
    game.do("reveal", 0, 1)
    wrong = {"row": 5, "col": 5, "expected_version": 9}
    assert invalid(api.post("/v1/games/nothing/reveal", json={"row": 0})) == [("/col", "missing")]
    refused(api.post("/v1/games/nothing/reveal", json=wrong), 404, "game_not_found")
    refused(api.post(f"{game.path}/reveal", json=wrong), 401, "unauthorized")
    assert "game" not in refused(game.send("reveal", **wrong), 422, "out_of_bounds")
    refused(game.send("reveal", 0, 0, expected_version=9), 409, "game_over")


def test_a_finished_game_has_its_result(api):
    game = api.game("00100/00100/11100/01000")
    game.do("reveal", 0, 0)
    game.do("flag", 0, 2)
    game.do("reveal", 3, 0)
    reply = game.do("resign")
    assert reply["board"] == ["02#**", "25M**", "MMM**", "3M***"]
    assert reply["result"] == {
        "bbbv": 4,
        "solved_bbbv": 2,
        "openings": 2,
        "clicks": 3,
        "bbbv_per_second": pytest.approx(2000 / reply["elapsed_ms"]),
        "efficiency": pytest.approx(2 / 3),
        "idle_clicks": 0,
        "ioe": pytest.approx(2 / 3),
        "no_flags": False,
    }
    assert reply["created_at"][:19] <= reply["started_at"][:19] <= reply["finished_at"][:19]
    assert game.read() == reply


def test_a_win_at_the_first_click_has_no_speed(api):
    reply = api.game("001").do("reveal", 0, 0)
    assert (reply["elapsed_ms"], reply["result"]["bbbv_per_second"]) == (0, None)


@pytest.mark.parametrize("control", ["pause", "resume", "resign"])
def test_controls_need_a_game_under_way(api, control):
    game = api.game("00100")
    assert refused(game.send(control), 409, "game_not_started")["game"] == game.created
    game.do("reveal", 0, 2)
    refused(game.send(control), 409, "game_over")
    assert invalid(game.send(control, expected_version=1)) == [
        ("/expected_version", "unknown_field")
    ]


def test_a_paused_game_can_only_be_read_resumed_or_resigned(api):
    game = api.game("00100")
    game.do("reveal", 0, 0)
    assert game.do("resume")["version"] == 1
    assert game.do("pause") == game.do("pause") == game.read()
    for response in (
        game.send("flag", 0, 2),
        game.batch(("flag", 0, 2)),
        game.send("hint"),
        game.send("analysis"),
    ):
        assert refused(response, 409, "game_paused")["game"]["version"] == 2
    assert game.do("resign")["status"] == "resigned"


def test_a_batch_gives_the_net_change_and_stops_at_the_end(api):
    game = api.game("00100")
    reply = ok(game.batch(("flag", 0, 3), ("UNFLAG", 0, 3), ("chord", 0, 0), ("reveal", 0, 1)))
    assert (cells(reply), reply["applied"], reply["version"]) == ([(0, 1, "1")], 4, 3)
    reply = ok(game.batch(("reveal", 0, 0), ("reveal", 0, 4), ("reveal", 0, 2)))
    assert (reply["status"], reply["applied"], len(game.log())) == ("won", 2, 5)


def test_a_batch_is_checked_against_the_board_before_any_move(api):
    game = api.game("001")
    problem = refused(game.batch(("reveal", 0, 0), ("flag", 0, 3)), 422, "out_of_bounds")
    assert (problem["move_index"], game.read()) == (1, game.created)


def test_a_batch_names_its_malformed_move(api):
    game = api.game()
    response = game.batch(("flag", 0, 0), ("pause", 0, 0))
    assert (invalid(response), response.json()["move_index"]) == (
        [("/moves/1/action", "invalid")],
        1,
    )
    for count in (0, 1001):
        assert invalid(game.batch(*[("flag", 0, 0)] * count)) == [("/moves", "out_of_range")]
    stale = game.batch(("flag", 0, 0), expected_version=1)
    assert "move_index" not in refused(stale, 409, "version_conflict")


def test_one_refused_move_refuses_the_whole_batch(api, monkeypatch):
    monkeypatch.setattr("service.engine.moves.MAX_LOG_ENTRIES", 2)
    game = api.game()
    problem = refused(game.batch(*[("flag", 0, col) for col in range(3)]), 409, "move_limit")
    assert (problem["move_index"], problem["game"], game.log()) == (2, game.created, [])


@pytest.mark.both_databases
def test_the_log_pages_and_replays_the_game(api):
    game = api.game("0010/0000/0001")
    ok(game.batch(("question", 0, 0), ("flag", 0, 3), ("reveal", 2, 0)))
    for control in ("pause", "resume", "hint"):
        game.do(control)
    game.do("reveal", 0, 2)
    log = api.all_pages(f"{game.path}/moves", limit=2)
    assert [(entry["version"], entry["action"], entry["row"], entry["col"]) for entry in log] == [
        (1, "question", 0, 0),
        (2, "flag", 0, 3),
        (3, "reveal", 2, 0),
        (4, "pause", None, None),
        (5, "resume", None, None),
        (6, "hint", None, None),
        (7, "reveal", 0, 2),
    ]
    assert replay(log, 3, 4) == game.read()["board"] == ["01X!", "012*", "001M"]
    assert api.read(f"{game.path}/moves", limit=7)["next_cursor"] is None


def test_the_log_gives_100_entries_by_default(api):
    game = api.game()
    ok(game.batch(*[("flag", 0, 0), ("unflag", 0, 0)] * 500))
    assert len(api.read(f"{game.path}/moves")["items"]) == 100
    assert len(game.log()) == 1000


def test_the_board_as_text(api):
    game = api.game("0010/0000/0001")
    game.do("reveal", 2, 0)
    game.do("flag", 0, 2)
    response = api.get(f"{game.path}/board.txt")
    assert response.headers["content-type"] == "text/plain; charset=utf-8"
    assert response.text.splitlines() == [
        "    0 1 2 3",
        "  +---------+",
        "0 |   1 # * |",
        "1 |   1 2 * |",
        "2 |     1 * |",
        "  +---------+",
    ]
