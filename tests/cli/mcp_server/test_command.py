import json
import os
import re
import signal
import socket
import subprocess

import pytest

from tests.support import server
from tests.support.mcp_agent import Agent
from tests.support.server import descendants, is_running, one_line, patched_command, run_command

pytestmark = [pytest.mark.process, pytest.mark.sqlite_only]

HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "test", "version": "1"},
}


def stdio_agent(*flags, errors, temporary, **settings):
    from mcp import StdioServerParameters, stdio_client

    env = server.environment(**settings) | {"TMPDIR": str(temporary)}
    command = StdioServerParameters(command=server.COMMAND, args=["mcp", *flags], env=env)
    return Agent(stdio_client(command, errors))


@pytest.fixture
def temporary(tmp_path):
    (tmp_path / "tmp").mkdir()
    return tmp_path / "tmp"


@pytest.fixture
def errors(tmp_path):
    with (tmp_path / "errors").open("w+") as file:
        yield file


def test_the_official_client_wins_a_game_on_a_private_server(temporary, errors):
    others = set(descendants(os.getpid()))
    with stdio_agent(errors=errors, temporary=temporary, token="of-another-server") as agent:
        assert "You won" in agent.play(10, no_guess=True)
        assert "You made no mistakes." in agent.do("review")
        started = set(descendants(os.getpid())) - others
        assert len(list(temporary.rglob("*.db"))) == 1
    assert sum(map(is_running, started)) == 0 < len(started)
    assert list(temporary.iterdir()) == []
    errors.seek(0)
    assert errors.read() == ""


@pytest.mark.full_only
def test_a_new_bot_enters_with_a_code_and_carries_on_with_its_token(api, temporary, errors):
    tournament = api.tournament(api.player()["token"], boards=2, bots=True, seats=1, no_guess=True)
    flags = ["--url", str(api.base_url), "--tournament", tournament.id]
    flags += ["--code", tournament.created["invitations"][0]]
    with stdio_agent(*flags, errors=errors, temporary=temporary) as first:
        assert "hint" not in first.tools()
        assert "1 win, 1 of 2 boards" in first.play(10)
    errors.seek(0)
    [token] = re.findall(r"MINESWEEPER_TOKEN=(\S+)", errors.read())
    with stdio_agent(*flags, errors=errors, temporary=temporary, token=token) as second:
        assert "You have played all your boards" in second.play(10)
    assert tournament.table("bot", "dealt", "won") == [(True, 2, 2)]
    assert token not in "".join(first.transcript + second.transcript)


@pytest.mark.full_only
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_leaves_nothing_behind_while_the_input_is_open(temporary, number):
    env = server.environment() | {"TMPDIR": str(temporary)}
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([server.COMMAND, "mcp", "--no-hints"], env=env, **pipes) as process:

        def ask(method, params):
            request = {"jsonrpc": "2.0", "id": method, "method": method, "params": params}
            process.stdin.write(f"{json.dumps(request)}\n".encode())
            process.stdin.flush()
            return json.loads(process.stdout.readline())

        assert ask("initialize", HELLO)["result"]["serverInfo"]["name"] == "minesweeper"
        assert "turned off" in ask("tools/call", {"name": "hint"})["error"]["message"]
        game = ask("tools/call", {"name": "new_game", "arguments": {"no_guess": True}})
        assert not game["result"]["isError"]
        started = descendants(process.pid)
        process.send_signal(number)
        assert process.wait(60) == 128 + number
        assert sum(map(is_running, started)) == 0 < len(started)
        assert list(temporary.iterdir()) == []
        assert process.stdout.read() + process.stderr.read() == b""


def test_flags_that_do_not_fit_are_usage_errors():
    for flags, cause in [(["--tournament", "x"], "needs --url"), (["--code", "x"], "needs --tour")]:
        done = run_command("mcp", *flags)
        assert (done.returncode, done.stdout) == (2, "")
        assert cause in done.stderr


def test_without_the_extra_the_error_says_what_to_install():
    without_sdk = patched_command("import sys; sys.modules['mcp'] = None")
    assert "pip install '.[mcp]'" in one_line(run_command("mcp", command=without_sdk))


@pytest.mark.full_only
def test_a_bad_url_token_or_tournament_gives_one_line(api):
    person, bot = api.player()["token"], api.player(bot=True)["token"]
    for_people, seated, closed = (
        api.tournament(person, **fields)
        for fields in ({}, {"bots": True, "seats": 1}, {"bots": True})
    )
    closed.close()
    url = str(api.base_url)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for flags, token, cause in [
            (["ftp://"], "", "--url needs a web address"),
            ([f"127.0.0.1:{unused.getsockname()[1]}"], "", "Cannot reach"),
            ([url], "wrong", "does not know the token"),
            ([url], person, "is not a bot"),
            ([url, "--tournament", ""], "", "no tournament with this id"),
            ([url, "--tournament", for_people.id], "", "not open to bots"),
            ([url, "--tournament", seated.id], "", "Give --code"),
            ([url, "--tournament", seated.id, "--code", "wrong"], bot, "code"),
            ([url, "--tournament", closed.id], "", "has closed"),
            ([url, "--tournament", closed.id], bot, "has closed"),
        ]:
            assert cause in one_line(run_command("mcp", "--url", *flags, token=token))
