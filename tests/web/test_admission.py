"""Heavy work takes turns, and nothing light waits for it."""

import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from service.features.games import repository
from service.features.games.store import GameStore
from service.features.live import game_source
from service.features.rankings import all_time
from service.web import admission
from tests.support.api import ok, refused
from tests.support.server import wait_for

BOARD = "/v1/leaderboards/expert"


@pytest.fixture
def server(start_api, sqlite_url):
    return start_api(sqlite_url, trusted_proxies="127.0.0.1")


def address(number):
    return {"X-Forwarded-For": f"127.0.1.{number}"}


class Gate:
    """Holds the calls of a function until the block ends."""

    def __init__(self, monkeypatch, owner, name):
        self.calls, self._open, real = 0, threading.Event(), getattr(owner, name)

        def held(*arguments):
            self.calls += 1
            self._open.wait(30)
            return real(*arguments)

        monkeypatch.setattr(owner, name, held)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._open.set()


def test_reads_and_health_never_wait_behind_lists(server, monkeypatch):
    game = server.game()
    with ThreadPoolExecutor(40) as clients, Gate(monkeypatch, all_time, "ranking") as gate:
        lists = [clients.submit(server.get, BOARD, headers=address(n % 10)) for n in range(40)]
        wait_for(lambda: gate.calls == 3)
        assert game.do("flag", 0, 0)["version"] == game.read()["version"] == 1
        ok(server.get("/health"))
        assert gate.calls == 3
    assert {reply.result().status_code for reply in lists} == {200}


def test_one_address_takes_one_turn_and_one_that_left_takes_none(server, monkeypatch):
    with ThreadPoolExecutor(1) as client, Gate(monkeypatch, all_time, "ranking") as gate:
        first = client.submit(server.get, BOARD)
        wait_for(lambda: gate.calls)
        with pytest.raises(httpx.ReadTimeout):
            server.get(BOARD, timeout=0.1)
        ok(server.get(f"{server.game().path}/moves", headers=address(1)))
    ok(first.result())
    ok(server.get(BOARD))
    assert gate.calls == 2


def test_past_the_wait_it_is_a_503(start_api, sqlite_url, monkeypatch):
    monkeypatch.setattr(admission, "_WAIT_S", 0.05)
    api = start_api(sqlite_url)
    with ThreadPoolExecutor(1) as client, Gate(monkeypatch, all_time, "ranking") as gate:
        client.submit(api.get, BOARD)
        wait_for(lambda: gate.calls)
        refused(api.get(BOARD), 503, "unavailable")


def test_heavy_moves_take_turns_before_they_reach_the_writer(server, monkeypatch):
    real, running, most = GameStore.update, set(), []

    async def counted(store, *arguments, **limits):
        ticket = object()
        running.update([] if limits else [ticket])
        most.append(len(running))
        try:
            return await real(store, *arguments, **limits)
        finally:
            running.discard(ticket)

    games = [server.game(rows=40, cols=40, mines=900) for _ in range(8)]
    small = server.game()
    monkeypatch.setattr(GameStore, "update", counted)
    with ThreadPoolExecutor(16) as clients:
        sent = [clients.submit(game.send, "reveal", 0, 0) for game in games]
        sent += [
            clients.submit(small.batch, *[("flag", n, col) for col in range(9)]) for n in range(8)
        ]
    assert {reply.result().status_code for reply in sent} == {200}
    assert (max(most), small.read()["version"]) == (1, 72)
    assert [game.read()["version"] for game in games] == [1] * 8


def test_a_review_loads_its_log_only_when_a_worker_is_free(server, monkeypatch):
    game = server.game("001")
    game.do("reveal", 0, 0)
    path = f"{game.path}/review"
    ok(server.get(path))
    monkeypatch.setattr("service.runtime.fair_queue.MAX_WAITING", 0)
    with Gate(monkeypatch, repository, "reveals_and_chords") as gate:
        refused(server.get(path), 503, "unavailable")
    assert gate.calls == 0


def test_an_event_is_drawn_once_for_all_its_watchers(server, monkeypatch):
    game = server.game()
    with game.events() as first, game.events() as second, server.events(game.id) as third:
        assert all(next(events) for events in (first, second, third))
        with Gate(monkeypatch, game_source, "game_reply") as drawn:
            pass
        game.do("flag", 0, 0)
        assert next(first) == next(second) == next(third)[1]
    assert drawn.calls == 1


def test_after_a_move_that_opened_much_its_clients_moves_take_turns(server, monkeypatch):
    monkeypatch.setattr("service.runtime.fair_queue._MARK_S", 600)
    wide, small = server.game(rows=16, cols=30, mines=1, first_click="opening"), server.game()
    wide.do("reveal", 0, 0)
    monkeypatch.setattr("service.runtime.fair_queue.MAX_WAITING", 0)
    refused(small.send("reveal", 0, 0), 503, "unavailable")
    small.do("flag", 0, 1)
    ok(server.post(f"{small.path}/reveal", json={"row": 0, "col": 0}, headers=address(1)))


def test_an_address_has_two_requests_worked_on_and_holds_up_no_other(server, monkeypatch):
    monkeypatch.setattr(admission, "_MAX_ACTIVE_S", 600)
    game = server.game()
    with ThreadPoolExecutor(8) as clients, Gate(monkeypatch, repository, "get") as gate:
        reads = [clients.submit(server.get, game.path) for _ in range(8)]
        wait_for(lambda: gate.calls == 2)
        ok(server.get("/health", headers=address(1)))
        assert (game.do("flag", 0, 0)["version"], gate.calls) == (1, 2)
    assert {reply.result().status_code for reply in reads} == {200}
