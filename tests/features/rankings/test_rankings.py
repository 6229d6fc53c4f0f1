import time

import pytest

from service.features.rankings import periods
from tests.support.api import bearer, invalid, ok
from tests.support.club import DAY_MS, ONE_CLICK, TWO_CLICKS, Club
from tests.support.concurrency import at_once
from tests.support.gate import Gate
from tests.support.server import wait_for

pytestmark = pytest.mark.both_databases


@pytest.mark.parametrize(
    ("owned", "fields", "reason"),
    [
        (True, {}, None),
        (True, {"rows": 9, "cols": 9, "mines": 10, "no_guess": True}, None),
        (False, {"layout": "01"}, "anonymous"),
        (True, {"layout": "01"}, "layout"),
        (True, {"rows": 5, "cols": 5, "mines": 5, "seed": 0}, "seeded"),
        (True, {"rows": 5, "cols": 5, "mines": 5}, "custom"),
    ],
)
def test_reasons_that_hold_from_the_start(api, owned, fields, reason):
    game = api.game(token=api.player()["token"] if owned else None, **fields).created
    assert (game["ranked"], game["unranked_reason"]) == (reason is None, reason)


def test_reasons_that_arise_in_play_never_change(club):
    token = club.join("player")
    for spoil, reason in [
        (lambda game: (game.do("pause"), game.do("resume")), "paused"),
        (lambda game: game.do("hint"), "assisted"),
        (lambda game: game.do("analysis"), "assisted"),
        (lambda game: game.batch(("flag", 0, 4)), "batched"),
    ]:
        game = club.start(token)
        assert ok(game.batch(("reveal", 0, 0)))["ranked"], "a batch that logs nothing is harmless"
        spoil(game)
        game.do("hint")
        assert ok(game.batch(("reveal", 0, 8)))["unranked_reason"] == reason
    club.board = ONE_CLICK
    assert club.start(token).read()["unranked_reason"] == "lucky"
    assert club.top() == []
    assert [(item["won"], item["best_ms"]) for item in club.stats(token)] == [(5, None)]


@pytest.mark.slow
def test_each_player_ranks_once_and_ties_go_to_the_earlier(club):
    tokens = {name: club.join(name) for name in "abcd"}
    for name, ms in [("a", 900), ("c", 500), ("b", 500), ("a", 300), ("a", 700), ("c", 500)]:
        club.win(tokens[name], ms)
    last = club.win(tokens["d"], 950).read()
    for period in ("all", "week", "day"):
        assert club.top(period=period) == [("a", 300), ("c", 500), ("b", 500), ("d", 950)]
        board = club.api.read("/v1/leaderboards/Beginner", tokens["d"], limit=2, period=period)
        assert (len(board["items"]), board["total"]) == (2, 4)
        assert board["me"].pop("record_id")
        assert board["me"] == {
            "rank": 4,
            "player_id": last["player_id"],
            "name": "d",
            "public": False,
            "game_id": last["id"],
            "elapsed_ms": 950,
            "bbbv": last["result"]["bbbv"],
            "bbbv_per_second": last["result"]["bbbv_per_second"],
            "efficiency": last["result"]["efficiency"],
            "no_flags": True,
            "finished_at": last["finished_at"],
        }


def test_a_period_holds_only_its_own_wins(club):
    token = club.join("a")
    for ms, days_later in [(100, 5), (200, 3), (300, 0)]:
        club.win(token, ms)
        club.now += days_later * DAY_MS
    tops = [club.top(period=period) for period in ("all", "WEEK", "day")]
    assert tops == [[("a", 100)], [("a", 200)], [("a", 300)]]


