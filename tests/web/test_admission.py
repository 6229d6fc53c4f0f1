"""Heavy work takes turns, and nothing light waits for it."""

import asyncio
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from service.features.challenges import service as challenge_service
from service.features.games import repository
from service.features.games.store import GameStore
from service.features.live import game_source
from service.features.rankings import all_time
from service.runtime import fair_queue, process_pool
from service.runtime.accounts import on_behalf_of
from service.settings import Settings
from service.web import admission
from service.web.admission import PacingMiddleware
from service.web.connection_limit import ConnectionLimit
from tests.support.api import ok, refused
from tests.support.concurrency import at_once
from tests.support.gate import Gate
from tests.support.server import wait_for

BOARD = "/v1/leaderboards/expert"


@pytest.fixture
def server(start_api, sqlite_url):
    return start_api(sqlite_url, trusted_proxies="127.0.0.1")


def address(number):
    return {"X-Forwarded-For": f"127.0.1.{number}"}


def test_reads_and_health_never_wait_behind_lists(server, monkeypatch):
    game = server.game()
    with ThreadPoolExecutor(40) as clients, Gate(monkeypatch, all_time, "ranking") as gate:
        lists = [clients.submit(server.get, BOARD, headers=address(n % 10)) for n in range(40)]
        wait_for(lambda: gate.calls == 3)
        assert game.do("flag", 0, 0)["version"] == game.read()["version"] == 1
        ok(server.get("/health"))
        assert gate.calls == 3
    assert {reply.result().status_code for reply in lists} == {200}


def test_one_address_takes_one_turn_at_a_time(server, monkeypatch):
    with ThreadPoolExecutor(3) as clients, Gate(monkeypatch, all_time, "ranking") as gate:
        lists = [clients.submit(server.get, BOARD) for _ in range(3)]
        wait_for(lambda: gate.calls)
        ok(server.get(f"{server.game().path}/moves", headers=address(1)))
        assert gate.calls == 1
    assert {reply.result().status_code for reply in lists} == {200}


def test_a_challenge_is_read_while_all_the_slow_readers_are_busy(server, monkeypatch):
    token, daily = server.player()["token"], server.daily()
    game = daily.enter(token)
    with ThreadPoolExecutor(3) as clients, Gate(monkeypatch, all_time, "ranking") as gate:
        for number in range(3):
            clients.submit(server.get, BOARD, headers=address(number))
        wait_for(lambda: gate.calls == 3)
        assert (daily.read(token)["game_id"], server.daily().created["entrants"]) == (game.id, 1)
        with server.events(challenge=[daily.id]) as events:
            assert next(events)[1]["challenge"]["id"] == daily.id


def test_a_days_first_requests_hold_nothing_and_share_one_attempt(server, monkeypatch):
    real, attempts, solver_is_free = challenge_service.lay_board, [], threading.Event()

    async def lay_board(*arguments):
        attempts.append(arguments)
        await asyncio.to_thread(solver_is_free.wait, 30)
        return await real(*arguments)

    monkeypatch.setattr(challenge_service, "lay_board", lay_board)
    with ThreadPoolExecutor(12) as clients:
        path = "/v1/challenges/daily/beginner"
        asked = [clients.submit(server.get, path, headers=address(n)) for n in range(12)]
        wait_for(lambda: attempts)
        for number in range(12):
            ok(server.get(BOARD, headers=address(number)))
        solver_is_free.set()
    assert (len({ok(reply.result())["id"] for reply in asked}), len(attempts)) == (1, 1)


def test_past_the_wait_it_is_a_503(start_api, sqlite_url, monkeypatch):
    monkeypatch.setattr(fair_queue, "WAIT_S", 0.05)
    api = start_api(sqlite_url)
    with ThreadPoolExecutor(1) as client, Gate(monkeypatch, all_time, "ranking") as gate:
        client.submit(api.get, BOARD)
        wait_for(lambda: gate.calls)
        refused(api.get(BOARD), 503, "unavailable")


def test_heavy_moves_take_turns_before_they_reach_the_writer(server, monkeypatch):
    real, running, most = GameStore.update, set(), []

    async def counted(store, *arguments, **keywords):
        ticket = object()
        running.update([] if "max_area" in keywords else [ticket])
        most.append(len(running))
        try:
            return await real(store, *arguments, **keywords)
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


