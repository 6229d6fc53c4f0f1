"""These tests check that clients take turns at costly work, and that cheap requests do not wait."""

import asyncio
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from service.db import write_queue
from service.features.challenges import service as challenge_service
from service.features.coach import service as coach_service
from service.features.games import updates
from service.features.games.store import GameStore
from service.features.live import game_source
from service.features.rankings import all_time
from service.runtime import cooldowns, fair_queues, process_pool
from service.runtime.request_context import run_in_background
from service.settings import Settings
from service.web.connection_limit import ConnectionLimit
from service.web.scheduling import LoopScheduler
from tests.support.api import listed, ok, refused
from tests.support.clients import as_client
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
    with ThreadPoolExecutor(40) as clients, Gate(monkeypatch, all_time, "leaderboard") as gate:
        lists = [clients.submit(server.get, BOARD, headers=address(n % 10)) for n in range(40)]
        wait_for(lambda: gate.calls == 3)
        assert game.do("flag", 0, 0)["version"] == game.read()["version"] == 1
        ok(server.get("/health"))
        assert gate.calls == 3
    assert {reply.result().status_code for reply in lists} == {200}


def test_one_address_takes_one_turn_at_a_time(server, monkeypatch):
    with ThreadPoolExecutor(3) as clients, Gate(monkeypatch, all_time, "leaderboard") as gate:
        lists = [clients.submit(server.get, BOARD) for _ in range(3)]
        wait_for(lambda: gate.calls)
        ok(server.get(f"{server.game().path}/moves", headers=address(1)))
        assert gate.calls == 1
    assert {reply.result().status_code for reply in lists} == {200}


def test_a_challenge_is_read_while_all_the_query_threads_are_busy(server, monkeypatch):
    token, daily = server.player()["token"], server.daily()
    game = daily.enter(token)
    with ThreadPoolExecutor(3) as clients, Gate(monkeypatch, all_time, "leaderboard") as gate:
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
    monkeypatch.setattr(fair_queues, "MAX_WAIT_S", 0.05)
    api = start_api(sqlite_url)
    with ThreadPoolExecutor(1) as client, Gate(monkeypatch, all_time, "leaderboard") as gate:
        client.submit(api.get, BOARD)
        wait_for(lambda: gate.calls)
        refused(api.get(BOARD), 503, "unavailable")


def test_clients_take_turns_at_a_costly_route(start_api, sqlite_url, monkeypatch):
    monkeypatch.setattr(fair_queues, "MAX_WAIT_S", 0.05)
    api = start_api(sqlite_url, trusted_proxies="127.0.0.1")
    path, real = f"{api.game().path}/board.txt", GameStore.load
    is_loading, may_end = threading.Event(), threading.Event()

    async def load_first_slowly(*arguments):
        if not is_loading.is_set():
            is_loading.set()
            await asyncio.to_thread(may_end.wait, 30)
        return await real(*arguments)

    monkeypatch.setattr(GameStore, "load", load_first_slowly)
    with ThreadPoolExecutor(1) as client:
        first = client.submit(api.get, path)
        is_loading.wait(30)
        refused(api.get(path), 503, "unavailable")
        assert api.get(path, headers=address(1)).status_code == 200
        may_end.set()
    assert first.result().status_code == 200


def test_few_long_running_requests_run_at_once_and_they_hold_up_nothing_else(
    start_api, sqlite_url, monkeypatch
):
    monkeypatch.setattr(fair_queues, "MAX_WAIT_S", 0.05)
    monkeypatch.setattr("service.web.scheduling._LONG_RUNNING_SLOTS", 8)
    api = start_api(sqlite_url, trusted_proxies="127.0.0.1")
    game, real, running, may_end = api.game(), GameStore.update_many, [], threading.Event()

    async def update_slowly(*arguments):
        running.append(arguments)
        await asyncio.to_thread(may_end.wait, 30)
        async for outcome in real(*arguments):
            yield outcome

    def play(number):
        body = {"games": [{"id": game.id, "moves": listed([("flag", 0, 0)])}]}
        return api.post("/v1/moves", json=body, headers=address(number))

    monkeypatch.setattr(GameStore, "update_many", update_slowly)
    with ThreadPoolExecutor(8) as clients, ExitStack() as stack:
        stack.callback(may_end.set)
        sent = [clients.submit(play, 0) for _ in range(2)]
        wait_for(lambda: len(running) == 2)
        refused(play(0), 503, "unavailable")
        # A waiting body is not parsed yet, since it would then take far more memory.
        refused(api.post("/v1/moves", content="[", headers=address(0)), 503, "unavailable")
        sent += [clients.submit(play, number) for number in range(1, 7)]
        wait_for(lambda: len(running) == 8)
        refused(play(7), 503, "unavailable")
        assert api.get(f"{game.path}/board.txt", headers=address(0)).status_code == 200
        assert game.do("flag", 0, 1)["version"] == 1
    assert {reply.result().status_code for reply in sent} == {200}


def test_a_review_loads_its_log_only_when_a_worker_is_free(start_api, sqlite_url, monkeypatch):
    monkeypatch.setattr(process_pool, "WORKERS", 0)
    monkeypatch.setattr(process_pool, "_WAIT_S", 0.05)
    api = start_api(sqlite_url)
    game = api.game("001")
    game.do("reveal", 0, 0)
    with Gate(monkeypatch, coach_service, "reveals_and_chords") as gate:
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


@pytest.fixture
def endless_cooldowns(monkeypatch):
    """Makes cooldowns so long that a client's next move after a large reveal ends in a 503."""
    monkeypatch.setattr(updates, "_CELL_COST_S", 1)
    monkeypatch.setattr(cooldowns, "_BURST_S", 100)
    monkeypatch.setattr(cooldowns, "_MAX_COOLDOWN_S", 600)
    monkeypatch.setattr(cooldowns, "_ACTIVE_FOR_S", 600)
    monkeypatch.setattr(write_queue, "MAX_WAIT_S", 0.5)
    monkeypatch.setattr("service.web.middleware._CHEAP_S", 10)


