"""These tests run the terminal game as a real process, mostly with its private server."""

import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest

from tests.support.server import COMMAND, descendants, environment, is_running, wait_for

pytestmark = pytest.mark.process


@contextmanager
def own_game(folder, **variables):
    with subprocess.Popen(
        [COMMAND, "play"],
        cwd=folder,
        env=environment() | {"TMPDIR": str(folder)} | variables,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as game:
        try:
            yield game
        finally:
            game.kill()


def test_its_own_service_ignores_the_environment_and_leaves_nothing(tmp_path):
    folder = tmp_path / "odd ?%41# name"
    folder.mkdir()
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{dead.getsockname()[1]}"
        variables = {
            "MINESWEEPER_DATABASE_URL": f"sqlite:///{tmp_path}/mine.db",
            "MINESWEEPER_SHOW_MINES": "false",
            "MINESWEEPER_GAMES_PER_MINUTE": "plenty",
            "http_proxy": proxy,
            "ALL_PROXY": proxy,
            "no_proxy": "",
            "NO_PROXY": "",
        }
        with own_game(folder, **variables) as game:
            output, errors = game.communicate("3\n5 5\nq\n")
    assert (game.returncode, errors) == (0, "")
    assert output.count("  M") == 99
    assert "\x1b" not in output
    assert list(tmp_path.rglob("*")) == [folder]


@pytest.mark.parametrize(("number", "exit_code"), [(signal.SIGINT, 0), (signal.SIGTERM, 143)])
@pytest.mark.full_only
def test_a_signal_while_the_solver_starts_leaves_no_trace(tmp_path, number, exit_code):
    with own_game(tmp_path) as game:
        game.stdin.write("3\n5 5\no\n")
        game.stdin.flush()
        # The server starts first, then Python's resource tracker, and then a solver process.
        wait_for(lambda: len(descendants(game.pid)) > 2)
        # After this wait, the solver process is loading its modules and does not yet ignore Ctrl-C.
        time.sleep(0.1)
        children = descendants(game.pid)
        assert list(tmp_path.rglob("*.db"))
        # A terminal sends Ctrl-C to the whole group.
        (os.killpg if number == signal.SIGINT else os.kill)(game.pid, number)
        assert (game.wait(30), game.stderr.read()) == (exit_code, "")
    wait_for(lambda: not any(map(is_running, children)))
    assert list(tmp_path.iterdir()) == []


def test_moves_may_come_from_a_file_saved_on_windows(relay, tmp_path):
    relay.layout = "10"
    moves = tmp_path / "moves.txt"
    moves.write_bytes("1\r\n1 2\r\n0\r\n".encode("utf-8-sig"))
    with moves.open() as stdin:
        command = [COMMAND, "play", "--url", relay.url]
        output = subprocess.check_output(command, stdin=stdin, env=environment(), text=True)
    assert "You win!" in output
