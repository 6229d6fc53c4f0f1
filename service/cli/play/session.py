"""`minesweeper play`, which alternates between the menu and games until the player quits."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from minesweeper import ApiError, Client, OutcomeUnknown

from service.cli.play import menu, messages, terminal, training
from service.cli.play.connection import connect, refusal_in
from service.cli.play.round import Round
from service.engine.status import Status
from service.errors import Code
from service.features.puzzles.schemas import NewPuzzle
from service.wording import Message

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def run(url: str | None) -> None:
    with _clean_exit_on_signals(), connect(url) as (client, trainee), suppress(EOFError):
        terminal.prepare()
        terminal.say(Message("Minesweeper"))
        _play(client, trainee)


def _play(client: Client, trainee: Client) -> None:
    loss = mistaken = None
    rules = menu.HouseRules()
    while order := menu.choose_activity(rules, loss, mistaken):
        if isinstance(order, NewPuzzle):
            _practise(trainee, order)
            continue
        try:
            game = client.new_game(**order.model_dump(exclude_none=True))
        except (ApiError, OutcomeUnknown) as error:
            refusal = refusal_in(error)
            terminal.say(messages.why_no_game(order, refusal))
            if refusal.code in (Code.GAME_NOT_FOUND, Code.MINES_HIDDEN):
                loss = None
            continue
        if order.from_game:
            terminal.say(Message("Your last move is taken back. The mines are where they were."))
            if loss and loss.forgiving:
                terminal.say(Message("From here on, a forced guess can lose."))
        played = Round(client, game)
        game = played.play()
        if game.status is not Status.READY:
            # A lost game has no `result` if the server hides its mines. Such a board cannot be
            # played again, so the menu does not offer to take the loss back.
            loss = game if game.status is Status.LOST and game.result else None
            mistaken = game if played.has_mistake else None


def _practise(client: Client, order: NewPuzzle) -> None:
    try:
        if order.from_game:
            training.solve(client, order)
        else:
            training.train(client)
    except (ApiError, OutcomeUnknown) as error:
        terminal.say(refusal_in(error).detail)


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
