"""These tests cover lost replies, and servers that are busy, missing or restarting."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from uuid import uuid4

import pytest
from minesweeper import ApiError, Client, ConnectionFailed, OutcomeUnknown
from minesweeper._repeat_rules import WRITES, Repeat

from service.engine.numbered_moves import MAX_SENDERS
from tests.support.bad_network import bad_network
from tests.support.server import Server, wait_for

pytestmark = pytest.mark.sqlite_only

SPEC = Path(__file__).parents[2] / "openapi/openapi.json"
LAYOUT = ["0101", "0000"]


@pytest.fixture
def game(client):
    return client.reveal(client.new_game(layout=LAYOUT).id, 0, 0)


@pytest.fixture
def pauses(monkeypatch):
    """Records the client's pauses, and moves its clock on in place of sleeping."""
    pauses = []
    clock = type("Clock", (), {"sleep": pauses.append, "time": lambda: sum(pauses)})
    monkeypatch.setattr("minesweeper._transport.time", clock)
    monkeypatch.setattr("minesweeper._transport.Call.age_s", property(lambda _: sum(pauses)))
    return pauses


def test_every_write_in_the_spec_has_a_rule_and_the_keyed_ones_agree():
    writes = {
        f"{method.upper()} {path}": "Idempotency-Key" in json.dumps(operation.get("parameters"))
        for path, operations in json.loads(SPEC.read_text("utf-8"))["paths"].items()
        for method, operation in operations.items()
        if method != "get"
    }
    assert writes == {route: rule is Repeat.KEYED for route, rule in WRITES.items()}


@pytest.mark.slow
def test_each_method_acts_once_when_its_reply_is_lost(client, proxy):
    def lost(method, *args, **options):
        proxy.lose_reply()
        return method(*args, **options)

    lost(client.sign_up, uuid4().hex)
    lost(client.new_tournament)
    game = lost(client.new_game, layout=LAYOUT)
    lost(client.reveal, game.id, 0, 0)
    lost(client.reveal, game.id, 0, 0)
    lost(client.flag, game.id, 0, 1)
    lost(client.chord, game.id, 0, 0)
    lost(client.unflag, game.id, 0, 1)
    lost(client.hint, game.id)
    game = lost(client.resign, game.id)
    assert (game.version, game.hints, game.result.idle_clicks) == (6, 1, 1)
    for made in ("games", "tournaments"):
        assert len(client.request("GET", f"/v1/players/me/{made}")["items"]) == 1


def test_the_move_that_ends_a_game_survives_a_lost_reply(client, proxy, game):
    proxy.lose_reply()
    assert client.reveal(game.id, 0, 1).status == "lost"


@pytest.mark.parametrize("lost_replies", [0, 1, 3])
@pytest.mark.parametrize("code", ["out_of_bounds", "start_required", "game_paused", "game_over"])
def test_a_refused_move_raises_the_error_of_its_own_route(api, client, proxy, code, lost_replies):
    game = client.new_game(layout=LAYOUT, start={"row": 0, "col": 0})
    path, cell = f"/v1/games/{game.id}", {"row": 9 if code == "out_of_bounds" else 1, "col": 1}
    if code != "start_required":
        client.reveal(game.id, 0, 0)
    if action := {"game_paused": "pause", "game_over": "resign"}.get(code):
        api.post(f"{path}/{action}")
    for _ in range(lost_replies):
        proxy.lose_reply()
    with pytest.raises(ApiError) as raised:
        client.reveal(game.id, **cell)
    expected = api.post(f"{path}/reveal", json=cell).json()
    assert (raised.value.code, raised.value.detail) == (code, expected["detail"])


def test_a_played_move_is_no_error_if_the_game_is_paused_before_the_repeat(
    api, client, proxy, game
):
    proxy.lose_reply(lambda: api.post(f"/v1/games/{game.id}/pause"))
    assert client.flag(game.id, 0, 1).version == 3


def test_a_refused_move_is_not_lost_if_the_game_resumes_before_the_repeat(api, client, proxy, game):
    api.post(f"/v1/games/{game.id}/pause")
    proxy.lose_reply(lambda: api.post(f"/v1/games/{game.id}/resume"))
    assert client.flag(game.id, 0, 1).flags == 1


def test_a_repeat_does_not_undo_another_players_move(api, client, proxy, game):
    proxy.lose_reply(lambda: api.post(f"/v1/games/{game.id}/unflag", json={"row": 0, "col": 1}))
    game = client.flag(game.id, 0, 1)
    assert (game.flags, game.version) == (0, 3)


def test_a_move_is_played_after_the_game_has_forgotten_the_client(api, client, game):
    moves = [{"action": "unflag", "row": 0, "col": 1}]
    for sender in range(MAX_SENDERS):
        body = {"sender": str(sender), "seq": 1, "moves": moves}
        api.post(f"/v1/games/{game.id}/moves", json=body)
    assert client.flag(game.id, 0, 1).flags == 1


