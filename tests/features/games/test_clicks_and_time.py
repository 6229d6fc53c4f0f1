"""Idle clicks, and a clock that is fair to the player."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from service.db.connections import operating_on, transaction
from service.db.urls import parse_url
from service.features.games.update_sql import lock
from service.runtime import clock
from tests.support.api import ok
from tests.support.server import wait_for

LAYOUT = "0001/0000/0001"


def test_ten_chords_that_do_nothing_count_against_the_ioe(api):
    game = api.game(LAYOUT)
    game.do("reveal", 0, 0)
    for _ in range(10):
        assert game.do("chord", 1, 2)["version"] == 1
    result = game.do("reveal", 1, 3)["result"]
    assert (result["efficiency"], result["idle_clicks"], result["ioe"]) == (1, 10, 2 / 12)
    assert len(game.log()) == 2


def test_idle_clicks_count_by_any_route_but_only_while_playing(api):
    game = api.game(token=api.player()["token"], preset="expert")
    game.do("unflag", 0, 0)
    game.do("reveal", 0, 0)
    game.do("reveal", 0, 0)
    assert ok(game.batch(("flag", 0, 0), ("reveal", 0, 0)))["ranked"], "it logged no move"
    ok(game.batch(("flag", 0, 0), ("flag", 99, 0), sender="a", seq=1))
    assert game.batch(("flag", 0, 0), ("flag", 99, 0)).status_code == 422
    assert game.do("resign")["result"]["idle_clicks"] == 4


def test_an_idle_click_sends_no_event(api):
    game = api.game(LAYOUT)
    game.do("reveal", 0, 0)
    with game.events() as events:
        next(events)
        game.do("reveal", 0, 0)
        game.do("flag", 0, 3)
        assert next(events)["version"] == 2


def test_a_wait_for_the_database_is_not_on_the_players_clock(api, monkeypatch):
    now, reads = [1_800_000_000_000], []
    monkeypatch.setattr(clock, "now_ms", lambda: (reads.append(1), now[0])[1])
    game = api.game(LAYOUT)
    game.do("reveal", 0, 0)
    now[0] += 700
    with ThreadPoolExecutor(1) as player:
        with operating_on(parse_url(api.database_url)) as rival, transaction(rival):
            lock(rival, [game.id])
            reads.clear()
            winning = player.submit(game.do, "reveal", 1, 3)
            wait_for(lambda: reads)
            time.sleep(0.05)
            now[0] += 2_000
        assert (winning.result()["status"], winning.result()["elapsed_ms"]) == ("won", 700)


def test_a_move_is_timed_at_the_last_byte_of_its_body(api, monkeypatch):
    now = [1_800_000_000_000]
    monkeypatch.setattr(clock, "now_ms", lambda: now[0])
    game = api.game(LAYOUT)
    game.do("reveal", 0, 0)

    def slow_body():
        yield b'{"row": 1, '
        time.sleep(0.05)
        now[0] += 5_000
        yield b'"col": 3}'

    assert ok(api.post(f"{game.path}/reveal", content=slow_body()))["elapsed_ms"] == 5_000


@pytest.mark.parametrize(
    ("step_ms", "batch", "reason"),
    [(-1_000, False, None), (-1_001, False, "clock_error"), (-60_000, True, "batched")],
)
def test_a_clock_that_steps_back_unranks_the_game(api, monkeypatch, step_ms, batch, reason):
    now = [1_800_000_000_000]
    monkeypatch.setattr(clock, "now_ms", lambda: now[0])
    game = api.game(token=api.player()["token"], preset="expert")
    game.do("flag", 0, 0)
    now[0] += step_ms
    reply = ok(game.batch(("flag", 0, 1))) if batch else game.do("flag", 0, 1)
    assert reply["unranked_reason"] == game.read()["unranked_reason"] == reason
