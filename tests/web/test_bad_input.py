"""These tests check that bad input changes nothing, and gets an error that a browser can read."""

import codecs
import gzip

import pytest

from tests.support.api import invalid, ok, refused

ORIGIN = {"Origin": "https://game.example"}
MOVE = '{"row": 0, "col": 1}'


def readable(response, status, code):
    assert response.headers["access-control-allow-origin"] == "*"
    assert response.headers["cache-control"] == "no-store"
    assert len(response.content) < 10_000
    assert response.content.isascii()
    return refused(response, status, code)


BAD_BODIES = {
    "cut off": (b'{"row": 0, "co', 400, "malformed_json"),
    "two values": (MOVE.encode() * 2, 400, "malformed_json"),
    "NaN": (b'{"row": NaN, "col": 0}', 400, "malformed_json"),
    "Infinity": (b'{"row": -Infinity, "col": 0}', 400, "malformed_json"),
    "endless digits": (b'{"row": ' + b"9" * 100_000 + b', "col": 0}', 400, "malformed_json"),
    "lone surrogate": (rb'{"\ud800": 0}', 400, "malformed_json"),
    "raw surrogate": (b'{"\xed\xa0\x80": 0}', 400, "malformed_json"),
    "deep arrays": (b"[" * 100_000 + b"]" * 100_000, 400, "malformed_json"),
    "deep objects": (b'{"row":' * 30_000, 400, "malformed_json"),
    "gzip": (gzip.compress(MOVE.encode()), 400, "malformed_json"),
    "huge float": (b'{"row": 1e999, "col": 0}', 422, "invalid_request"),
    "null": (b"null", 422, "invalid_request"),
    "array": (b"[0, 1]", 422, "invalid_request"),
    "escape code": (rb'{"\u001b[2J\u009b": 0}', 422, "invalid_request"),
    "long name": (b'{"' + b"x" * 200_000 + b'": 0}', 422, "invalid_request"),
    "many names": (
        b"{" + b",".join(b'"%d":0' % n for n in range(20_000)) + b"}",
        422,
        "invalid_request",
    ),
    "huge row": (b'{"row": ' + b"9" * 4_000 + b', "col": 0}', 422, "out_of_bounds"),
    "huge version": (
        b'{"row": 0, "col": 0, "expected_version": ' + b"9" * 400 + b"}",
        409,
        "version_conflict",
    ),
    "oversized": (MOVE.encode().ljust(256 * 1024 + 1), 413, "body_too_large"),
}


@pytest.mark.parametrize(("body", "status", "code"), BAD_BODIES.values(), ids=BAD_BODIES)
@pytest.mark.sqlite_only
def test_a_bad_body_changes_nothing(api, body, status, code):
    game = api.game()
    readable(api.post(f"{game.path}/flag", content=body, headers=ORIGIN), status, code)
    assert game.read() == game.created


@pytest.mark.slow
@pytest.mark.sqlite_only
def test_an_oversized_chunked_body_is_refused(api):
    chunks = (b" " * 65_536 for _ in range(64))
    readable(api.post("/v1/games", content=chunks, headers=ORIGIN), 413, "body_too_large")


@pytest.mark.parametrize("value", [True, "3", "3.0", 3.5, 1e300, None, [3]])
@pytest.mark.sqlite_only
def test_only_a_whole_number_is_an_integer(api, value):
    assert invalid(api.game().send("flag", value, 0)) == [("/row", "wrong_type")]


GOOD_BODIES = {
    "UTF-8 with a mark": MOVE.encode("utf-8-sig"),
    "UTF-16 LE": codecs.BOM_UTF16_LE + f"{MOVE}\r\n".encode("utf-16-le"),
    "UTF-16 BE": codecs.BOM_UTF16_BE + MOVE.encode("utf-16-be"),
    "UTF-16 without a mark": MOVE.encode("utf-16-le"),
    "CRLF": b'\r\n{\r\n\t"row": 0,\r\n\t"col": 1,\r\n\t"expected_version": null\r\n}\r\n',
    "at the limit": MOVE.encode().ljust(256 * 1024),
}


