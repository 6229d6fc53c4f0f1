import json
import sqlite3
from contextlib import closing
from datetime import date, datetime

import pytest

from service.db.migrate import newest_revision
from tests.db.record_release import FOLDER
from tests.support.api import RemoteChallenge, RemoteGame, ok
from tests.support.population import answers, check_shared_boards

REVISIONS = sorted(path.stem for path in FOLDER.glob("*.sql"))


def within(expected, actual):
    """Returns `actual` without the fields that later releases have added."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return {key: within(expected[key], actual[key]) for key in expected if key in actual}
    if isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        return [within(*pair) for pair in zip(expected, actual, strict=True)]
    return actual


def open_released(revision, start_api, folder, more_sql=""):
    """Returns a server on the revision's recorded database, and the recorded replies."""
    with closing(sqlite3.connect(folder / "old.db")) as database:
        database.executescript((FOLDER / f"{revision}.sql").read_text("utf-8") + more_sql)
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
    # The hidden mines and the stored seed must also have survived the migration.
    laid, seeded, *_ = (RemoteGame(api, game) for game in games if game["status"] == "ready")
    assert laid.do("reveal", 2, 3)["board"] == ["**#*", "****", "***X"]
    assert seeded.do("reveal", 0, 0)["board"] == api.game(seed=7).do("reveal", 0, 0)["board"]


def test_a_tournament_of_revision_0011_deals_the_same_boards(start_api, tmp_path, monkeypatch):
    api, kept = open_released("0011", start_api, tmp_path)
    replies = [item["reply"] for item in kept if item["reply"].get("same_boards")]
    opens_at = datetime.fromisoformat(replies[0]["opens_at"]).timestamp()
    monkeypatch.setattr("service.runtime.clock.now_ms", lambda: int(opens_at + 3_600) * 1000)
    check_shared_boards(api, [(item["path"], item["token"]) for item in kept])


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


@pytest.mark.parametrize("revision", REVISIONS)
def test_records_and_histories_count_what_an_earlier_release_stored(revision, start_api, tmp_path):
    """The expected values are read from the old tables, before any migration has run."""
    with closing(sqlite3.connect(":memory:")) as old:
        old.executescript((FOLDER / f"{revision}.sql").read_text("utf-8"))
        wins = old.execute(
            "SELECT player_id, ranked_ms FROM results WHERE ranked_ms IS NOT NULL ORDER BY key"
        ).fetchall()
        has_challenges = revision >= "0004"
        entries = (
            has_challenges
            and old.execute(
                "SELECT player_id, id FROM entrants JOIN challenges ON key = challenge_key"
                " ORDER BY key DESC"
            ).fetchall()
        )
    api, kept = open_released(revision, start_api, tmp_path)
    players = [item["reply"] | item for item in kept if item["path"] == "/v1/players/me"]
    assert wins
    for player in players:
        times = [ms for owner, ms in wins if owner == player["id"]]
        bests = [ms for n, ms in enumerate(times) if all(ms < earlier for earlier in times[:n])]
        [record] = api.read("/v1/players/me/records", player["token"])["items"]
        assert [best["elapsed_ms"] for best in record["history"]] == bests[::-1]
        assert (record["rank"], record["total"]) == (player["name"] and 1, 1)

        history = api.all_pages("/v1/players/me/challenges", player["token"])
        entered = [id_ for owner, id_ in entries or () if owner == player["id"]]
        assert [item["challenge"]["id"] for item in history] == entered
        for item in history:
            path = f"/v1/challenges/{item['challenge']['id']}/standings"
            assert item["standing"] == api.read(path, player["token"])["me"]


def test_the_dailies_and_fouls_of_revision_0004_still_count(start_api, tmp_path, monkeypatch):
    """The recording has one race, which the test copies into dailies in that release's format."""
    days = ["2026-02-26", "2026-02-27", "2026-02-28", "2026-03-01", "2026-03-03", "2026-03-04"]
    same = "height, width, mines, no_guess, start, layout, duration_ms, opens_at, closes_at"
    entry = "player_id, division, time_ms, sequence, outcome, safe_left"
    script = "".join(
        f"INSERT INTO challenges (id, kind, date, closed_early, revision, {same})"
        f" SELECT '{day:_<22}', 'daily', '{day}', 0, 9, {same} FROM challenges WHERE key = 1;"
        f"INSERT INTO entrants (challenge_key, {entry}) SELECT (SELECT max(key) FROM challenges),"
        f" {entry} FROM entrants WHERE challenge_key = 1;"
        for day in days
    )
    # Also reopen the race, with an unfinished game that a batch of moves has disqualified.
    script += """
        UPDATE challenges SET closed_early = 0, closes_at = 1e15 WHERE key = 1;
        UPDATE entrants SET outcome = NULL, safe_left = NULL
            WHERE game_id IN (SELECT id FROM games WHERE disqualified);
        UPDATE games SET status = 'playing', bbbv = NULL WHERE disqualified;
    """
    api, kept = open_released("0004", start_api, tmp_path, script)
    players = [item["reply"] | item for item in kept if item["path"] == "/v1/players/me"]
    person, guest = (next(p for p in players if p["name"] == name) for name in ("Zoë 地雷", None))

    race = RemoteChallenge(api, kept[0]["reply"])
    race.game_of(guest["token"]).win_by_logic()
    me = race.standings(guest["token"])["me"]
    assert (me["status"], me["rank"], me["unranked_reason"]) == ("won", None, None)

    monkeypatch.setattr("service.runtime.clock.today", lambda: date(2026, 3, 5))
    stats = [api.read("/v1/players/me/stats", each["token"]) for each in (person, guest)]
    assert [(each["daily_streak"], each["best_daily_streak"]) for each in stats] == [(2, 4), (0, 0)]