def test_threads_that_share_a_client_lose_no_move(api):
    with Client(str(api.base_url)) as client, ThreadPoolExecutor(4) as pool:
        game = client.new_game(preset="expert")
        list(pool.map(lambda col: client.flag(game.id, 0, col), range(30)))
        assert client.get_game(game.id).flags == 30


def test_resigning_twice_is_still_an_error(client, game):
    client.resign(game.id)
    with pytest.raises(ApiError, match="game_over"):
        client.resign(game.id)


@pytest.mark.parametrize("status", [None, 502, 503])
def test_any_other_write_is_not_repeated_once_it_may_have_arrived(client, proxy, game, status):
    if status is None:
        proxy.lose_reply()
    else:
        proxy.refuse(status, "unavailable")
    proxy.seen.clear()
    with pytest.raises(OutcomeUnknown, match="outcome is unknown"):
        client.request("POST", f"/v1/games/{game.id}/pause")
    assert len(proxy.seen) == 1


def test_any_write_is_repeated_after_a_429_and_its_wait(client, proxy, game, pauses):
    proxy.refuse(429, "rate_limited", "60")
    assert client.request("POST", f"/v1/games/{game.id}/pause")["status"] == "paused"
    assert pauses == [60]


def test_a_wait_past_the_deadline_is_not_begun(client, proxy, game, pauses, caplog):
    for _ in range(2):
        proxy.refuse(429, "rate_limited", "60")
    with pytest.raises(ApiError, match="rate_limited"):
        client.new_game()
    assert pauses == [60]
    assert caplog.messages == [f"Waiting up to 90 s for {proxy.url} (429 rate_limited)."]


def test_a_key_is_not_repeated_after_the_service_has_forgotten_it(proxy, pauses):
    proxy.refuse(503, "unavailable", "4000")
    with Client(proxy.url, deadline_s=9000) as client, pytest.raises(OutcomeUnknown):
        client.new_game()


def test_a_500_is_tried_only_three_times(client, proxy, game, pauses):
    for _ in range(4):
        proxy.refuse(500, "internal_error")
    with pytest.raises(ApiError, match="internal_error"):
        client.get_game(game.id)
    assert len(proxy.script) == 1


def test_a_server_that_is_not_running_is_reported_at_once(pauses):
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{bound.getsockname()[1]}"
        with Client(url) as client, pytest.raises(ConnectionFailed, match=f"Cannot reach {url}"):
            client.new_game()
    assert pauses == []


def test_a_silent_server_is_given_up_at_the_deadline():
    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        Client(f"127.0.0.1:{silent.getsockname()[1]}", deadline_s=0.05) as client,
        pytest.raises(ConnectionFailed, match="timed out"),
    ):
        client.get_game("any")


@pytest.mark.slow
def test_a_forgiving_game_through_a_bad_network_is_logged_once(api, monkeypatch):
    monkeypatch.setattr("tests.support.bad_network.ROUND_TRIP_MS", (0, 2))
    monkeypatch.setattr("minesweeper._transport._FIRST_PAUSE_S", 0.002)
    with (
        bad_network(api.base_url, seed=1, cut_share=0.2) as network,
        Client(network.url) as client,
    ):
        client.sign_up()
        game, moves = client.new_game(seed=1, forgiving=True), 0
        while game.status in ("ready", "playing"):
            hint = client.hint(game.id)
            game, moves = client.reveal(game.id, hint.row, hint.col), moves + 1
        assert len(client.request("GET", "/v1/players/me/games")["items"]) == 1
    assert network.cuts > 5
    assert (game.status, game.hints, game.version) == ("won", moves, 2 * moves)
    assert game.result.idle_clicks == 0


@pytest.mark.process
@pytest.mark.full_only
def test_writes_wait_for_a_server_that_restarts(sqlite_url, caplog):
    with Server(sqlite_url) as first, Client(first.url) as client, ThreadPoolExecutor() as pool:
        game = client.reveal(client.new_game(layout=LAYOUT).id, 0, 0)
        other = client.reveal(client.new_game(layout=LAYOUT).id, 0, 0)
        first.kill()
        # A pause is not safe to repeat, but an attempt that found no server was certainly not sent.
        pause = pool.submit(client.request, "POST", f"/v1/games/{other.id}/pause")
        move = pool.submit(client.flag, game.id, 0, 1)
        wait_for(lambda: "Waiting up to" in caplog.text)
        with Server(sqlite_url, "--port", first.api.base_url.port):
            assert move.result().board == ["1#**", "****"]
            assert pause.result()["status"] == "paused"
