"""This test follows docs/tournaments.md from top to bottom, with fewer boards."""

import csv
import json
import os
import shutil
import subprocess

import pytest

from tests.support.recipes import blocks
from tests.support.server import COMMAND

pytestmark = [
    pytest.mark.process,
    pytest.mark.skipif(
        not (shutil.which("curl") and shutil.which("jq")), reason="it needs curl and jq"
    ),
]


def test_the_class_is_graded_and_the_clubs_weekend_is_announced(start_api, sqlite_url, tmp_path):
    address = start_api(sqlite_url).base_url.netloc.decode()
    policy = blocks("bot.md", "python")[0].partition("with minesweeper.serve")[0]
    (tmp_path / "my_bot.py").write_text(policy, encoding="utf-8")
    script = "".join(blocks("tournaments.md", "sh")).replace("localhost:8000", address)
    script = script.replace("minesweeper bot", f"'{COMMAND}' bot >standing.txt")
    script = script.replace('"boards": 300', '"boards": 30')

    said = subprocess.check_output(
        ["sh", "-ec", script], cwd=tmp_path, env=os.environ | {"no_proxy": "*"}, timeout=150
    )

    _, closed, listed, weekend = map(json.loads, said.splitlines())
    assert closed["status"] == "closed"
    assert [game["board_number"] for game in listed["items"]] == [30, 29, 28]
    assert (weekend["status"], weekend["counted"]) == ("waiting", 5)
    [row] = csv.DictReader((tmp_path / "standings.csv").read_text("utf-8-sig").splitlines())
    assert (row["name"], row["dealt"], row["finished"]) == ("your-student-number", "30", "30")
    # The bot wins nine games in ten, so this bound fails only if its logic is broken.
    assert int(row["won"]) > 10
    assert f"and won {row['won']}." in (tmp_path / "standing.txt").read_text()
