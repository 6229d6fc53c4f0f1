import pickle
import traceback
from datetime import UTC, datetime, timedelta

import minesweeper
import numpy as np
import pytest
from minesweeper import ApiError, Client, UnexpectedReply
from minesweeper._options import GameOptions, TournamentOptions

from service.features.games.creation_schemas import NewGame
from service.features.tournaments.creation_schemas import NewTournament
from tests.support.replay_files import LOST_GAME

pytestmark = pytest.mark.sqlite_only


@pytest.mark.slow
def test_a_game_is_played_in_models(client):
    game = client.new_game(layout=["0100", "0000"])
    assert client.reveal(game.id, 0, 0).board == ["1***", "****"]
    assert client.flag(game.id, np.int64(1), np.int8(1)).board == ["1***", "*#**"]
    assert client.unflag(game.id, 1, 1).flags == 0
    client.flag(game.id, 0, 1)
    game = client.chord(game.id, 0, 0)
    assert (type(game), game.board) == (minesweeper.Game, ["1#**", "11**"])
    assert client.hint(game.id).mine_probability == 0
    assert client.resign(game.id).status == client.get_game(game.id).status == "resigned"
    assert [move.version for move in client.review(game.id).moves] == [1, 5]


def test_a_persons_moves_keep_the_game_ranked(client):
    player = client.sign_up()
    game = client.reveal(client.new_game(preset="expert").id, 0, 0)
    assert (game.ranked, game.player_id) == (True, player.id)


def test_a_tournament_takes_dates_and_cells(client):
    client.sign_up()
    soon = datetime.now(UTC).replace(microsecond=0) + timedelta(hours=1)
    made = client.new_tournament(opens_at=soon, seats=2, start=minesweeper.Cell(row=1, col=2))
    assert (made.opens_at, made.start.col, len(made.invitations)) == (soon, 2, 2)


@pytest.mark.parametrize(
    ("options", "body"), [(GameOptions, NewGame), (TournamentOptions, NewTournament)]
)
def test_the_typed_options_are_the_fields_of_the_request(options, body):
    assert options.__optional_keys__ == body.model_fields.keys()


def test_a_mistake_is_an_error_that_names_each_field(client):
    with pytest.raises(ApiError, match=r"(?s)/presett: There is no such.*/rows: Give") as raised:
        client.new_game(presett="expert", rows=0)
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (copy.status, copy.code, str(copy)) == (422, "invalid_request", str(raised.value))


def test_errors_come_in_the_clients_language(proxy):
    with Client(proxy.url, language="zh") as client, pytest.raises(ApiError) as raised:
        client.reveal(client.new_game().id, 99, 0)
    assert not raised.value.detail.isascii()


def test_a_game_prints_as_its_board(client):
    game = client.reveal(client.new_game(layout=["010"]).id, 0, 0)
    assert repr(game) == f"<Game {game.id}: playing, 1x3, mines=1, safe_left=1>"
    assert "0 | 1 * * |" in str(game)


@pytest.mark.parametrize("form", ["{}/resign?", "..", ""])
def test_an_id_cannot_change_the_route(client, form):
    game = client.new_game()
    with pytest.raises(ApiError) as raised:
        client.hint(form.format(game.id))
    assert raised.value.status == 404


@pytest.mark.slow
def test_request_reaches_every_kind_of_route(client, proxy):
    proxy.lose_reply()
    imported = client.request("POST", "/v1/replays", params={"format": "evf"}, content=LOST_GAME)
    path = f"/v1/games/{imported['id']}"
    assert (
        len(client.request("get", f"{path}/moves?limit=1", params={"cursor": None})["items"]) == 1
    )
    assert "X" in client.request("GET", f"{path}/board.txt")
    assert client.request("GET", f"{path}/board.mbf")[:2] == bytes(
        [imported["cols"], imported["rows"]]
    )
    assert client.request("GET", path, model=minesweeper.Game).status == "lost"
    assert client.request("DELETE", path) is None


def test_request_refuses_a_whole_url_and_an_endless_reply(api):
    with Client(str(api.base_url)) as client:
        with pytest.raises(ValueError, match="one slash"):
            client.request("GET", f"{client.url}/v1/config")
        with pytest.raises(ValueError, match="event stream"):
            client.request("GET", f"/v1/games/{client.new_game().id}/events")


def test_a_reply_from_a_newer_server_is_read(client, proxy):
    proxy.edit(weather="fine", preset="huge", unranked_reason="new", fouls=["new"])
    assert client.new_game().preset == "huge"


def test_no_repr_or_error_shows_a_token_or_a_password(proxy):
    password, token = "pass" + "word1", "tok" + "en1"
    with Client(proxy.url.replace("//", f"//me:{password}@")) as client:
        player = client.sign_up()
        assert proxy.seen[0]["Authorization"].startswith("Basic ")
        assert client.token not in f"{client!r} {player!r} {player}"
        assert password not in repr(client)
        client.token += "\r\n"
        assert client.request("GET", "/v1/players/me")["id"] == player.id

        proxy.answer(201, json={"token": token})
        with pytest.raises(UnexpectedReply) as unreadable:
            client.sign_up()
        client.token = f"{token}\n{token}"
        with pytest.raises(ValueError, match="ASCII") as malformed:
            client.new_game()
    for raised in (unreadable, malformed):
        assert token not in "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("localhost:8000", "http://localhost:8000"),
        (" HTTP://localhost:8000/\r", "http://localhost:8000"),
        ("[::1]:8000/v1/", "http://[::1]:8000"),
        ("https://localhost/mines/docs?a=b#/Games", "https://localhost/mines"),
    ],
)
def test_an_address_may_be_typed_loosely(typed, meant):
    with Client(typed) as client:
        assert client.url == meant


@pytest.mark.parametrize(
    ("status", "fields", "said"),
    [
        (200, {"html": "<h1>Hello</h1>"}, "HTTP 200, text/html"),
        (200, {"json": {"status": "ok"}}, "HTTP 200, application/json"),
        (404, {"content": b"\xff"}, "HTTP 404, no content type"),
        (308, {"headers": {"Location": "/there"}}, "a redirect to /there"),
    ],
)
def test_another_kind_of_server_is_an_unexpected_reply(client, proxy, status, fields, said):
    proxy.answer(status, **fields)
    with pytest.raises(UnexpectedReply, match=said):
        client.new_game()


@pytest.mark.parametrize(
    "fields",
    [
        {"board": ["**"]},
        {"board": ["**", "*"]},
        {"board": [], "rows": 0},
        {"board": ["", ""], "cols": 0},
    ],
)
def test_a_board_must_be_the_size_of_its_game(client, proxy, fields):
    proxy.edit(**fields)
    with pytest.raises(UnexpectedReply, match="not the size"):
        client.new_game(layout=["01", "00"])