@pytest.mark.parametrize("body", GOOD_BODIES.values(), ids=GOOD_BODIES)
@pytest.mark.parametrize("content_type", ["application/x-www-form-urlencoded", "text/plain"])
@pytest.mark.sqlite_only
def test_bodies_as_people_save_them_work(api, body, content_type):
    path = f"{api.game('001').path}/flag"
    reply = ok(api.post(path, content=body, headers={"Content-Type": content_type}))
    assert reply["board"] == ["*#*"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (codecs.BOM_UTF16_LE + '"\ud800"'.encode("utf-16-le", "surrogatepass"), "UTF-8"),
        ('{"é": 0}'.encode("latin-1"), "UTF-8"),
        ("{\u201crow\u201d: 0}".encode(), "curly quotes"),
        (b"'{row: 0, col: 1}'", "double quotes"),
        (b"row=0&col=1", '{"row": 0}'),
        (b'{"row": 0, "col": 1,}', "trailing comma at line 1 column 21"),
        (b'{"layout": "01\n00"}', r"a line break as \n"),
        (b'{"Row": 0, "Col": 1}', "lower case"),
        (b'{"x": 0, "y": 1}', "takes row, col, expected_version"),
    ],
)
@pytest.mark.sqlite_only
def test_a_refusal_names_the_cause(api, body, cause):
    assert cause in api.post(f"{api.game().path}/flag", content=body).json()["detail"]


@pytest.mark.sqlite_only
def test_colons_in_a_string_are_not_fields(api):
    for name in (":" * 4_001, '\\":' * 4_001):
        assert [at for at, _ in invalid(api.post("/v1/players", json={"name": name}))] == ["/name"]
    crowded = api.post("/v1/players", json=dict.fromkeys(range(4_001), '"'))
    assert invalid(crowded) == [("", "out_of_range")]


@pytest.mark.sqlite_only
def test_a_pointer_escapes_its_field(api):
    assert invalid(api.post("/v1/games", json={"a/b~": 1})) == [("/a~1b~0", "unknown_field")]


ODD_IDS = [
    "x",
    "A" * 22,
    "A" * 5000,
    "%00",
    "%ff",
    "a%2Fb",
    "%0A",
    "A" * 22 + "%0A",
    "'%20OR%201=1",
    "é",
]


@pytest.mark.parametrize("game_id", ODD_IDS, ids=range(len(ODD_IDS)))
def test_any_odd_id_is_a_game_not_found(api, game_id):
    path = f"/v1/games/{game_id}"
    for tail in ("", "/moves", "/board.txt", "/events", "/review"):
        readable(api.get(path + tail, headers=ORIGIN), 404, "game_not_found")
    readable(api.post(f"{path}/flag", content=MOVE, headers=ORIGIN), 404, "game_not_found")
    readable(api.post(f"{path}/hint", headers=ORIGIN), 404, "game_not_found")
    readable(api.delete(path, headers=ORIGIN), 404, "game_not_found")


@pytest.mark.parametrize(
    "cursor", ["", "x", "m", "m-1", "g5", "m" + "9" * 30, "m\u0663", "m1\n", "\0"]
)
def test_an_odd_cursor_is_refused(api, cursor):
    response = api.get(f"{api.game().path}/moves", params={"cursor": cursor})
    assert invalid(response) == [("/query/cursor", "invalid")]


def test_a_cursor_past_the_end_gives_an_empty_page(api):
    page = api.read(f"{api.game().path}/moves", cursor="m999999999")
    assert page == {"items": [], "next_cursor": None}


@pytest.mark.parametrize(
    ("limit", "code"),
    [
        ("0", "out_of_range"),
        ("1001", "out_of_range"),
        ("9" * 5000, "out_of_range"),
        ("x", "wrong_type"),
    ],
    ids=["zero", "over", "huge", "word"],
)
@pytest.mark.sqlite_only
def test_an_odd_limit_is_refused(api, limit, code):
    assert invalid(api.get(f"{api.game().path}/moves?limit={limit}")) == [("/query/limit", code)]


@pytest.mark.sqlite_only
def test_unknown_paths_and_methods_are_problems_too(api):
    for path in ("/v1/nothing", "/docs/__init__.py", "/v1/config/"):
        readable(api.get(path, headers=ORIGIN), 404, "not_found")
    response = api.put(api.game().path, headers=ORIGIN)
    readable(response, 405, "method_not_allowed")
    assert response.headers["allow"] == "DELETE, GET, HEAD"