def test_a_review_loads_its_log_only_when_a_worker_is_free(start_api, sqlite_url, monkeypatch):
    monkeypatch.setattr(process_pool, "WORKERS", 0)
    monkeypatch.setattr(process_pool, "_WAIT_S", 0.05)
    api = start_api(sqlite_url)
    game = api.game("001")
    game.do("reveal", 0, 0)
    with Gate(monkeypatch, repository, "reveals_and_chords") as gate:
        refused(api.get(f"{game.path}/review"), 503, "unavailable")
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
    monkeypatch.setattr("service.features.games.service._MEDIUM_FOR_S", 600)
    wide, small = server.game(rows=16, cols=30, mines=1, first_click="opening"), server.game()
    wide.do("reveal", 0, 0)
    monkeypatch.setattr(fair_queue, "MAX_WAITING_PER_CLIENT", 0)
    refused(small.send("reveal", 0, 0), 503, "unavailable")
    small.do("flag", 0, 1)
    ok(server.post(f"{small.path}/reveal", json={"row": 0, "col": 0}, headers=address(1)))


@pytest.mark.parametrize("size", [{"rows": 24, "cols": 30}, {"rows": 16, "cols": 30}])
def test_classmates_medium_moves_wait_for_a_commit_together(server, monkeypatch, size):
    monkeypatch.setattr("service.features.games.service._MEDIUM_FOR_S", 600)
    games = [server.game(**size, mines=200) for _ in range(8)]
    server.game(**size, mines=1, first_click="opening").do("reveal", 0, 0)
    real, all_eight = GameStore.update, asyncio.Barrier(8)

    async def together(*arguments, **keywords):
        await asyncio.wait_for(all_eight.wait(), 20)
        return await real(*arguments, **keywords)

    monkeypatch.setattr(GameStore, "update", together)
    assert at_once(lambda game: game.do("reveal", 0, 0)["version"], games) == [1] * 8


@pytest.mark.anyio
@pytest.mark.parametrize(("host", "started"), [("127.0.0.1", 3), ("127.0.0.2", 1)])
async def test_a_proxys_connections_do_not_share_one_turn_at_parsing(host, started):
    limit, calls = ConnectionLimit(Settings(trusted_proxies="127.0.0.1").trusted_proxies), []
    for port in range(3):
        limit.call_in_turn(SimpleNamespace(client=(host, port)), lambda: calls.append(host))
    await asyncio.sleep(0)
    assert len(calls) == started


async def status_of(pacing, client, **scope):
    sent = []

    async def send(message):
        sent.append(message)

    await on_behalf_of(
        client, pacing({"type": "http", "client": client, "headers": [], **scope}, None, send)
    )
    return sent[0]["status"]


def paced(pacing, client, **scope):
    return asyncio.ensure_future(status_of(pacing, client, **scope))


@pytest.fixture
def started():
    return []


@pytest.fixture
def pacing(started):
    async def app(scope, _receive, send):
        started.append(scope["client"])
        await send({"status": 200})

    return PacingMiddleware(app)


@pytest.mark.anyio
async def test_a_flood_starts_one_at_a_time_and_holds_up_no_other_client(pacing, started):
    await asyncio.gather(*(paced(pacing, client) for client in "a" * 50 + "b"))
    assert started.index("b") == admission._STARTS_PER_CLIENT


@pytest.mark.anyio
async def test_a_thread_gets_the_interpreter_lock_during_a_flood(pacing):
    woken, usual = threading.Event(), sys.getswitchinterval()
    thread = threading.Thread(target=woken.wait)
    thread.start()
    # Now no thread takes the lock by force, and a new client's request never waits for the loop.
    sys.setswitchinterval(100)
    try:
        woken.set()
        for client in range(20_000):
            await status_of(pacing, str(client))
            if not thread.is_alive():
                return
        pytest.fail("the thread never ran")
    finally:
        sys.setswitchinterval(usual)
        thread.join()


@pytest.mark.anyio
async def test_the_wait_to_start_is_bounded_and_a_cancelled_one_leaks_nothing(pacing, monkeypatch):
    flood = [paced(pacing, "a") for _ in range(50)]
    await asyncio.sleep(0)
    for request in flood:
        request.cancel()
    await asyncio.wait(flood)
    monkeypatch.setattr(fair_queue, "MAX_WAITING_PER_CLIENT", 2)
    await asyncio.sleep(0.01)
    statuses = await asyncio.gather(*(paced(pacing, "a") for _ in range(50)))
    assert (statuses.count(200), set(statuses)) == (admission._STARTS_PER_CLIENT + 2, {200, 503})
