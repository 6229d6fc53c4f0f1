"""After a migration, the leaderboards must match a naive computation from the old rows."""

import itertools
import json
import random
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import MetaData, create_engine, insert, select

from service.db.connections import operating_on
from service.db.revisions import VERSION_TABLE
from service.db.urls import parse_url
from tests.db.record_release import FOLDER, RELEASED
from tests.support import leaderboards as model
from tests.support.api import RemoteGame
from tests.support.club import DAY_MS
from tests.support.sql import migrate_to

PERIOD_DAYS = {"all": 10**6, "month": 30, "week": 7, "day": 1}
# These releases ranked wins only by time.
EARLIER = sorted(revision for revision in RELEASED if revision < "0011")
CATEGORY = {"no_guess": True, "first_click": "opening"}


def released_rows(revision, folder):
    """Returns the rows of the revision's recorded database, by the name of their table."""
    with closing(sqlite3.connect(folder / "recorded.db")) as database:
        database.executescript((FOLDER / f"{revision}.sql").read_text("utf-8"))
    engine, tables = create_engine(f"sqlite:///{folder}/recorded.db"), MetaData()
    with engine.connect() as connection:
        tables.reflect(connection, only=lambda name, _: name != VERSION_TABLE)
        rows = {
            name: [dict(row) for row in connection.execute(select(table)).mappings()]
            for name, table in tables.tables.items()
        }
    engine.dispose()
    return rows


def add_rivals(rows):
    """Adds players and wins to the rows of revision 0008, whose leaderboards have one entry each.

    The wins include ties, wins of 0 ms, voided wins, deleted games and flags that were removed.
    """
    chance = random.Random(1)
    result = next(each for each in rows["results"] if each["ranked_ms"] and each["league"] == 0)
    game = next(each for each in rows["games"] if each["status"] == "won")
    person = next(each for each in rows["players"] if each["id"] == result["player_id"])
    rivals = [
        person | {"id": f"{n:_<22}", "name": f"{n}", "folded_name": f"{n}", "banned": n == 0}
        for n in range(8)
    ]
    rows["players"] += rivals
    for key in range(1_000, 1_080):
        owner, game_id = chance.choice([person, *rivals]), f"{key:_<22}"
        ms, clicks = chance.choice([None, 0, *range(100, 700, 100)]), chance.randrange(2, 9)
        same = {"key": key, "player_id": owner["id"], "bbbv": chance.choice([2, 3, 6])}
        finished_at = result["finished_at"] - chance.choice([0, 3, 20, 50]) * DAY_MS
        won = {"game_id": game_id, "ranked_ms": ms, "finished_at": finished_at}
        rows["results"].append(result | same | won | {"league": 2 * owner["banned"]})
        if chance.random() < 0.8:
            rows["games"].append(game | same | {"id": game_id, "clicks": clicks, "flags": b""})
            marks = chance.choice([[], ["question"], ["flag", "unflag"]])
            for version, action in enumerate(["reveal", *marks, "reveal"], 1):
                entry = {"game_key": key, "version": version, "action": action}
                rows["moves"].append(rows["moves"][0] | entry)


def store(rows, revision, database_url):
    with operating_on(parse_url(database_url)) as connection:
        migrate_to(revision, connection)
        tables = MetaData()
        tables.reflect(connection)
        for table in tables.sorted_tables:
            if rows.get(table.name):
                connection.execute(insert(table), rows[table.name])


def flagged_ids(rows):
    keys = {entry["game_key"] for entry in rows["moves"] if entry["action"] == "flag"}
    return {game["id"] for game in rows["games"] if game["key"] in keys}


def ranked_wins(rows):
    games, flagged = {game["id"]: game for game in rows["games"]}, flagged_ids(rows)
    for result in sorted(rows["results"], key=lambda each: (each["finished_at"], each["key"])):
        if result["ranked_ms"] is not None:
            assert result.items() >= (CATEGORY | {"preset": "beginner"}).items()
            game = games.get(result["game_id"])
            yield model.Win(
                result["player_id"],
                game and game["id"],
                *map(result.get, ("finished_at", "ranked_ms", "bbbv")),
                clicks=game and game["clicks"],
                no_flags=game and game["id"] not in flagged,
            )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("revision", "has_rivals"),
    [
        *(pytest.param(each, False, marks=pytest.mark.sqlite_only) for each in EARLIER),
        pytest.param("0008", True, marks=pytest.mark.both_databases),
    ],
)
def test_old_wins_are_on_every_leaderboard(
    revision, has_rivals, database_url, start_api, tmp_path, monkeypatch
):
    rows = released_rows(revision, tmp_path)
    if has_rivals:
        add_rivals(rows)
    store(rows, revision, database_url)
    wins, players = list(ranked_wins(rows)), {each["id"]: each for each in rows["players"]}
    assert any(win.clicks is None for win in wins)
    now = wins[-1].finished_at + 60_000
    monkeypatch.setattr("service.runtime.clock.now_ms", lambda: now)
    api = start_api(database_url, rate_limits=False)

    def listed(bots, period="all"):
        return [
            win
            for win in wins
            if (owner := players[win.player_id])["name"] and not owner.get("banned")
            if owner["bot"] == bots and win.finished_at > now - PERIOD_DAYS[period] * DAY_MS
        ]

    for ranking, bots, period in itertools.product(model.RANKINGS, (False, True), PERIOD_DAYS):
        query = CATEGORY | ranking | {"bots": bots, "period": period, "limit": 5}
        items = api.all_pages("/v1/leaderboards/beginner", **query)
        assert [(item["rank"], item["player_id"], model.figures_of(item)) for item in items] == [
            (rank, win.player_id, win.figures)
            for rank, win in enumerate(model.leaderboard(listed(bots, period), ranking), 1)
        ]

    kept = map(json.loads, (FOLDER / f"{revision}.jsonl").read_text().splitlines())
    callers = [each["reply"] | each for each in kept if each["path"] == "/v1/players/me"]
    for caller, ranking in itertools.product(callers, model.RANKINGS):
        items = api.read("/v1/players/me/records", caller["token"], **ranking)["items"]
        expected = model.record(caller["id"], wins, listed(caller["bot"]), ranking)
        assert list(map(model.record_of, items)) == ([expected] if expected else [])


@pytest.mark.slow
@pytest.mark.parametrize("revision", EARLIER)
def test_an_old_game_knows_whether_a_flag_was_placed(revision, database_url, start_api, tmp_path):
    rows = released_rows(revision, tmp_path)
    unfinished = [
        game
        for game in rows["games"]
        if game["status"] in ("ready", "playing") and not game["player_id"]
    ]
    # With no flag left on the board, only the log shows that there was one.
    for game in unfinished:
        game["flags"] = b""
    store(rows, revision, database_url)
    api, flagged = start_api(database_url), flagged_ids(rows)
    assert {game["id"] in flagged for game in unfinished} == {False, True}
    for game in unfinished:
        remote = RemoteGame(api, game)
        remote.do("reveal", 0, 0)
        remote.send("resign")
    for game in rows["games"]:
        if game in unfinished or game["status"] in ("won", "lost", "resigned"):
            if result := RemoteGame(api, game).read()["result"]:
                assert result["no_flags"] == (game["id"] not in flagged)
            else:
                assert game["challenge_id"], "only a sealed game hides its result"
