"""Defines `serve`, which runs a private server in a child process.

A thread would share the caller's logging and warning filters, and the solver's pool would import
the caller's script again. The child's side is `service/cli/private_server.py`.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from minesweeper._import_path import path_for_server

_STOP_TIMEOUT_S = 10


@contextmanager
def serve(**settings: object) -> Iterator[str]:
    """Runs a private server during a `with` block, and gives its URL.

        with serve(show_mines=False) as url, Client(url) as client:
            ...

    The server listens on a free loopback port. Its database is deleted when the block ends.

    A setting has the name of its environment variable, in lower case and without `MINESWEEPER_`.
    The variables themselves are ignored. Rate limits are off unless you set one. A setting that is
    unknown or invalid raises `ValueError`.
    """
    order = json.dumps(settings, default=str)
    with (
        tempfile.TemporaryDirectory(prefix="minesweeper-") as folder,
        _start(folder) as process,
    ):
        try:
            yield _handshake(process, order)
        finally:
            _stop(process)


def _start(folder: str) -> "subprocess.Popen[bytes]":
    variables = {
        name: value
        for name, value in os.environ.items()
        if not name.upper().startswith("MINESWEEPER_")
    }
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "service.cli.private_server", folder],
        env=variables | {"PYTHONPATH": os.pathsep.join(path_for_server())},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        # In a session of its own, the server outlives a Ctrl-C that the caller catches, such as
        # the interruption of a notebook's cell.
        start_new_session=True,
    )


def _handshake(process: "subprocess.Popen[bytes]", order: str) -> str:
    """Sends the settings, and returns the server's URL once it listens."""
    assert process.stdin
    assert process.stdout
    # The settings go through the pipe, because other users can read a process's arguments.
    with suppress(BrokenPipeError):
        process.stdin.write(f"{order}\n".encode())
        process.stdin.flush()
    output = []
    for raw in process.stdout:
        line = raw.decode(errors="replace")
        word, _, rest = line.partition(" ")
        if word == "listening":
            return rest.strip()
        if word == "refused":
            raise ValueError(json.loads(rest))
        if word == "failed":
            raise RuntimeError(json.loads(rest))
        output.append(line)
    raise RuntimeError(f"The private server could not start.\n{''.join(output)}".strip())


def _stop(process: "subprocess.Popen[bytes]") -> None:
    # SIGTERM spares Python's resource tracker, which removes the semaphores of the solver's pool
    # and then ends. The output pipe closes only when the whole process group has ended.
    for number in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, number)
        with suppress(subprocess.TimeoutExpired):
            process.communicate(timeout=_STOP_TIMEOUT_S)
            return
