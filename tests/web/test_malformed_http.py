"""These tests check that malformed HTTP gets an error reply, after any earlier replies."""

import json
import socket

import pytest

from tests.support.api import ADMIN_KEY
from tests.support.server import Server
from tests.web.raw_http import GET, POST, connect, exchange, is_problem, statuses, until_closed

pytestmark = pytest.mark.sqlite_only

CHUNKED = b"Transfer-Encoding: chunked\r\n\r\n"
CELL = b'{"row": 0, "col": 0}'


def line(text):
    return f"{text}\r\nHost: x\r\n\r\n".encode()


def head_for(game, action):
    return f"POST {game.path}/{action} HTTP/1.1\r\nHost: x\r\n".encode()


def flag(game, headers=b""):
    return head_for(game, "flag") + headers + b"Content-Length: %d\r\n\r\n%s" % (len(CELL), CELL)


def last_problem(replies):
    head, _, body = replies.rpartition(b"HTTP/1.1 400 ")[2].partition(b"\r\n\r\n")
    for header in (b"application/problem+json", b"x-request-id", b"no-store", b"connection: close"):
        assert header in head
    return json.loads(body)


# Each case has a request, and words that the error's explanation must contain.
MALFORMED = {
    "Chinese in the query": (line("GET /v1/admin/players?name=名字 HTTP/1.1"), "Percent-encode"),
    "Chinese in the path": (line("GET /名字 HTTP/1.1"), "Percent-encode"),
    "a space in the URL": (line("GET /v1/admin/players?name=a b HTTP/1.1"), "Percent-encode"),
    "a tab in the URL": (line("GET /a\tb HTTP/1.1"), "Percent-encode"),
    "no slash": (line("GET v1/config HTTP/1.1"), "GET /v1/config"),
    "no path": (line("GET http://x HTTP/1.1"), "as a path"),
    "a bad port": (line("GET http://x:99999/ HTTP/1.1"), "as a path"),
    "a bad method": (line("get / HTTP/1.1"), "method"),
    "a bad version": (line("GET / HTTP/3.0"), "version"),
    "CONNECT": (line("CONNECT x:1 HTTP/1.1"), "not a proxy"),
    "HTTP/2": (b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", "speaks HTTP/1.1"),
    "TLS": (b"\x16\x03\x01\x02\x00\x01", "GET /v1/config"),
    "bare line feeds": (b"GET / HTTP/1.1\nHost: x\n\n", "CRLF"),
    "a space in a name": (GET + b"A b: c\r\n\r\n", "Name: value"),
    "a null in a value": (GET + b"A: \0\r\n\r\n", "Name: value"),
    "a folded header": (GET + b"A: b\r\n c\r\n\r\n", "Name: value"),
    "leading zeros": (POST + b"Content-Length: " + b"0" * 5_000 + b"2\r\n\r\n{}", "leading zeros"),
    "zeros and no body": (POST + b"Content-Length: " + b"0" * 5_000 + b"2\r\n\r\n", "zeros"),
    "a negative length": (POST + b"Content-Length: -1\r\n\r\n", "one Content-Length"),
    "a huge length": (POST + b"Content-Length: " + b"9" * 30 + b"\r\n\r\n", "one Content-Length"),
    "two lengths": (POST + b"Content-Length: 2\r\n" * 2 + b"\r\n{}", "one Content-Length"),
    "a length and chunks": (POST + b"Content-Length: 2\r\n" + CHUNKED, "one Content-Length"),
    "another encoding": (POST + b"Transfer-Encoding: gzip\r\n\r\n", "chunked"),
    "a bad chunk size": (POST + CHUNKED + b"zz\r\n", "hexadecimal"),
    "a long chunk": (POST + CHUNKED + b"1\r\n{}\r\n", "hexadecimal"),
    "a bad trailer": (POST + CHUNKED + b"2\r\n{}\r\n0\r\nA b\r\n\r\n", "Name: value"),
    "a bad chunk in a GET": (GET + CHUNKED + b"zz\r\n", "hexadecimal"),
    "a bad chunk on the fast path": (
        b"GET /v1/games/x HTTP/1.1\r\n" + CHUNKED + b"zz\r\n",
        "hexadecimal",
    ),
    "a bad chunk in a preflight": (
        b"OPTIONS / HTTP/1.1\r\nAccess-Control-Request-Method: POST\r\n" + CHUNKED + b"zz\r\n",
        "hexadecimal",
    ),
    "a bad chunk after an offer": (
        POST + b"Connection: upgrade\r\nUpgrade: h2c\r\n" + CHUNKED + b"zz\r\n",
        "hexadecimal",
    ),
}
each_malformed = pytest.mark.parametrize(("sent", "words"), MALFORMED.values(), ids=MALFORMED)
each_stray = pytest.mark.parametrize("stray", [b"}", b"}" * 8_000_000], ids=["one byte", "8 MB"])


@each_malformed
def test_the_problem_names_the_cause(api, sent, words):
    replies = exchange(api, sent)
    problem = last_problem(replies)
    assert (statuses(replies), problem["code"]) == ([400], "malformed_request")
    assert words in problem["detail"]


@each_malformed
def test_a_move_before_it_is_answered_first(api, sent, words):
    game = api.game()
    replies = exchange(api, flag(game) + sent)
    assert (statuses(replies), game.read()["version"]) == ([200, 400], 1)
    assert words in last_problem(replies)["detail"]


@each_malformed
def test_it_is_not_confused_with_the_refusals_before_it(api, sent, words):
    """A long header delays parsing the malformed request until the first 401 is being sent."""
    refused = b"GET /v1/players/me HTTP/1.1\r\n\r\n"
    long = GET + b"X: " + b"x" * 1_200 + b"\r\n\r\n"
    replies = exchange(api, refused * 2 + long + sent)
    assert statuses(replies) == [401, 401, 200, 400]
    assert words in last_problem(replies)["detail"]


def test_a_page_on_another_origin_can_read_the_problem(api):
    assert is_problem(exchange(api, GET + b"A: b\r\nC d\r\n\r\n"), b"malformed_request")


@each_stray
@pytest.mark.parametrize("stops_sending", [False, True])
def test_a_move_with_stray_bytes_after_it_is_answered(api, stray, stops_sending):
    game = api.game()
    with connect(api) as link:
        link.sendall(flag(game) + stray)
        if stops_sending:
            link.shutdown(socket.SHUT_WR)
        replies = until_closed(link)
    assert (statuses(replies), game.read()["version"]) == ([200, 400], 1)
    assert "Content-Length" in last_problem(replies)["detail"]


@each_stray
def test_a_move_that_asked_to_close_gets_only_its_own_reply(api, stray):
    assert statuses(exchange(api, flag(api.game(), b"Connection: close\r\n") + stray)) == [200]


def test_a_move_behind_a_connections_last_reply_is_not_played(api):
    game = api.game()
    with connect(api) as link:
        link.sendall(b"POST /no HTTP/1.0\r\nConnection: keep-alive\r\nContent-Length: 2\r\n\r\n")
        assert statuses(until_closed(link)) == [404]
        link.sendall(b"{}" + flag(game))
        assert game.do("flag", 1, 1)["version"] == 1
    assert game.read()["version"] == 1


def test_a_move_whose_body_breaks_off_is_not_played(api):
    game = api.game()
    with connect(api) as link:
        link.sendall(head_for(game, "flag") + b"Expect: 100-continue\r\n" + CHUNKED)
        # Now the route is waiting for the body.
        assert statuses(link.recv(4096)) == [100]
        link.sendall(b"%x\r\n%s\r\nzz\r\n" % (len(CELL), CELL))
        assert last_problem(until_closed(link))["code"] == "malformed_request"
    assert game.read()["version"] == 0


def test_a_request_that_was_answered_before_its_body_broke_gets_no_second_reply(api):
    with connect(api) as link:
        link.sendall(GET + CHUNKED)
        first = link.recv(64)
        link.sendall(b"zz\r\n" * 100_000)
        assert statuses(first + until_closed(link)) == [200]


def test_a_length_that_is_padded_with_a_few_zeros_is_read(api):
    sent = POST + b"Connection: close\r\nContent-Length: %032d\r\n\r\n{}" % 2
    assert statuses(exchange(api, sent)) == [201]


def test_a_trailer_is_not_taken_for_a_header(api):
    trailer = f"Authorization: Bearer {ADMIN_KEY}\r\n\r\n".encode()
    head = b"GET /v1/admin/players HTTP/1.1\r\nConnection: close\r\n"
    assert statuses(exchange(api, head + CHUNKED + b"0\r\n" + trailer)) == [401]


@pytest.mark.process
def test_each_leaves_one_log_line_and_no_traceback(sqlite_url):
    with Server(sqlite_url) as server:
        before = len(server.log())
        replies = [exchange(server.api, sent) for sent, _ in MALFORMED.values()]
        # Skip one more line, which the earlier call of `log` caused.
        lines = server.log()[before + 1 :]
    for logged, reply in zip(lines, replies, strict=True):
        assert (logged["event"], logged["status"]) == ("request", 400)
        assert logged["request_id"].encode() in reply