def open_wide(api):
    game = api.game(rows=16, cols=30, mines=1, first_click="opening")
    game.do("reveal", 0, 0)


@pytest.mark.usefixtures("endless_cooldowns")
def test_a_costly_move_delays_only_its_own_client(server):
    game = server.game()
    ok(server.get(game.path, headers=address(1)))
    open_wide(server)
    refused(game.send("flag", 0, 0), 503, "unavailable")
    flag = server.post(f"{game.path}/flag", json={"row": 0, "col": 1}, headers=address(1))
    assert ok(flag)["version"] == game.read()["version"] == 1


@pytest.mark.usefixtures("endless_cooldowns")
def test_long_batches_do_not_delay_single_moves_from_the_same_address(server):
    bots_game = server.game(rows=16, cols=30, mines=1, first_click="opening")
    long_batch = [("reveal", 0, 0)] * 33
    ok(server.get(bots_game.path, headers=address(1)))
    ok(bots_game.batch(*long_batch))
    game = server.game()
    refused(game.batch(*long_batch), 503, "unavailable")
    assert game.do("flag", 0, 0)["version"] == 1


@pytest.mark.usefixtures("endless_cooldowns")
def test_reads_of_a_game_are_paced_only_while_another_client_is_active(server, monkeypatch):
    game, real, paced = server.game(), LoopScheduler.pace, []
    monkeypatch.setattr(LoopScheduler, "pace", lambda self: paced.append(self) or real(self))
    game.read()
    assert not paced
    for _ in range(2):
        ok(server.get(game.path, headers=address(1)))
    game.do("flag", 0, 0)
    game.read()
    assert len(paced) == 3


@pytest.mark.usefixtures("endless_cooldowns")
def test_no_cooldown_follows_beside_health_checks_and_other_costly_work(server):
    ok(server.get("/health", headers=address(1)))
    open_wide(server)
    wide = server.game(rows=16, cols=30, mines=1, first_click="opening")
    ok(server.post(f"{wide.path}/reveal", json={"row": 0, "col": 0}, headers=address(2)))
    open_wide(server)
    assert server.game().do("flag", 0, 0)["version"] == 1


@pytest.mark.usefixtures("endless_cooldowns")
def test_twin_games_answer_alike_when_the_queues_are_full(server, monkeypatch):
    """The same reveal would open one cell of the first game, and nearly all of the second."""
    twins = [server.game(f"{first}{'0' * 98}/{'0' * 99}1") for first in ("01", "00")]
    ok(server.get(twins[0].path, headers=address(1)))

    def answers(send):
        replies = [send(game) for game in twins]
        return [(reply.status_code, reply.json()["detail"]) for reply in replies]

    # A batch that the rules refuse costs the same on both, and starts no cooldown.
    first, second = answers(lambda game: game.batch(("reveal", 0, 0), ("reveal", 9, 9)))
    assert (first[0], first) == (422, second)
    with monkeypatch.context() as patches:
        patches.setattr(fair_queues, "MAX_WAITING_PER_CLIENT", 0)
        first, second = answers(lambda game: game.send("reveal", 0, 0))
        assert (first[0], first) == (503, second)
    open_wide(server)
    first, second = answers(lambda game: game.send("reveal", 0, 0))
    assert (first[0], first) == (503, second)
    assert [game.read()["version"] for game in twins] == [0, 0]


@pytest.mark.anyio
@pytest.mark.parametrize(("host", "started"), [("127.0.0.1", 3), ("127.0.0.2", 1)])
async def test_a_proxys_connections_do_not_share_one_turn_at_parsing(host, started):
    limit, calls = ConnectionLimit(Settings(trusted_proxies="127.0.0.1").trusted_proxies), []
    for port in range(3):
        limit.call_in_turn(SimpleNamespace(client=(host, port)), lambda: calls.append(host))
    await asyncio.sleep(0)
    assert len(calls) == started


@pytest.mark.anyio
async def test_a_flood_starts_one_at_a_time_and_holds_up_no_other_client():
    scheduler, started = LoopScheduler(), []

    async def request(client):
        await scheduler.pace()
        started.append(client)

    await asyncio.gather(*(as_client(client, request(client)) for client in "a" * 50 + "b"))
    assert started.index("b") == 1


@pytest.mark.anyio
async def test_a_thread_gets_the_interpreter_lock_during_a_flood():
    scheduler = LoopScheduler()
    woken, usual = threading.Event(), sys.getswitchinterval()
    thread = threading.Thread(target=woken.wait)
    thread.start()
    # With this interval, no thread takes the interpreter lock by force. Each request has a new
    # client, so it never waits for the event loop either.
    sys.setswitchinterval(100)
    try:
        woken.set()
        for client in range(20_000):
            await run_in_background(str(client), scheduler.pace())
            if not thread.is_alive():
                return
        pytest.fail("the thread never ran")
    finally:
        sys.setswitchinterval(usual)
        thread.join()


@pytest.mark.anyio
async def test_requests_that_are_cancelled_while_they_wait_to_start_hold_up_no_later_one():
    scheduler = LoopScheduler()
    flood = [as_client("a", scheduler.pace()) for _ in range(50)]
    await asyncio.sleep(0)
    for request in flood:
        request.cancel()
    later = as_client("a", scheduler.pace())
    await asyncio.wait([*flood, later], timeout=30)
    assert (later.done(), sum(request.cancelled() for request in flood)) == (True, 49)
