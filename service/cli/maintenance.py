"""Runs `migrate`, `backup`, `copy` and `prune`, and prints their progress and results."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from rich.console import Console
from rich.progress import Progress
from sqlalchemy import URL

from service.db import migrate as schema
from service.db.backup import back_up
from service.db.connections import Report
from service.db.copy import copy_all
from service.db.urls import describe, parse_url
from service.runtime.clock import now_ms
from service.settings import load_settings
from service.wording import counted


def migrate() -> None:
    database = _database()
    before, after = schema.migrate(database, _warn)
    change = "is already at" if before == after else "is now at"
    origin = "" if before in (None, after) else f" It was at revision {before}."
    click.echo(f"The database {describe(database)} {change} revision {after}.{origin}")


def backup(file: Path, overwrite: bool) -> None:
    database = _database()
    _stop_as_on_ctrl_c()
    with _progress() as report:
        back_up(database, file, overwrite, report)
    click.echo(f"Copied {describe(database)} to {str(file)!r} ({file.stat().st_size:,} bytes).")


def copy(source_url: str, target_url: str) -> None:
    source, target = parse_url(source_url), parse_url(target_url)
    with _progress() as report:
        counts = copy_all(source, target, report, _warn)
    listed = ", ".join(f"{table} {count:,}" for table, count in counts.items())
    click.echo(f"Copied {describe(source)} to {describe(target)}. Rows: {listed}.")


def prune(age_ms: int, *, owned_games: bool, dry_run: bool) -> None:
    # This import is local because it loads all the features, which the other commands do not need.
    from service.cli.prune import prune_before

    database = _database()
    with _progress() as report:
        games, guests, owned, challenges, tournaments, puzzles = prune_before(
            database, now_ms() - age_ms, report, owned_games=owned_games, dry_run=dry_run
        )
    verb = "Would remove" if dry_run else "Removed"
    click.echo(f"{verb} {counted(games, 'ownerless game')} and {counted(guests, 'idle guest')}.")
    if owned_games:
        click.echo(f"{verb} {counted(owned, 'owned game')}.")
    if challenges:
        click.echo(f"{verb} {counted(challenges, 'empty challenge')}.")
    if tournaments:
        click.echo(f"{verb} {counted(tournaments, 'empty tournament')}.")
    if puzzles:
        click.echo(f"{verb} {counted(puzzles, 'puzzle')}.")


def _database() -> URL:
    return parse_url(load_settings().database_url)


def _warn(_event: str, text: str) -> None:
    click.echo(f"Warning: {text}", err=True)


def _stop_as_on_ctrl_c() -> None:
    """Makes SIGTERM and SIGHUP raise KeyboardInterrupt, so that cleanup code runs.

    By default, these signals end the process at once.
    """
    for number in (signal.SIGTERM, signal.SIGHUP):
        # Under nohup, SIGHUP stays ignored.
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)


@contextmanager
def _progress() -> Iterator[Report]:
    """Yields a function that reports progress on standard error.

    It draws progress bars on a terminal, and otherwise prints a line every few seconds.
    """
    if not sys.stderr.isatty():
        yield _progress_lines()
        return
    with Progress(console=Console(stderr=True), transient=True) as bars:

        def report(stage: str, done: int, total: int) -> None:
            known = (task.id for task in bars.tasks if task.description == stage)
            task = next(known, None)
            bars.update(bars.add_task(stage) if task is None else task, completed=done, total=total)

        yield report


def _progress_lines() -> Report:
    last_line_at = now_ms()

    def report(stage: str, done: int, total: int) -> None:
        nonlocal last_line_at
        if now_ms() - last_line_at >= 2_000:
            last_line_at = now_ms()
            click.echo(f"{stage}: {done:,} of {total:,}", err=True)

    return report
