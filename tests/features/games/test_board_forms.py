"""These tests send boards to the API in the forms that people write. A `/` separates rows."""

import pytest

from tests.support.api import RemoteGame, invalid, ok, refused

pytestmark = pytest.mark.sqlite_only


def ways_to_send(written):
    if not isinstance(written, str) or "\n" in written:
        return [written]
    rows = written.split("/")
    return [rows, "\n".join(rows), "\r\n".join(["", *rows, "", ""]).swapcase()]


def mines_of(api, layout):
    game = RemoteGame(api, ok(api.post("/v1/games", json={"layout": layout}), 201))
    board = game.do("reveal", 0, 0)
    if board["status"] == "playing":
        board = game.do("resign")
    return "/".join("".join("01"[cell in "MX#"] for cell in row) for row in board["board"])


def analyse(api, board, **fields):
    return api.post("/v1/analysis", json={"board": board} | fields)


def detail(response):
    return refused(response, 422, "invalid_request")["detail"]


@pytest.mark.parametrize(
    ("written", "layout"),
    [
        ("*.../..../.*..", "1000/0000/0100"),
        ("3 4/*.../..../.*..", "1000/0000/0100"),
        ("x.../..../.x..", "1000/0000/0100"),
        ("0,0,1/0,0,0", "001/000"),
        ("0 0 1/0 0 0", "001/000"),
        ([[0, 0, 1], [0, 0, 0]], "001/000"),
        ("001\n000", "001/000"),
        ([["E", "M"], ["E", "E"]], "01/00"),
        (" * /   ", "010/000"),
        ("*10/110", "100/000"),
        ("01#/011", "001/000"),
        ("03 02 00 01 02 00", "001/000"),
        ("+---+/|  *|/|   |/+---+", "001/000"),
        ("0\ufe0f\u20e31\ufe0f\u20e3\N{BOMB}/0\ufe0f\u20e31\ufe0f\u20e31\ufe0f\u20e3", "001/000"),
        ("\uff10\uff10\uff11/\uff10\uff10\uff10", "001/000"),
        ("0,0,1//0,0,0", "001/000"),
        ("0,0,1/ /0,0,0/0,0,0", "001/000/000"),
        ("第三题/0,0,1/0,0,0", "001/000"),
    ],
)
def test_a_layout_in_any_form(api, written, layout):
    for each in ways_to_send(written):
        assert mines_of(api, each) == layout


def test_numbers_that_contradict_the_mines_are_refused(api):
    response = api.post("/v1/games", json={"layout": ["*20", "110"]})
    assert detail(response).startswith("/layout: Row 0 has `2` at col 1, but that cell touches 1")


def test_a_won_games_board_is_a_layout(api):
    game = api.game("001/000")
    game.do("reveal", 0, 0)
    assert mines_of(api, game.do("reveal", 1, 2)["board"]) == "001/000"


@pytest.mark.parametrize("end", [("reveal", 0, 2), ("resign",)])
def test_a_lost_games_board_points_to_from_game(api, end):
    game = api.game("001/000")
    game.do("reveal", 0, 0)
    assert "`from_game`" in detail(api.post("/v1/games", json={"layout": game.do(*end)["board"]}))


@pytest.mark.parametrize(
    ("written", "board"),
    [
        ("0 1 */0 1 *", "01*/01*"),
        ("01*\n01*", "01*/01*"),
        ([[0, 1, 10], [0, 1, 10]], "01*/01*"),
        ("01H/01F", "01*/01#"),
        ("3x2x1/01H/01F", "01*/01#"),
        ("..1x/..1x", "001*/001*"),
        ("01./01.", "01*/01*"),
        ([[0, 1, 15], [0, 1, 14]], "01*/01*"),
        ("01U/01U", "01*/01*"),
        ("3x2x1/01H/01H/MSG:toss", "01*/01*"),
        ("Puzzle 3/01*/01*", "01*/01*"),
        ("  0 1 2/0 0 1 ./1 0 1 .", "01*/01*"),
    ],
)
def test_a_position_in_any_form(api, written, board):
    odds = ok(analyse(api, board.split("/"), mines=1))
    for each in ways_to_send(written):
        assert ok(analyse(api, each, mines=1)) == odds


@pytest.mark.parametrize("layout", ["001/000", "000000000010/000000000000"])
def test_our_own_board_txt_is_a_position(api, layout):
    game = api.game(layout)
    board = game.do("reveal", 0, 0)["board"]
    text = api.get(f"{game.path}/board.txt").text
    assert ok(analyse(api, text, mines=1)) == ok(analyse(api, board, mines=1))


def test_mines_may_come_from_the_header(api):
    board = ["3x2x1", "01H", "01F"]
    odds = ok(analyse(api, board[1:], mines=1))
    assert ok(analyse(api, board)) == ok(analyse(api, board, mines=None)) == odds
    assert "The header of `board` gives 1." in detail(analyse(api, board, mines=2))
    assert invalid(analyse(api, board[1:])) == [("/mines", "missing")]
    assert invalid(analyse(api, ["3x2x99999", *board[1:]])) == [("/mines", "out_of_range")]
    assert invalid(analyse(api, [*board, "0"])) == [("/board", "invalid")]


def test_a_dot_that_could_be_either_is_refused(api):
    assert "Row 0 has `.` at col 0, which could be" in detail(analyse(api, [".1.", ".1."], mines=1))


@pytest.mark.parametrize(("cell", "shown"), [("{", "`{`"), ("é", "`é`"), ("\x9b", "U+009B")])
def test_an_error_shows_a_character_as_itself_if_it_is_printable(api, cell, shown):
    assert f"Row 1 has {shown} at col 0." in detail(analyse(api, ["1*", f"{cell}*"], mines=1))


def test_the_spec_keeps_one_form(api):
    schemas = api.read("/openapi.json")["components"]["schemas"]
    assert schemas["Position"]["required"] == ["board"]
    position, layout = schemas["Position"]["properties"], schemas["NewGame"]["properties"]["layout"]
    assert position["mines"]["type"] == "integer"
    for rows in (position["board"], layout["anyOf"][0]):
        assert (rows["type"], rows["items"]["type"], rows["maxItems"]) == ("array", "string", 100)
