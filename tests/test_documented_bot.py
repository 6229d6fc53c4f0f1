"""These tests run the programs in docs/bot.md, and the evaluation in docs/agents.md."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from minesweeper import Client

from tests.support.concurrency import at_once
from tests.support.recipes import recipe

pytestmark = pytest.mark.process


def output_of(source, folder):
    (folder / "bot.py").write_text(source, encoding="utf-8")
    command = [sys.executable, "-W", "error", "bot.py"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=150)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_bot_has_ten_lines_and_wins_most_games(tmp_path):
    source = recipe("def choose", "bot.md")
    assert len([line for line in source.splitlines() if line]) <= 10
    # The bot wins nine games in ten, so this bound fails only if its logic is broken.
    assert float(output_of(source, tmp_path)) > 0.6


@pytest.mark.full_only
def test_an_agent_is_evaluated(tmp_path):
    said = output_of(recipe("def act", "agents.md"), tmp_path)
    assert re.fullmatch(r"Won \d+ of 200\n95% interval: [\d.]+% to [\d.]+%\n", said)


@pytest.mark.full_only
@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_a_bot_gets_a_name_a_place_on_the_leaderboard_and_a_match(
    start_api, sqlite_url, monkeypatch, capsys
):
    monkeypatch.setattr("service.features.matchmaking.repository.COUNTDOWN_MS", 1_500)
    service = start_api(sqlite_url)
    address = service.base_url.netloc.decode()
    tokens = [service.player(bot=True)["token"] for _ in range(2)]
    monkeypatch.setenv("MINESWEEPER_TOKEN", tokens[0])
    naming, playing, matching = (
        recipe(text, "bot.md").replace("localhost:8000", address)
        for text in ("PATCH", "def play", "def next_match")
    )

    subprocess.check_output(["sh", "-ec", naming], env=os.environ | {"no_proxy": "*"})
    exec(playing + matching, program := {})
    assert "'name': 'corner-first'" in capsys.readouterr().out

    def play_match(token):
        with Client(address, token) as client:
            return program["play"](client, program["next_match"](client)).status

    assert list(at_once(play_match, tokens)) == ["won", "won"]
    ratings = [service.read("/v1/players/me/stats", token)["ratings"][0] for token in tokens]
    assert [each["matches"] for each in ratings] == [1, 1]
