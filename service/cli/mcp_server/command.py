"""Connects the MCP server to a service, and runs it until its input closes or a signal arrives."""

import asyncio
import os
import signal
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib.util import find_spec
from typing import NoReturn

from minesweeper import Client

from service.cli import bot_account
from service.cli.mcp_server.session import AgentSession
from service.cli.mcp_server.tournament import AgentTournament
from service.cli.temporary_service import temporary_service
from service.errors import OperatorError

# Many hosts give up on a call after a minute, and the agent should get our explanation first.
_DEADLINE_S = 40
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class _Stopped(BaseException):
    """A signal has arrived. Its number is the argument."""


def run(url: str | None, tournament: str | None, code: str | None, *, hints: bool) -> NoReturn:
    if find_spec("mcp") is None:
        raise OperatorError(
            "The MCP server needs the mcp extra: pip install '.[mcp]' in the project's folder, or "
            "uv run --extra mcp."
        )
    status = 0
    try:
        for number in _STOP_SIGNALS:
            signal.signal(number, _stop)
        with _private_session() if url is None else _bot_session(url, tournament, code) as session:
            _serve(session, hints)
    except _Stopped as stopped:
        status = 128 + stopped.args[0]
    # A normal exit would wait for the threads, which may be blocked on the input or on the service.
    os._exit(status)


def _stop(number: int, _frame: object) -> NoReturn:
    # A second signal must not interrupt the removal of the private server.
    for each in _STOP_SIGNALS:
        signal.signal(each, signal.SIG_IGN)
    raise _Stopped(number)


def _serve(session: AgentSession, hints: bool) -> None:
    from service.cli.mcp_server.protocol import create_server, serve_stdio

    # The SDK cannot be cancelled while it waits for input. So it gets its own thread, which leaves
    # the main thread free to clean up after a signal.
    serving = serve_stdio(create_server(session, hints=hints))
    ThreadPoolExecutor(max_workers=1).submit(asyncio.run, serving).result()


@contextmanager
def _private_session() -> Iterator[AgentSession]:
    with temporary_service() as url, Client(url, deadline_s=_DEADLINE_S) as client:
        yield AgentSession(client)


@contextmanager
def _bot_session(url: str, typed_id: str | None, code: str | None) -> Iterator[AgentSession]:
    with bot_account.connect(url) as account:
        tournament = None
        if typed_id is None:
            bot_account.sign_in(account)
        else:
            tournament = bot_account.enter_tournament(account, typed_id, code)
        with Client(url, account.token, deadline_s=_DEADLINE_S) as client:
            yield AgentSession(client, AgentTournament(client, tournament) if tournament else None)
