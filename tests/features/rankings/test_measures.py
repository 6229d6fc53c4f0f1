"""These tests cover the leaderboards by speed and by efficiency, and those without flags."""

import itertools
import time
from fractions import Fraction

import pytest
from sqlalchemy import insert, select

from service.db.connections import operating_on
from service.db.migrate import migrate
from service.db.tables import players, results
from service.db.urls import parse_url
from service.engine.log import MAX_LOG_ENTRIES
from service.engine.options import PRESETS
from service.features.rankings import periods
from service.features.rankings.measures import MAX_SCORED_MS, SCALE, Measure, Ranking
from tests.support.api import invalid, ok
from tests.support.club import DAY_MS, FIVE_CLICKS, LONE_NUMBERS, TWO_CLICKS, Club
from tests.support.gate import Gate
from tests.support.leaderboards import FIGURES, RANKINGS, figures_of
from tests.support.server import run_command, wait_for

pytestmark = pytest.mark.both_databases

BOARD = "/v1/leaderboards/beginner"
FLAG, UNFLAG, QUESTION = (("flag", 0, 4), ("unflag", 0, 4), ("question", 0, 4))


def win_five_clicks(club, token, ms, *moves):
    club.board = FIVE_CLICKS
    game = club.win(token, ms, *LONE_NUMBERS, *moves)
    club.board = TWO_CLICKS
    return game


def names(club, **query):
    return "".join(name for name, _ in club.top(**query))


def test_each_measure_has_its_own_order_and_ties_go_to_the_earlier(club):
    win_five_clicks(club, club.join("a"), 500, FLAG)
    club.win(club.join("b"), 200, QUESTION)
    club.win(club.join("c"), 0)
    win_five_clicks(club, club.join("d"), 499)
    for period in ("all", "day"):
        found = [names(club, period=period, **ranking) for ranking in RANKINGS]
        assert found == ["cbda", "cbd", "dab", "db", "cdab", "cdb"]


@pytest.mark.parametrize(
    ("moves", "no_flags"),
    [
        ([], True),
        ([QUESTION], True),
        ([("flag", 0, 0), UNFLAG], True),
        ([FLAG], False),
        ([FLAG, UNFLAG], False),
        ([FLAG, QUESTION], False),
    ],
)
def test_an_entry_has_its_games_figures_even_after_the_game_is_deleted(club, moves, no_flags):
    token = club.join("a")
    game = win_five_clicks(club, token, 333, *moves)
    won = game.read()
    assert (won["flags"], won["result"]["no_flags"]) == (10, no_flags)
    ok(game.delete(), 204)
    [entry] = club.api.read(BOARD, by="Efficiency")["items"]
    [record] = club.api.read("/v1/players/me/records", token, by="speed")["items"]
    expected = tuple((won | won["result"])[name] for name in FIGURES)
    assert figures_of(entry) == figures_of(record["history"][0]) == expected
    assert names(club, no_flags=True) == ("a" if no_flags else "")


def test_a_loss_and_an_unranked_win_are_on_no_leaderboard(club):
    token = club.join("a")
    club.win(token, 100, ("pause",), ("resume",))
    club.start(token).do("resign")
    for ranking in RANKINGS:
        assert club.api.read("/v1/players/me/records", token, **ranking)["items"] == []
        for period in ("all", "day"):
            assert club.api.read(BOARD, period=period, **ranking)["total"] == 0


def test_a_flag_counts_before_the_first_reveal_and_within_a_batch(club):
    game = club.api.game(token=club.join("bot", bot=True))
    won = ok(game.batch(FLAG, UNFLAG, ("reveal", 0, 0), ("reveal", 0, 8)))
    assert won["result"]["no_flags"] is False
    assert (names(club, bots=True), names(club, bots=True, no_flags=True)) == ("bot", "")


def test_a_voided_win_is_replaced_on_each_leaderboard_by_the_next_best_there(club):
    token = club.join("a")
    club.win(token, 200, FLAG)
    club.win(token, 400, QUESTION)
    win_five_clicks(club, token, 450, FLAG)
    win_five_clicks(club, token, 900)
    club.win(token, 100)

    def times():
        return [club.top(**ranking)[0][1] for ranking in RANKINGS]

    assert times() == [100, 100, 100, 100, 900, 900]
    for by, expected in [
        ("time", [200, 400, 450, 900, 900, 900]),
        ("efficiency", [200, 400, 450, 400, 450, 400]),
    ]:
        [entry] = club.api.read(BOARD, by=by)["items"]
        ok(club.api.admin("DELETE", f"/records/{entry['record_id']}"), 204)
        assert times() == expected


@pytest.mark.sqlite_only
def test_a_cursor_works_only_with_its_own_measure(club):
    for name, ms in [("a", 100), ("b", 200)]:
        club.win(club.join(name), ms)
    for first, second in itertools.product(map(str, Measure), repeat=2):
        cursor = club.api.read(BOARD, by=first, limit=1)["next_cursor"]
        response = club.api.get(BOARD, params={"by": second, "cursor": cursor})
        if first == second:
            assert [item["name"] for item in ok(response)["items"]] == ["b"]
        else:
            assert invalid(response) == [("/query/cursor", "invalid")]