def test_bots_rules_and_guests_are_kept_apart(club):
    guest, person, bot = club.join(), club.join("person"), club.join("bot", bot=True)
    club.win(guest, 100)
    club.win(person, 200)
    club.win(person, 50, first_click="opening")
    ok(club.start(bot).batch(("reveal", 0, 8)))
    assert club.top() == [("person", 200)]
    assert club.top(bots=True) == [("bot", 0)]
    assert club.top(first_click="Opening") == [("person", 50)]
    assert club.top(no_guess=True) == []
    assert club.api.read("/v1/leaderboards/beginner", guest)["me"] is None
    assert club.api.read("/v1/leaderboards/expert") == {
        "items": [],
        "total": 0,
        "me": None,
        "next_cursor": None,
    }
    ok(club.api.patch("/v1/players/me", json={"name": "named"}, headers=bearer(guest)))
    assert club.top() == [("named", 100), ("person", 200)]


@pytest.mark.slow
def test_a_no_guess_win_enters_the_no_guess_board(api):
    token = api.player(name="logician")["token"]
    won = api.game(token=token, preset="expert", no_guess=True).win_by_logic()
    me = api.read("/v1/leaderboards/expert", token, no_guess=True)["me"]
    assert (me["game_id"], me["elapsed_ms"]) == (won["id"], won["elapsed_ms"])
    assert api.read("/v1/leaderboards/expert", token, first_click="opening")["me"] is None


@pytest.mark.slow
def test_statistics_count_streaks_over_preset_games_only(club):
    token = club.join()
    for ms in (500, 400, 600):
        club.win(token, ms)
    club.start(token).do("resign")
    club.win(token, 800)
    club.start(token).do("reveal", 0, 4)
    assert [(item["streak"], item["best_streak"]) for item in club.stats(token)] == [(0, 3)]
    club.win(token, 700)
    club.win(token, 900)
    club.start(token)
    club.win(token, 1, seed=1)
    club.win(token, 1, layout="/".join(TWO_CLICKS))
    assert club.stats(token) == [
        {
            "preset": "beginner",
            "no_guess": False,
            "played": 8,
            "won": 6,
            "win_rate": 0.75,
            "best_ms": 400,
            "streak": 2,
            "best_streak": 3,
            "average_ms": 650,
            "unfinished": 1,
        }
    ]


def test_statistics_have_an_item_for_each_kind_played(api):
    token = api.player()["token"]
    for preset, no_guess in [("expert", True), ("expert", False), ("intermediate", False)]:
        game = api.game(token=token, preset=preset, no_guess=no_guess)
        game.do("reveal", **game.created["start"] or {"row": 0, "col": 0})
        game.do("resign")
    items = api.read("/v1/players/me/stats", token)["items"]
    kinds = [(item["preset"], item["no_guess"], item["played"], item["won"]) for item in items]
    assert kinds == [("intermediate", False, 1, 0), ("expert", False, 1, 0), ("expert", True, 1, 0)]


def test_deleting_a_game_changes_no_ranking(club):
    token = club.join("a")
    game = club.win(token, 100)
    stats, me = club.stats(token), club.api.read("/v1/leaderboards/beginner", token)["me"]
    ok(game.delete(), 204)
    assert club.stats(token) == stats
    assert club.api.read("/v1/leaderboards/beginner", token)["me"] == me | {"game_id": None}


@pytest.mark.parametrize(
    ("path", "error"),
    [
        ("custom", ("/path/preset", "invalid")),
        ("expert?period=year", ("/query/period", "invalid")),
        ("expert?by=clicks", ("/query/by", "invalid")),
        ("expert?no_flags=maybe", ("/query/no_flags", "wrong_type")),
        ("expert?noguess=true", ("/query/noguess", "unknown_field")),
        ("expert?bots=maybe", ("/query/bots", "wrong_type")),
        ("expert?limit=101", ("/query/limit", "out_of_range")),
    ],
)
def test_a_bad_filter_is_named(api, path, error):
    assert invalid(api.get(f"/v1/leaderboards/{path}")) == [error]


def test_a_win_while_the_clock_stepped_back_is_not_ranked(club):
    game = club.win(club.join("early"), -60_000)
    assert (game.read()["elapsed_ms"], game.read()["unranked_reason"]) == (0, "clock_error")
    club.board = ONE_CLICK
    lucky = club.api.game(token=club.join("lucky"))
    club.now -= 60_000
    assert lucky.do("reveal", 0, 0)["unranked_reason"] == "clock_error"
    assert club.top() == []


