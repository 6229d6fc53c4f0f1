"""These tests install the product outside the checkout, as users do. They need a package index."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.server import Server, environment

ROOT = Path(__file__).parents[1]
# `uv run` puts its own path in the UV variable.
UV = os.environ.get("UV") or shutil.which("uv")

pytestmark = [
    pytest.mark.process,
    pytest.mark.skipif(UV is None, reason="uv is not installed"),
    pytest.mark.full_only,
]

# This code is added to the first example of the Python client's page. A name that has lost its
# type, or has become `Any`, makes mypy fail.
TYPE_CHECKS = """
    from typing import assert_type

    game = client.reveal(client.new_game(preset="expert").id, 0, 0)
    assert_type(game, minesweeper.Game)
    assert_type(game.board, list[str])
    assert_type(client.hint(game.id).mine_probability, float)
    assert_type(minesweeper.analyse(game.board, game.mines).safe[:1], list[minesweeper.Cell])
    assert_type(client.new_tournament(preset="expert", boards=1000, bots=True).id, str)
    assert_type(url, str)

    def own_policy(board: list[str], mines: int) -> list[tuple[int, int]]:
        return minesweeper.best_moves(board, mines)

    small = client.new_tournament(boards=1, bots=True)
    assert_type(client.play_tournament(small.id, own_policy), minesweeper.TournamentStanding)


def mistakes() -> None:
    client.new_game(presett="expert")  # type: ignore[call-arg]
    minesweeper.Clientt  # type: ignore[attr-defined]
"""


def run(*command, cwd, stdin=""):
    done = subprocess.run(
        command,
        cwd=cwd,
        input=stdin,
        env=environment() | {"PYTHONWARNINGS": ""},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def wheel_from_the_sdist(folder):
    run(UV, "build", "--out-dir", folder, ROOT, cwd=folder)
    return next(folder.glob("*.whl"))


def git_url(_folder):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("git is not installed, or this is no checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.fixture(scope="module")
def environment_folder(tmp_path_factory):
    """Returns a virtual environment that the tests share, so that libraries are compiled once."""
    folder = tmp_path_factory.mktemp("install")
    run(UV, "venv", "--python", sys.executable, cwd=folder)
    run(UV, "pip", "install", "--python", folder / ".venv", "mypy", cwd=folder)
    return folder / ".venv"


@pytest.mark.parametrize("source", [wheel_from_the_sdist, git_url])
def test_an_install_serves_and_plays(source, environment_folder, tmp_path, sqlite_url):
    afresh = ("--reinstall-package", "minesweeper-service")
    run(
        UV,
        "pip",
        "install",
        "--python",
        environment_folder,
        *afresh,
        source(tmp_path),
        cwd=tmp_path,
    )
    command = str(environment_folder / "bin/minesweeper")

    with Server(sqlite_url, command=[command]) as server:
        assert server.api.game(no_guess=True).win_by_logic()["status"] == "won"
        assert server.api.read("/openapi.json")["paths"]
        assert "zh-Hans" in server.api.read("/v1/config")["languages"]
    assert "1 | * * * * * * * * * |" in run(command, "play", cwd=tmp_path, stdin="1\n").stdout
    on_postgresql = environment(database_url="postgresql:///games")
    refusal = subprocess.run(
        [command, "migrate"], env=on_postgresql, capture_output=True, text=True
    )
    assert "needs the postgres extra" in refusal.stderr

    example = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)[
        0
    ]
    (tmp_path / "example.py").write_text(example + TYPE_CHECKS)
    python = environment_folder / "bin/python"
    played = run(python, "-W", "error", "example.py", cwd=tmp_path)
    assert re.match(r"<Game \S+: (won|lost), 9x9", played.stdout)
    assert played.stderr == ""
    cache = f"--cache-dir={environment_folder}/mypy"

    # These are enough boards for worker processes to start, and the script has no `__main__` guard.
    [readme] = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    (tmp_path / "readme.py").write_text(readme.replace("boards=1000", "boards=110"))
    played = run(python, "-W", "error", "readme.py", cwd=tmp_path)
    assert (0.1 < float(played.stdout) < 0.75, played.stderr) == (True, "")
    run(python, "-m", "mypy", "--strict", cache, "example.py", "readme.py", cwd=tmp_path)
