"""This test follows docs/tournaments.md from top to bottom, exactly as it is printed there."""

import csv
import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.recipes import blocks

pytestmark = [
    pytest.mark.process,
    pytest.mark.skipif(
        not (shutil.which("curl") and shutil.which("jq")), reason="it needs curl and jq"
    ),
]


def test_the_class_is_graded_and_the_clubs_weekend_is_announced(start_api, sqlite_url, tmp_path):
    address = start_api(sqlite_url).base_url.netloc.decode()
    [bot] = blocks("tournaments.md", "python")
    (tmp_path / "entrant.py").write_text(bot, encoding="utf-8")
    create, enter, *rest = blocks("tournaments.md", "sh")
    run_bot = f"'{sys.executable}' -W error entrant.py http://localhost:8000 $ID >&2\n"
    script = "".join([create, enter, run_bot, *rest]).replace("localhost:8000", address)

    said = subprocess.check_output(
        ["sh", "-ec", script], cwd=tmp_path, env=os.environ | {"no_proxy": "*"}, timeout=150
    )

    _, entered, closed, listed, weekend = map(json.loads, said.splitlines())
    assert (entered["dealt"], closed["status"]) == (0, "closed")
    assert [game["board_number"] for game in listed["items"]] == [300, 299, 298]
    assert (weekend["status"], weekend["counted"]) == ("waiting", 5)
    [row] = csv.DictReader((tmp_path / "standings.csv").read_text("utf-8-sig").splitlines())
    assert (row["name"], row["dealt"], row["finished"]) == ("your-student-number", "300", "300")
    # The bot wins over half of its games, so this bound fails only if its logic is broken.
    assert int(row["won"]) > 100
