import asyncio
import gc
import logging
import os
import signal
import subprocess
import sys
import tempfile
import warnings
from contextlib import contextmanager

import pytest
from minesweeper import ApiError, Client, serve

from tests.support.server import descendants, environment, is_running, wait_for

pytestmark = pytest.mark.process

# This script has no `__main__` guard, and its hint starts the solver's pool.
SCRIPT = """
import minesweeper, time
with minesweeper.serve() as url, minesweeper.Client(url) as client:
    print(client.hint(client.new_game().id).technique, flush=True)
    time.sleep({seconds})
"""


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    folder = tmp_path / "odd ?%41# name"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@contextmanager
def python(*arguments, cwd, temporary, **variables):
    with subprocess.Popen(
        [sys.executable, *arguments],
        cwd=cwd,
        env=environment() | {"TMPDIR": str(temporary)} | variables,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def process_state():
    handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
    collector = gc.get_threshold()
    return [*logging.root.handlers], logging.root.level, handlers, collector, [*warnings.filters]


def test_it_runs_in_an_event_loop_and_leaves_nothing_after_an_exception(
    temporary, monkeypatch, capfd
):
    monkeypatch.setenv("MINESWEEPER_DATABASE_URL", f"sqlite:///{temporary.parent}/mine.db")
    monkeypatch.setenv("minesweeper_games_per_minute", "plenty")
    others, started = set(descendants(os.getpid())), []

    async def notebook():
        before = process_state()
        with serve(show_mines=False) as url, Client(url) as client:
            client.hint(client.new_game().id)
            assert client.request("GET", "/v1/config")["show_mines"] is False
            assert process_state() == before
            assert list(temporary.rglob("*.db"))
            started.extend(set(descendants(os.getpid())) - others)
            raise KeyError

    with pytest.raises(KeyError):
        asyncio.run(notebook())
    assert len(started) > 2
    assert not any(map(is_running, started))
    assert list(temporary.parent.rglob("*")) == [temporary]
    assert capfd.readouterr() == ("", "")


@pytest.mark.full_only
def test_two_servers_are_separate_and_a_limit_applies_only_if_it_is_set():
    with serve() as url, Client(url) as free:
        with serve(players_per_minute=1) as other, Client(other, deadline_s=20) as limited:
            with pytest.raises(ApiError, match="game_not_found"):
                limited.get_game(free.new_game().id)
            limited.sign_up()
            with pytest.raises(ApiError, match="rate_limited"):
                limited.sign_up()
        assert len({free.sign_up().id for _ in range(121)}) == 121


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"database_url": "sqlite:///mine.db"}, "no setting `database_url`. It takes admin_key"),
        ({"admin_key": "short"}, "`admin_key` is invalid: give 32 or more"),
    ],
)
def test_a_bad_setting_gets_a_clear_error(temporary, settings, said):
    with pytest.raises(ValueError, match=said), serve(**settings):
        pass
    assert list(temporary.iterdir()) == []


@pytest.mark.full_only
@pytest.mark.parametrize("source", ["script.py", "-"])
def test_it_runs_from_a_script_without_a_guard(tmp_path, temporary, source):
    script = SCRIPT.format(seconds=0)
    (tmp_path / "script.py").write_text(script)
    (tmp_path / "fastapi.py").write_text("raise SystemExit('The wrong file was imported.')")
    with python(source, cwd=tmp_path, temporary=temporary) as process:
        assert process.communicate(script) == ("first_click\n", "")
    assert list(temporary.iterdir()) == []


@pytest.mark.full_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_to_the_caller_leaves_nothing(tmp_path, temporary, number):
    with python("-c", SCRIPT.format(seconds=100), cwd=tmp_path, temporary=temporary) as process:
        assert process.stdout.readline() == "first_click\n"
        children = descendants(process.pid)
        os.killpg(process.pid, number)
        process.wait(30)
    wait_for(lambda: not any(map(is_running, children)))
    assert list(temporary.iterdir()) == []


@pytest.mark.full_only
@pytest.mark.parametrize("use", ["minesweeper.Client(url)", "import minesweeper.gym"])
def test_a_users_own_service_module_is_never_run(tmp_path, temporary, use):
    (tmp_path / "service.py").write_text("print('The wrong file was imported.')")
    script = """
import httpx, minesweeper
with minesweeper.serve() as url:
    reply = httpx.post(f"{url}/v1/hint", json={"board": ["1**"], "mines": 1}, trust_env=False)
    print(reply.json()["col"])
"""
    with python("-c", script + use, cwd=tmp_path, temporary=temporary, PYTHONPATH=".") as process:
        output, errors = process.communicate()
    assert output == "2\n"
    assert f"{tmp_path}/service.py hides the `service` package" in errors
