"""These tests cover the files and requests that an import refuses, and the limits on imports."""

import socket
from contextlib import ExitStack
from uuid import uuid4

import pytest

from service.features.games import repository
from service.features.replays.transfer import ENTRIES_PER_PAGE
from service.web.uploads import MAX_FILE_BYTES
from tests.support.api import invalid, ok, refused
from tests.support.replay_files import LOST_GAME, evf_file, long_game, send_replay
from tests.support.server import Server, descendants, wait_for
from tests.support.sql import query

pytestmark = pytest.mark.process

UPLOAD_HEAD = b"POST /v1/replays?format=evf HTTP/1.1\r\nHost: x\r\n"
# Each case has a file, its format, and words that the refusal must have.
UNREADABLE = {
    "empty": (b"", "avf", "empty"),
    "cut by a byte": (LOST_GAME[:-1], "evf", "is complete"),
    "cut in its header": (LOST_GAME[:9], "evf", "is complete"),
    "mislabelled as AVF": (LOST_GAME, "avf", "as an AVF replay"),
    "mislabelled as RMV": (LOST_GAME, "rmv", "as an RMV replay"),
    "an MVF of 2007": (b"\x11Minesweeper Clone\x092004-2007" + bytes(99), "mvf", "2006 and 2007"),
    "cells of no size": (LOST_GAME[:7] + b"\0" + LOST_GAME[8:], "evf", "cannot be read"),
    "too wide": (evf_file("1" + "0" * 100, "left 0 1"), "evf", "at most 100 rows"),
    "no mine": (evf_file("00", "left 0 0", won=True), "evf", "at least one mine"),
    "only mines": (evf_file("11", "left 0 0"), "evf", "one safe cell"),
    "recursive chords": (evf_file("010", "left 0 0", mode=11), "evf", "game mode"),
    "no click": (evf_file("010", "mv 0 0"), "evf", "No click"),
    "only a flag": (evf_file("010", "right 0 0"), "evf", "No click"),
    "a false win": (evf_file("010", "left 0 0", won=True), "evf", "outcome"),
    "a false loss": (evf_file("01", "left 0 0"), "evf", "outcome"),
}


def test_bad_files_are_refused_with_their_cause_and_leave_nothing_behind(sqlite_url):
    with Server(sqlite_url) as server:
        api, processes = server.api, descendants(server.process.pid)
        for name, (file, replay_format, words) in UNREADABLE.items():
            problem = refused(send_replay(api, file, None, replay_format), 422, "unreadable_replay")
            assert words in problem["detail"], name
        assert descendants(server.process.pid) == processes
        # This folder is both the server's working directory and its folder for temporary files.
        assert list(server.log_path.parent.iterdir()) == [server.log_path]
        assert query(sqlite_url, "SELECT id FROM games") == []
        ok(send_replay(api, LOST_GAME), 201)
        assert {line["level"] for line in server.log()} == {"info"}


@pytest.mark.sqlite_only
def test_the_format_is_required_in_any_case_and_is_the_only_parameter(api):
    def send(query):
        return api.post(f"/v1/replays{query}", content=LOST_GAME)

    assert invalid(send("")) == [("/query/format", "missing")]
    assert invalid(send("?format=mbf")) == [("/query/format", "invalid")]
    assert invalid(send("?format=evf&name=x")) == [("/query/name", "unknown_field")]
    ok(send("?format=EVF"), 201)


@pytest.mark.sqlite_only
def test_the_usual_mistakes_with_curl_get_advice(api):
    form = {"content_type": "application/x-www-form-urlencoded"}
    ok(send_replay(api, LOST_GAME, **form), 201)
    # `curl -d` drops the line breaks and zero bytes of a file.
    stripped = send_replay(api, LOST_GAME.translate(None, b"\0\r\n"), **form)
    assert "--data-binary" in refused(stripped, 422, "unreadable_replay")["detail"]
    intact = send_replay(api, b"This is\nno replay.", **form)
    assert "--data-binary" not in refused(intact, 422, "unreadable_replay")["detail"]
    multipart = api.post("/v1/replays?format=evf", files={"file": LOST_GAME})
    assert invalid(multipart) == [("/header/Content-Type", "invalid")]


@pytest.mark.sqlite_only
def test_the_size_limit_holds_with_and_without_a_content_length(api):
    largest = LOST_GAME.ljust(MAX_FILE_BYTES, b"\0")
    ok(send_replay(api, largest), 201)
    ok(send_replay(api, iter([largest[:9], largest[9:]])), 201)
    for body in (largest + b"\0", iter([largest, b"\0"])):
        problem = refused(send_replay(api, body, accept_language="zh"), 413, "body_too_large")
        assert "2,097,152 字节" in problem["detail"]