def test_scores_are_in_the_exact_order_of_the_ratios(database_url):
    most = max(rows * cols for rows, cols, _ in PRESETS.values())
    assert most**2 < SCALE
    # The closest unequal ratios are those of the largest boards, such as 479/480 and 478/479.
    wins = [
        (whole * bbbv + rest, bbbv)
        for bbbv in (1, 2, 3, most // 2, most - 2, most - 1, most)
        for whole in (1, MAX_LOG_ENTRIES // most, MAX_SCORED_MS // most - 1)
        for rest in (0, 1, bbbv // 2, bbbv - 1)
    ] + [(MAX_SCORED_MS, 1), (MAX_LOG_ENTRIES, 1)]
    same = {"player_id": "a", "game_id": "", "preset": "", "no_guess": False, "first_click": ""}
    same |= {"won": True, "finished_at": 0}
    rows = [
        same | {"ranked_ms": cost, "clicks": min(cost, MAX_LOG_ENTRIES), "bbbv": bbbv}
        for cost, bbbv in [*wins, (2**62, 1)]
    ]
    migrate(parse_url(database_url))
    with operating_on(parse_url(database_url)) as connection:
        connection.execute(insert(players), {"id": "a", "bot": False, "created_at": 0})
        connection.execute(insert(results), rows)
        for measure, cost in [(Measure.SPEED, "ranked_ms"), (Measure.EFFICIENCY, "clicks")]:
            query = select(Ranking(measure, no_flags=False).score).order_by(results.c.key)
            scores = connection.scalars(query).all()
            assert max(scores) < 10**18
            ratios = [Fraction(min(row[cost], MAX_SCORED_MS), row["bbbv"]) for row in rows]
            assert list(map(sorted(scores).index, scores)) == list(
                map(sorted(ratios).index, ratios)
            )


@pytest.mark.sqlite_only
def test_the_cache_drops_the_orders_that_were_used_least_recently(
    start_api, database_url, monkeypatch
):
    club = Club(start_api(database_url), monkeypatch)
    for name, ms in [("a", 100), ("b", 200)]:
        club.win(club.join(name), ms)
    computed, real = [], periods._read_order

    def noting(connection, board):
        computed.append(board.ranking.measure)
        return real(connection, board)

    monkeypatch.setattr(periods, "_read_order", noting)
    monkeypatch.setattr(periods, "MAX_CACHED_ENTRIES", 4)
    for by in ("time", "speed", "time", "efficiency", "time", "speed"):
        assert names(club, period="day", by=by) == "ab"
    assert computed == ["time", "speed", "efficiency", "speed"]
    monkeypatch.setattr(periods, "MAX_CACHED_ENTRIES", 1)
    assert [names(club, period="week") for _ in range(2)] == ["ab", "ab"]
    assert computed[4:] == ["time"]


@pytest.mark.sqlite_only
def test_large_orders_are_refreshed_one_at_a_time(start_api, database_url, monkeypatch):
    club = Club(start_api(database_url, rate_limits=False), monkeypatch)
    monkeypatch.setattr(periods, "MAX_CHECKED_WINS", 0)
    club.win(club.join("a"), 100)

    def boards():
        return {names(club, period="day", **ranking) for ranking in RANKINGS}

    assert boards() == {"a"}
    club.win(club.join("b"), 200)
    monkeypatch.setattr(periods, "MAX_AGE_S", 0)
    with Gate(monkeypatch, periods, "_read_order") as gate:
        assert boards() == {"a"}
        monkeypatch.setattr(periods, "MAX_AGE_S", 600)
    # This order is not cached, so it is computed after every refresh that has been started.
    assert (names(club, period="week"), gate.calls) == ("ab", 2)
    monkeypatch.setattr(periods, "MAX_AGE_S", 0)
    wait_for(lambda: names(club, period="day", by="speed") == "ab")


@pytest.mark.process
@pytest.mark.full_only
def test_prune_keeps_the_game_behind_every_all_time_entry(club):
    club.now = int(time.time() * 1000) - 40 * DAY_MS
    token = club.join("a")
    beaten = club.win(token, 800, QUESTION)
    kept = [
        club.win(token, 100, FLAG),
        club.win(token, 300, QUESTION),
        win_five_clicks(club, token, 200, FLAG),
        win_five_clicks(club, token, 400, QUESTION),
        club.win(token, 900),
    ]
    pruning = ("prune", "--older-than", "30d", "--owned-games")
    assert run_command(*pruning, database_url=club.api.database_url).returncode == 0
    assert club.api.get(beaten.path).status_code == 404
    shown = [club.api.read(BOARD, token, **ranking)["me"]["game_id"] for ranking in RANKINGS]
    assert shown == [game.id for game in (*kept, kept[-1])]
