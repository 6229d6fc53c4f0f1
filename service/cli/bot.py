"""`minesweeper bot`, which plays a tournament with a policy and prints the standing."""

import importlib
import operator
import sys
import traceback
from pathlib import Path

import click
from minesweeper import (
    Client,
    OutcomeUnknown,
    PolicyError,
    Tournament,
    TournamentStanding,
    best_moves,
)
from minesweeper._policies import Policy
from minesweeper._policy_pool import ParallelPolicy, WorkerTraceback

from service.cli import bot_account
from service.cli.play.terminal import printable
from service.errors import OperatorError
from service.settings import TOKEN_VARIABLE

_CARRY_ON = f"To carry on, run the same command with {TOKEN_VARIABLE} set to this bot's token."
_INTERRUPTED = 130


def run(
    url: str, typed_id: str, code: str | None, policy_name: str | None, processes: int | None
) -> None:
    policy = _policy(policy_name, processes)
    with bot_account.connect(url) as client:
        tournament = bot_account.enter_tournament(client, typed_id, code)
        standing = _play(client, tournament, policy)
    click.echo(_summary(standing, tournament))


def _play(client: Client, tournament: Tournament, policy: Policy) -> TournamentStanding:
    try:
        return client.play_tournament(tournament.id, policy)
    except KeyboardInterrupt:
        click.echo(f"\nStopped. {_CARRY_ON}", err=True)
        sys.exit(_INTERRUPTED)
    except PolicyError as error:
        if isinstance(error.__cause__, WorkerTraceback):
            click.echo(str(error.__cause__), err=True, nl=False)
        elif error.__cause__:
            traceback.print_exception(error.__cause__)
        lines = [*map(printable, str(error).splitlines()), f"No board is lost. {_CARRY_ON}"]
        raise OperatorError("\n".join(lines)) from None
    except OutcomeUnknown as error:
        lost = f"Lost the connection to {client.url} ({error.reason}). {_CARRY_ON}"
        raise OperatorError(printable(lost)) from None


def _policy(name: str | None, processes: int | None) -> Policy:
    if name is None:
        return ParallelPolicy("minesweeper:best_moves", processes) if processes else best_moves
    module, _, function = name.strip().partition(":")
    module = module.removeprefix("./").removesuffix(".py").replace("/", ".")
    if not all(module.split(".")) or not all(map(str.isidentifier, function.split("."))):
        raise OperatorError("--policy needs a module and a function, like my_bot:choose.")
    sys.path.insert(0, str(Path.cwd()))
    policy = _import(module, function)
    return ParallelPolicy(f"{module}:{function}", processes, sys.path) if processes else policy


def _import(module_name: str, function: str) -> Policy:
    try:
        module = importlib.import_module(module_name)
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and f"{module_name}.".startswith(
            f"{error.name}."
        ):
            message = f"There is no module {module_name}, in this folder or installed."
        else:
            traceback.print_exception(error)
            message = f"Importing {module_name} raised {type(error).__name__}: {error}"
        raise OperatorError(printable(message)) from None
    try:
        policy: Policy = operator.attrgetter(function)(module)
    except AttributeError:
        pass
    else:
        if callable(policy):
            return policy
    # The path shows the user if a module of the same name has been found in place of theirs.
    where = getattr(module, "__file__", None) or module_name
    raise OperatorError(printable(f"{where} has no function {function}."))


def _summary(standing: TournamentStanding, tournament: Tournament) -> str:
    who = printable(standing.name or f"Bot {standing.player_id}")
    lines = [
        f"{who} has rank {standing.rank}.",
        f"Finished {standing.finished} of {tournament.boards} boards, and won {standing.won}.",
    ]
    if standing.win_rate is not None:
        lines += [
            f"Win rate: {standing.win_rate:.1%} "
            f"(95% interval: {standing.win_rate_low:.1%} to {standing.win_rate_high:.1%})",
            f"Time of the counted wins: {standing.time_ms / 1000:.1f} s",
        ]
    return "\n".join(lines)