def begin_upload(stack, api, length):
    """Sends only the head of an upload, which asks the server to say when it wants the file."""
    sock = stack.enter_context(socket.create_connection(("127.0.0.1", api.base_url.port), 30))
    sock.sendall(UPLOAD_HEAD + b"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n" % length)
    return sock


def test_a_file_is_not_read_if_it_is_too_large_or_its_client_has_two_open(
    start_api, sqlite_url, monkeypatch
):
    monkeypatch.setattr("service.runtime.fair_queues.MAX_WAIT_S", 0.2)
    api = start_api(sqlite_url)
    with ExitStack() as stack:
        lengths = [MAX_FILE_BYTES + 1, *[MAX_FILE_BYTES] * 3]
        statuses = [begin_upload(stack, api, length).recv(12)[-3:] for length in lengths]
        assert statuses == [b"413", b"100", b"100", b"503"]
        ok(send_replay(api, LOST_GAME, x_forwarded_for="127.0.0.2"), 201)
    wait_for(lambda: send_replay(api, LOST_GAME).status_code == 201)


def send_zeros(sock, megabytes):
    for _ in range(16 * megabytes):
        sock.sendall(bytes(2**16))


@pytest.mark.sqlite_only
def test_a_file_stays_in_the_network_until_its_turn(start_api, sqlite_url, monkeypatch):
    monkeypatch.setattr("service.runtime.fair_queues.MAX_WAIT_S", 60)
    api = start_api(sqlite_url)
    with socket.create_connection(("127.0.0.1", api.base_url.port), 1) as waiting:
        with ExitStack() as stack:
            for _ in range(2):
                assert begin_upload(stack, api, MAX_FILE_BYTES).recv(12).endswith(b"100")
            # This chunk never ends, so it does not matter where the sending stalls.
            waiting.sendall(UPLOAD_HEAD + b"Transfer-Encoding: chunked\r\n\r\nfffffff\r\n")
            # This is far more than the kernel buffers, so it can be sent only if the server reads.
            with pytest.raises(TimeoutError):
                send_zeros(waiting, megabytes=32)
        waiting.settimeout(30)
        send_zeros(waiting, megabytes=3)
        assert waiting.recv(12).endswith(b"413")


@pytest.mark.sqlite_only
def test_an_early_refusal_reaches_a_client_that_asked_to_close(api):
    # Like Python's urllib, this client sends its whole body before it reads the reply.
    with socket.create_connection(("127.0.0.1", api.base_url.port), 30) as sock:
        sock.sendall(UPLOAD_HEAD + b"Connection: close\r\nContent-Length: %d\r\n\r\n" % 2**24)
        send_zeros(sock, megabytes=16)
        with sock.makefile("rb") as reply:
            assert b'"body_too_large"' in reply.read()


@pytest.mark.parametrize("limit", ["games_per_minute", "solver_calls_per_minute"])
def test_an_import_counts_against_two_limits_but_its_repeat_does_not(start_api, sqlite_url, limit):
    api, key = start_api(sqlite_url, **{limit: 1}), str(uuid4())
    first = ok(send_replay(api, LOST_GAME, idempotency_key=key), 201)
    assert ok(send_replay(api, LOST_GAME, None, "EVF", idempotency_key=key), 201) == first
    refused(send_replay(api, LOST_GAME), 429, "rate_limited")
    for file, replay_format in [(LOST_GAME + b"\0", "evf"), (LOST_GAME, "avf")]:
        reused = send_replay(api, file, None, replay_format, idempotency_key=key)
        refused(reused, 422, "idempotency_key_reused")


@pytest.mark.sqlite_only
def test_a_banned_player_and_an_unknown_token_are_refused(api):
    player = api.player()
    api.moderate(player, banned=True)
    refused(send_replay(api, LOST_GAME, player["token"]), 403, "banned")
    refused(send_replay(api, LOST_GAME, "mst_unknown"), 401, "unauthorized")


def test_a_ban_between_two_pages_of_the_log_leaves_no_game(club, monkeypatch):
    def append_and_ban(connection, *arguments, append=repository.append_entries):
        append(connection, *arguments)
        connection.exec_driver_sql("UPDATE players SET banned = true")

    monkeypatch.setattr(repository, "append_entries", append_and_ban)
    file = long_game(ENTRIES_PER_PAGE + 1, side=4)
    refused(send_replay(club.api, file, club.join()), 403, "banned")
    for table in ("games", "moves"):
        assert query(club.api.database_url, f"SELECT count(*) FROM {table}")[0][0] == 0
