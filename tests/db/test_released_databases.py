import json
import sqlite3
from contextlib import closing

import pytest

from service.db.migrate import newest_revision
from tests.db.record_release import FOLDER
from tests.support.api import RemoteGame
from tests.support.population import answers

REVISIONS = sorted(path.stem for path in FOLDER.glob("*.sql"))


def within(expected, actual):
    """`actual` less the fields that later releases have added."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return {key: within(expected[key], actual[key]) for key in expected if key in actual}
    if isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        return [within(*pair) for pair in zip(expected, actual, strict=True)]
    return actual


def test_this_release_has_its_fixture():
    assert newest_revision() in REVISIONS


@pytest.mark.parametrize("revision", REVISIONS)
def test_a_released_database_opens_whole_and_plays_on(revision, start_api, tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as database:
        database.executescript((FOLDER / f"{revision}.sql").read_text("utf-8"))
    kept = [json.loads(line) for line in (FOLDER / f"{revision}.jsonl").read_text().splitlines()]
    expected = [item["reply"] for item in kept]
    api = start_api(f"sqlite:///{tmp_path}/old.db")

    assert (
        within(expected, answers(api, [(item["path"], item["token"]) for item in kept])) == expected
    )

    games = [reply for reply in expected if "board" in reply]
    assert len({game["status"] for game in games}) == 6
    # The hidden mines and the stored seed are still the same too.
    laid, seeded, _ = (RemoteGame(api, game) for game in games if game["status"] == "ready")
    assert laid.do("reveal", 2, 3)["board"] == ["**#*", "****", "***X"]
    assert seeded.do("reveal", 0, 0)["board"] == api.game(seed=7).do("reveal", 0, 0)["board"]
