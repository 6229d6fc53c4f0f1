"""The commands and their flags.

Each command imports what it needs only when it runs. The solver's child processes import this
module too, and should not spend time and memory on loading a web framework.
"""

import os
import re
import sys
from pathlib import Path
from typing import Any

import click

from service.errors import OperatorError

# There is no unit "m", because someone could mean months and get minutes.
_UNIT_MS = {"h": 3_600_000, "d": 86_400_000, "w": 604_800_000}
_URL_WITH_PASSWORD = re.compile(r"[\w+]+://.*(:.*@|password=).*", re.DOTALL)


class _Commands(click.Group):
    """A command group that prints an `OperatorError` as one line, and hides passwords in errors."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        self._arguments = args.copy()
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except OperatorError as error:
            raise click.ClickException(self._without_passwords(str(error))) from None
        except click.UsageError as error:
            message = error.format_message()
            if (safe := self._without_passwords(message)) == message:
                raise
            raise click.UsageError(safe, error.ctx) from None

    def _without_passwords(self, message: str) -> str:
        """Replaces each URL argument that has a password with `***` in an error message.

        Errors quote a misplaced argument, such as the URL in `minesweeper migrate URL`.
        """
        for argument in self._arguments:
            if match := _URL_WITH_PASSWORD.search(argument):
                for form in (match[0], str(Path(match[0]))):
                    message = message.replace(repr(form)[1:-1], "***").replace(form, "***")
        return message


def _age_ms(_context: click.Context, _option: click.Parameter, text: str) -> int:
    match = re.fullmatch(r"([0-9]{1,6}) *(h|d|w|hours?|days?|weeks?)", text.strip().lower())
    if match is None:
        raise click.BadParameter("give a whole number and a unit, like 12h, 90d or 4w.")
    return int(match[1]) * _UNIT_MS[match[2][0]]


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="minesweeper-service")
def main() -> None:
    """Minesweeper as a JSON REST service.

    Settings come from MINESWEEPER_* environment variables. MINESWEEPER_DATABASE_URL names the
    database, by default sqlite:///minesweeper.db.
    """
    if sys.stderr is None:
        _occupy_stderr()


def _occupy_stderr() -> None:
    """Opens /dev/null as descriptor 2, for a process that was started with standard error closed.

    Otherwise the next file or socket to be opened would become descriptor 2 and receive the log.
    """
    # It is opened read-only, so that writes fail and the log lines are counted as dropped.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 2)
    os.set_inheritable(2, True)
    sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115 (it stays open)


@main.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    default=8000,
    show_default=True,
    type=click.IntRange(0, 65535),
    help="The port to listen on. Use 0 to pick a free port.",
)
@click.option(
    "--workers",
    default=1,
    show_default=True,
    type=click.IntRange(1, 256),
    help="The number of server processes.",
)
def serve(host: str, port: int, workers: int) -> None:
    """Migrate the database, then serve the API and Swagger UI."""
    from service.cli import server as serving

    serving.serve(host, port, workers)


@main.command()
@click.option("--url", help="The URL of a running service. By default, a temporary one is started.")
@click.option(
    "--language", help="The language, such as en or zh. Default: your locale's, or English."
)
def play(url: str | None, language: str | None) -> None:
    """Play and train in the terminal."""
    from service.cli.play import session, terminal

    terminal.choose_language(language)
    session.run(url)


@main.command()
@click.option("--url", required=True, help="The URL of a running service.")
@click.option("--tournament", required=True, metavar="ID", help="The tournament's id or link.")
@click.option("--code", metavar="CODE", help="Your invitation code, if the tournament has seats.")
@click.option(
    "--policy",
    metavar="MODULE:FUNCTION",
    help="The function that chooses the moves. By default, the solver chooses them.",
)
@click.option(
    "--processes",
    type=click.IntRange(1, 256),
    help="The number of processes that run the policy. By default, your own policy gets one, and "
    "the solver uses the machine's cores.",
)
def bot(
    url: str, tournament: str, code: str | None, policy: str | None, processes: int | None
) -> None:
    """Play a tournament as a bot, and print the standing.

    The bot's token comes from MINESWEEPER_TOKEN. Without it, a new bot is signed up.
    """
    from service.cli import bot as playing

    playing.run(url, tournament, code, policy, processes)


@main.command()
@click.option("--url", help="The URL of a running service. By default, a temporary one is started.")
@click.option("--no-hints", is_flag=True, help="Leave out the hint tool.")
@click.option("--tournament", metavar="ID", help="Play this tournament's boards, without hints.")
@click.option("--code", help="Your invitation code, if the tournament has seats.")
def mcp(url: str | None, no_hints: bool, tournament: str | None, code: str | None) -> None:
    """Let a language model play, as an MCP server on standard input and output.

    With --url, it plays as the bot whose token is in MINESWEEPER_TOKEN, or signs up a new bot.
    """
    if tournament is not None and url is None:
        raise click.UsageError("--tournament needs --url, the service that hosts the tournament.")
    if code is not None and tournament is None:
        raise click.UsageError("--code needs --tournament.")
    from service.cli.mcp_server import command

    command.run(url, tournament, code, hints=not no_hints)


@main.command()
def openapi() -> None:
    """Print the OpenAPI document."""
    import json

    from service.app import create_app
    from service.settings import Settings

    click.echo(json.dumps(create_app(Settings.model_construct()).openapi(), indent=2))


@main.command()
def migrate() -> None:
    """Migrate the database to this release. `serve` also does this when it starts."""
    from service.cli import maintenance as operating

    operating.migrate()


@main.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace FILE if it exists.")
def backup(file: Path, overwrite: bool) -> None:
    """Copy the SQLite database to FILE. The service may keep running."""
    from service.cli import maintenance as operating

    operating.backup(file, overwrite)


@main.command()
@click.argument("source_url")
@click.argument("target_url")
def copy(source_url: str, target_url: str) -> None:
    """Copy all data from one database into an empty one.

    Changes that are made during the copy are left out. If you are moving to the new database, stop
    the service first.
    """
    from service.cli import maintenance as operating

    operating.copy(source_url, target_url)


@main.command()
@click.option(
    "--older-than",
    required=True,
    metavar="AGE",
    callback=_age_ms,
    help="Remove data that has been unused for this long, like 12h, 90d or 4w.",
)
@click.option(
    "--owned-games",
    is_flag=True,
    help="Also remove players' old games and puzzles, except records and games in open challenges "
    "and tournaments.",
)
@click.option("--dry-run", is_flag=True, help="Count what would be removed, but remove nothing.")
def prune(older_than: int, owned_games: bool, dry_run: bool) -> None:
    """Remove old ownerless games and puzzles, and idle guests with all their data."""
    from service.cli import maintenance as operating

    operating.prune(older_than, owned_games=owned_games, dry_run=dry_run)
