import json
import sqlite3
from contextlib import closing

import pytest

from service.db.migrate import newest_revision
from tests.db.record_release import FOLDER
from tests.support.api import RemoteGame, ok
from tests.support.population import answers

REVISIONS = sorted(path.stem for path in FOLDER.glob("*.sql"))


def within(expected, actual):
    """`actual` less the fields that later releases have added."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return {key: within(expected[key], actual[key]) for key in expected if key in actual}
    if isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        return [within(*pair) for pair in zip(expected, actual, strict=True)]
    return actual


def open_released(revision, start_api, folder):
    """A server on the revision's database, and the replies that the revision gave."""
    with closing(sqlite3.connect(folder / "old.db")) as database:
        database.executescript((FOLDER / f"{revision}.sql").read_text("utf-8"))
    kept = [json.loads(line) for line in (FOLDER / f"{revision}.jsonl").read_text().splitlines()]
    return start_api(f"sqlite:///{folder}/old.db"), kept


def test_this_release_has_its_fixture():
    assert newest_revision() in REVISIONS


@pytest.mark.parametrize("revision", REVISIONS)
def test_a_released_database_opens_whole_and_plays_on(revision, start_api, tmp_path):
    api, kept = open_released(revision, start_api, tmp_path)
    expected = [item["reply"] for item in kept]

    assert (
        within(expected, answers(api, [(item["path"], item["token"]) for item in kept])) == expected
    )

    games = [reply for reply in expected if "version" in reply]
    assert len({game["status"] for game in games}) == 6
    # The hidden mines and the stored seed are still the same too.
    laid, seeded, _ = (RemoteGame(api, game) for game in games if game["status"] == "ready")
    assert laid.do("reveal", 2, 3)["board"] == ["**#*", "****", "***X"]
    assert seeded.do("reveal", 0, 0)["board"] == api.game(seed=7).do("reveal", 0, 0)["board"]


def test_games_that_the_first_release_started_have_no_idle_clicks(start_api, tmp_path):
    api, kept = open_released("0001", start_api, tmp_path)
    games = {item["reply"]["status"]: item["reply"] for item in kept if "board" in item["reply"]}
    ready = next(item["reply"] for item in kept if item["reply"].get("status") == "ready")
    playing, unstarted = RemoteGame(api, games["playing"]), RemoteGame(api, ready)
    assert ok(playing.batch(("reveal", 15, 29), sender="new", seq=1))["last_seq"] == 1
    for game in (RemoteGame(api, games["won"]).read(), playing.do("resign")):
        assert (game["result"]["idle_clicks"], game["result"]["ioe"]) == (None, None)
    assert unstarted.do("reveal", 2, 3)["result"]["idle_clicks"] == 0


def test_the_first_releases_players_are_private_and_their_wins_follow_them(start_api, tmp_path):
    api, kept = open_released("0001", start_api, tmp_path)
    players = [item["reply"] | item for item in kept if item["path"] == "/v1/players/me"]
    guest = next(player for player in players if player["name"] is None)
    assert api.read("/v1/games")["items"] == []
    assert not any(api.read("/v1/players/me", player["token"])["public"] for player in players)
    [device] = api.read("/v1/players/me/tokens", guest["token"])["items"]
    assert (device["created_at"], device["current"]) == (None, True)

    def total():
        return api.read("/v1/leaderboards/beginner", no_guess=True)["total"]

    assert total() == 1
    api.change(guest, name="late", public=True)
    assert (total(), len(api.read("/v1/games")["items"])) == (2, 2)
