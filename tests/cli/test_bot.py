import os
import pty
import re
import signal
import subprocess
from contextlib import contextmanager, suppress

import pytest

from tests.support.bad_network import bad_network
from tests.support.server import (
    COMMAND,
    Server,
    descendants,
    environment,
    is_running,
    one_line,
    run_command,
    wait_for,
)

pytestmark = [pytest.mark.process, pytest.mark.sqlite_only]

POLICIES = """
import os, pathlib, time
from minesweeper import best_moves

number = 7

def chatty(board, mines):
    print("thinking")
    return best_moves(board, mines)

def broken(board, mines):
    return board["oops"]

def dying(board, mines):
    os._exit(3)

def stuck(board, mines):
    pathlib.Path("thinking").touch()
    time.sleep(600)

def gated(board, mines):
    while pathlib.Path("wait").exists():
        time.sleep(0.01)
    time.sleep(0.003)
    return best_moves(board, mines)
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "mine.py").write_text(POLICIES)
    return tmp_path


def hold(api, **fields):
    return api.tournament(api.player()["token"], **{"bots": True, "boards": 3} | fields)


def arguments(tournament, *more, url=None):
    url = url or str(tournament.api.base_url)
    return ["bot", "--url", url, "--tournament", tournament.id, *more]


@contextmanager
def running(command, folder, token, stderr=subprocess.PIPE):
    env = environment(token=token) | {"TERM": "xterm"}
    with subprocess.Popen(
        [COMMAND, *command], cwd=folder, env=env, stdout=subprocess.PIPE, stderr=stderr, text=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def test_it_signs_up_plays_and_carries_on_with_its_token(api):
    tournament = hold(api, no_guess=True, seats=1)
    link = f"<http://localhost:5173/?tournament={tournament.id}>"
    command = ["bot", "--url", f"{api.base_url}/docs", "--tournament", link]
    first = run_command(*command, "--code", f"'{tournament.created['invitations'][0]}',")
    assert "Finished 3 of 3 boards, and won 3.\nWin rate: 100.0%" in first.stdout
    [token] = re.findall(r"export MINESWEEPER_TOKEN=(\S+)\n$", first.stderr)
    again = run_command(*command, token=f' "{token}"\n')
    assert (again.returncode, again.stdout, again.stderr) == (0, first.stdout, "")
    assert tournament.table("name", "won") == [(None, 3)]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--policy", "mine"], "needs a module and a function"),
        (["--policy", "absent.deeper:choose"], "no module absent.deeper"),
        (["--policy", "./mine.py:number"], "mine.py has no function number"),
        (["--url", "ftp://x"], "--url needs a web address"),
        (["--tournament", "A" * 22], "no tournament with this id"),
        (["--tournament", "\x1b[2J"], "no tournament with this id"),
        ([], "needs an invitation code"),
    ],
)
def test_a_bad_flag_gets_one_line_and_no_bot_is_signed_up(api, folder, flags, cause):
    assert cause in one_line(run_command(*arguments(hold(api, seats=1), *flags), cwd=folder))


def test_a_bad_token_or_code_gets_one_line(api):
    command = arguments(hold(api, seats=1), "--code", "wrong")
    assert "does not know the token" in one_line(run_command(*command, token="né"))
    assert "not a bot" in one_line(run_command(*command, token=api.player()["token"]))
    assert "code is wrong" in one_line(run_command(*command, token=api.player(bot=True)["token"]))


@pytest.mark.full_only
def test_a_used_code_without_a_token_points_to_the_earlier_token(api):
    tournament = hold(api, seats=1)
    command = arguments(tournament, "--code", tournament.created["invitations"][0])
    assert run_command(*command).returncode == 0
    again = run_command(*command)
    assert (again.returncode, again.stdout) == (1, "")
    assert "do not keep its token. If an earlier run used this code" in again.stderr


@pytest.mark.parametrize("processes", ["1", pytest.param("2", marks=pytest.mark.full_only)])
def test_a_broken_policy_gets_its_traceback_and_costs_no_board(api, folder, processes):
    tournament, token = hold(api, no_guess=True), api.player(bot=True)["token"]
    command = arguments(tournament, "--processes", processes, "--policy")
    broken = run_command(*command, "mine:broken", cwd=folder, token=token)
    assert (broken.returncode, broken.stdout) == (1, "")
    assert 'return board["oops"]' in broken.stderr
    assert re.search(r"raised TypeError: .*\n.*mines=10:\n([*\d]{9}\n){9}No board", broken.stderr)
    assert "and won 3." in run_command(*command, "mine:chatty", cwd=folder, token=token).stdout


@pytest.mark.full_only
def test_a_worker_that_dies_gets_an_error(api, folder):
    command = arguments(hold(api), "--processes", "2", "--policy", "mine:dying")
    assert "process ended with status 3" in run_command(*command, cwd=folder).stderr


@pytest.mark.full_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_the_command(api, folder, number):
    command = arguments(hold(api), "--processes", "2", "--policy", "mine:stuck")
    with running(command, folder, api.player(bot=True)["token"]) as process:
        wait_for((folder / "thinking").exists)
        workers = descendants(process.pid)
        process.send_signal(number)
        _, said = process.communicate(timeout=30)
    assert len(workers) == 2
    wait_for(lambda: not any(map(is_running, workers)))
    if number == signal.SIGINT:
        assert (process.returncode, said.split(",")[0]) == (130, "\nStopped. To carry on")


@pytest.mark.full_only
def test_a_terminal_gets_a_progress_bar(api, folder):
    screen, terminal = pty.openpty()
    with running(arguments(hold(api)), folder, "", stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
        os.close(screen)
        assert process.wait() == 0
    assert b"3/3" in shown


@pytest.mark.full_only
def test_no_board_is_lost_to_kills_lost_replies_or_a_restart(sqlite_url, folder):
    # The policy wins every no-guess board, so a board that is lost or given up shows in `won`.
    boards = 60
    with Server(sqlite_url) as first, bad_network(first.url, seed=1, cut_share=0.1) as network:
        tournament = hold(first.api, boards=boards, no_guess=True)
        token = first.api.player(bot=True)["token"]
        tournament.enter(token)
        flags = ("--policy", "mine:gated", "--processes", "2")
        command = arguments(tournament, *flags, url=network.url)

        def wait_for_progress():
            before = tournament.table("finished")
            wait_for(lambda: tournament.table("finished") != before, 60)

        for _ in range(2):
            with running(command, folder, token):
                wait_for_progress()
        with running(command, folder, token) as process:
            wait_for_progress()
            (folder / "wait").touch()
            assert tournament.table("finished") < [(boards,)]
            first.kill()
            (folder / "wait").unlink()
            with Server(sqlite_url, "--port", str(first.api.base_url.port)) as second:
                printed, _ = process.communicate(timeout=120)
                games = second.api.read(f"{tournament.path}/games", token, limit=100)["items"]
    assert f"Finished {boards} of {boards} boards, and won {boards}." in printed
    assert sorted(game["board_number"] for game in games) == list(range(1, boards + 1))
