import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from service.features.export import service
from service.features.puzzles.service import PuzzleService
from service.runtime import process_pool
from tests.support.api import bearer, ok, refused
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


def test_an_export_that_has_begun_waits_for_a_busy_solver(start_api, sqlite_url, monkeypatch):
    monkeypatch.setattr(process_pool, "WORKERS", 1)
    monkeypatch.setattr(process_pool, "_WAIT_S", 0.05)
    api = start_api(sqlite_url)
    token = api.player()["token"]
    answered = ok(api.puzzle(token, theme="single").send(0, 0))
    run, judge_answer = process_pool.ProcessPool._run, PuzzleService.judge_answer
    is_busy, is_waiting, may_end = threading.Event(), threading.Event(), threading.Event()

    async def run_slowly(*arguments):
        is_busy.set()
        await asyncio.to_thread(may_end.wait, 30)
        return await run(*arguments)

    def judge_and_tell(*arguments):
        is_waiting.set()
        return judge_answer(*arguments)

    def ask_for_a_hint():
        return api.post("/v1/hint", json={"board": ["*1**"], "mines": 1})

    monkeypatch.setattr(process_pool.ProcessPool, "_run", run_slowly)
    monkeypatch.setattr(PuzzleService, "judge_answer", judge_and_tell)
    with ThreadPoolExecutor(2) as clients:
        clients.submit(ask_for_a_hint)
        assert is_busy.wait(30)
        export = clients.submit(exported, api, token)
        assert is_waiting.wait(30)
        # This request starts later, so by its refusal the export has waited past the limit too.
        later = ask_for_a_hint()
        may_end.set()
    refused(later, 503, "unavailable")
    [puzzle] = [line for line in export.result() if line["type"] == "puzzle"]
    assert puzzle["answer_verdict"] == answered["answer_verdict"]
