"""Runs the child process of `minesweeper.serve()`. Its argument is the database's folder.

The parent sends the settings as one line of JSON. This process answers with the line `listening
URL`. If it cannot start, it answers with `refused` for a bad setting or else with `failed`, and
gives the reason as JSON. It runs until it gets SIGTERM or its standard input closes, which also
happens if the parent is killed.

The solver's pool imports this module again, so the heavy imports are inside the functions.
"""

import gc
import json
import logging
import os
import shutil
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn
from urllib.parse import quote

from service.errors import OperatorError

if TYPE_CHECKING:
    from service.settings import Settings


def main(folder: Path) -> None:
    signal.signal(signal.SIGTERM, lambda *_: _leave(folder))
    try:
        _serve(folder, json.loads(sys.stdin.buffer.readline()))
    except OperatorError as error:
        print(f"\nfailed {json.dumps(str(error))}", flush=True)
    finally:
        _remove(folder)


def _serve(folder: Path, given: dict[str, Any]) -> None:
    try:
        settings = _settings(folder, given)
    except ValueError as error:
        print(f"\nrefused {json.dumps(str(error))}", flush=True)
        return

    from service.cli.embedded import embedded_service
    from service.runtime.logs import configure_logging
    from service.web.connection_limit import raise_descriptor_limit

    configure_logging(logging.CRITICAL)
    raise_descriptor_limit()
    with embedded_service(settings) as url:
        # The objects created during start-up are never freed, so the collector need not scan them.
        gc.freeze()
        print(f"\nlistening {url}", flush=True)
        sys.stdin.buffer.read()
        _leave(folder)


def _settings(folder: Path, given: dict[str, Any]) -> "Settings":
    from pydantic import ValidationError

    from service.settings import Settings

    known = sorted(Settings.model_fields.keys() - {"database_url"})
    if unknown := sorted(given.keys() - known):
        raise ValueError(
            f"A private server has no setting `{unknown[0]}`. It takes {', '.join(known)}."
        )
    sets_a_limit = any(name.endswith(("_per_minute", "_per_client")) for name in given)
    database_url = f"sqlite:///{quote(os.fsencode(folder / 'games.db'))}"
    try:
        return Settings(**{"rate_limits": sets_a_limit, **given}, database_url=database_url)
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        raise ValueError(f"The setting `{first['loc'][0]}` is invalid: {cause}.") from None


def _leave(folder: Path) -> NoReturn:
    # The data is thrown away, so there is no reason to wait for running requests.
    _remove(folder)
    os._exit(0)


def _remove(folder: Path) -> None:
    # The second pass removes a file that a running request created during the first.
    for _ in range(2):
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
