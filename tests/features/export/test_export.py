import json

import httpx
import pytest

from service.features.export import service
from tests.support.api import bearer, ok
from tests.support.club import Club

EXPORT = "/v1/players/me/export"


def exported(api, token):
    response = api.get(EXPORT, headers=bearer(token))
    assert response.headers["content-type"] == "application/x-ndjson"
    assert response.text.endswith("\n")
    return [json.loads(line) for line in response.text.split("\n")[:-1]]


@pytest.mark.parametrize("work_per_step", [3, 1_000])
@pytest.mark.slow
def test_an_export_holds_the_player_each_result_and_each_game(club, monkeypatch, work_per_step):
    monkeypatch.setattr(service, "_WORK_PER_STEP", work_per_step)
    monkeypatch.setattr(service, "_RESULTS_PER_STEP", 2)
    api, token = club.api, club.join("地雷")
    games = [club.win(token, ms) for ms in (300, 200, 100)]
    games += [club.start(token), api.game(token=token), club.start(token)]
    ok(games[3].batch(*[("flag", 0, 4), ("unflag", 0, 4)] * 4))
    games[5].do("reveal", 0, 4)
    deleted = games.pop(0)
    ok(deleted.delete(), 204)
    club.win(club.join(), 1)

    player, *lines = exported(api, token)
    assert player == api.read("/v1/players/me", token) | {"type": "player"}
    assert [(line["type"], line["game_id"], line["ranked_ms"]) for line in lines[:4]] == [
        ("result", deleted.id, 300),
        ("result", games[0].id, 200),
        ("result", games[1].id, 100),
        ("result", games[4].id, None),
    ]
    assert [(line["clicks"], line["no_flags"]) for line in lines[:4]] == [
        *[(2, True)] * 3,
        (None, None),
    ]
    assert lines[4:] == [game.read() | {"type": "game", "moves": game.log()} for game in games]


@pytest.mark.parametrize(("show_mines", "bbbv"), [(True, 2), (False, None)])
def test_a_loss_tells_its_3bv_only_where_mines_are_shown(
    start_api, sqlite_url, monkeypatch, show_mines, bbbv
):
    club = Club(start_api(sqlite_url, show_mines=show_mines), monkeypatch)
    token = club.join()
    club.start(token).do("resign")
    _, result, game = exported(club.api, token)
    assert (result["bbbv"], "M" in str(game["moves"])) == (bbbv, show_mines)


def test_an_export_that_fails_midway_does_not_end_normally(api, monkeypatch):
    monkeypatch.setattr(service, "_next_parts", lambda *_: 1 / 0)
    with pytest.raises(httpx.RemoteProtocolError):
        api.get(EXPORT, headers=bearer(api.player()["token"]))