def test_a_win_dated_in_the_future_is_in_no_period(club):
    club.now += 365 * DAY_MS
    club.win(club.join("ahead"), 5_000)
    club.now -= 335 * DAY_MS
    assert (club.top(period="day"), club.top(period="week")) == ([], [])
    assert club.top() == [("ahead", 5_000)]


def test_deleted_and_running_games_count_as_unfinished(club):
    token = club.join()
    for ms in (1_000, 2_001):
        club.win(token, ms)
    for _ in range(3):
        ok(club.start(token).delete(), 204)
    club.start(token).do("pause")
    club.start(token)
    for uncounted in (club.api.game(token=token), club.start(token, seed=1)):
        ok(uncounted.delete(), 204)
    [item] = club.stats(token)
    assert (item["played"], item["win_rate"], item["unfinished"]) == (2, 1, 5)
    assert item["average_ms"] in (1_500, 1_501)


def test_the_first_click_filter_makes_statistics_agree_with_a_leaderboard(club):
    token = club.join("opener")
    club.win(token, 1_000, first_click="opening")
    club.win(token, 2_000)
    for first_click, ms in [("opening", 1_000), ("safe", 2_000)]:
        [item] = club.api.read("/v1/players/me/stats", token, first_click=first_click)["items"]
        assert (
            club.top(first_click=first_click) == [("opener", item["best_ms"])] == [("opener", ms)]
        )


@pytest.mark.sqlite_only
def test_a_large_period_may_be_old_but_a_ban_shows_at_once(start_api, database_url, monkeypatch):
    # This test has its own server, so that it shares no cached leaderboard order with other tests.
    club = Club(start_api(database_url, rate_limits=False), monkeypatch)
    assert club.top(period="day") == []
    cheat = club.api.player(name="cheat")
    club.win(cheat["token"], 1)
    club.win(club.join("first"), 3_000)
    assert club.top(period="day") == [("cheat", 1), ("first", 3_000)]
    monkeypatch.setattr(periods, "MAX_CHECKED_WINS", 1)
    monkeypatch.setattr(periods, "MAX_AGE_S", 600)
    club.win(club.join("second"), 2_000)
    club.api.moderate(cheat, banned=True)
    stale = club.api.read("/v1/leaderboards/beginner", period="day")["items"]
    assert [item["name"] for item in stale] == ["first"]
    monkeypatch.setattr(periods, "MAX_AGE_S", 0)

    def names():
        items = club.api.read("/v1/leaderboards/beginner", period="day")["items"]
        return [item["name"] for item in items]

    # Only one task computes the next order, and it may take longer than a request's deadline.
    monkeypatch.setattr("service.db.database.DEADLINE_S", 2)
    with Gate(monkeypatch, periods, "_read_order") as gate:
        wait_for(lambda: names() == ["first"] and gate.calls)
        assert (at_once(lambda _: names(), range(3)), gate.calls) == ([["first"]] * 3, 1)
        monkeypatch.setattr(periods, "MAX_AGE_S", 600)
        time.sleep(2.1)
    wait_for(lambda: names() == ["second", "first"])
    assert gate.calls == 1

    # An order's age counts from when it was finished, or a slow order would never be served.
    monkeypatch.setattr(periods, "_MAX_STALE_S", 30)
    real = periods._read_order

    def slow(*arguments):
        order = real(*arguments)
        order.read_at -= 60
        return order

    monkeypatch.setattr(periods, "_read_order", slow)
    club.win(club.join("third"), 1_000)
    monkeypatch.setattr(periods, "MAX_AGE_S", 0)
    wait_for(lambda: names() == ["third", "second", "first"])


@pytest.mark.parametrize("cursor", ["", "g1", "r1.2", "r1.2.-3", "r1.2." + "9" * 19])
def test_an_odd_cursor_is_refused(api, cursor):
    response = api.get("/v1/leaderboards/expert", params={"cursor": cursor})
    assert invalid(response) == [("/query/cursor", "invalid")]
