"""`minesweeper play`: the menu and its games, until the player quits."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from service.cli.play import menu, terminal
from service.cli.play.client import Client, ProblemError
from service.cli.play.connection import connect
from service.cli.play.round import Round
from service.errors import Code

# Windows has no SIGHUP.
_STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def run(url: str | None) -> None:
    with _clean_exit_on_signals(), connect(url) as client, suppress(EOFError):
        terminal.prepare()
        terminal.say("Minesweeper")
        _play(client)


def _play(client: Client) -> None:
    while new_game := menu.choose_game():
        try:
            game = client.create_game(new_game)
        except ProblemError as error:
            if error.problem.code == Code.NO_GUESS_UNAVAILABLE:
                terminal.say("No such board was found. Try fewer mines or a larger board.")
            else:
                terminal.say(error.problem.detail)
        else:
            Round(client, game).play()


@contextmanager
def _clean_exit_on_signals() -> Iterator[None]:
    previous = {number: signal.signal(number, _stop) for number in _STOP_SIGNALS}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def _stop(number: int, _frame: object) -> None:
    # A second Ctrl-C must not cut short the removal of the temporary database.
    for each in _STOP_SIGNALS:
        signal.signal(each, signal.SIG_IGN)
    sys.exit(0 if number == signal.SIGINT else 128 + number)
