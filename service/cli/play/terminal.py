"""All reading from the player and writing to the screen."""

import io
import os
import shutil
import sys
import textwrap
from contextlib import suppress
from importlib import import_module

import click

_LONGEST_TEXT = 2_000


def prepare() -> None:
    """Makes sure that no bytes typed, and no character shown, can raise an error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    if not isinstance(sys.stdin, io.TextIOWrapper):
        raise EOFError
    sys.stdin.reconfigure(errors="replace", newline=None)
    if _is_interactive():
        # Loading it gives `input` arrow keys and a history. Windows has those without it.
        with suppress(ImportError):
            import_module("readline")


def ask(prompt: str) -> str:
    """Raises `EOFError` at the end of the input."""
    echoed = False
    try:
        line = input(prompt)
        echoed = _is_interactive()
        return line
    finally:
        if not echoed:
            # The terminal may have been closed.
            with suppress(OSError):
                click.echo()


def say(text: str, colour: str | None = None) -> None:
    """For sentences, which may come from a server."""
    wrapped = textwrap.fill(printable(text), width(), break_on_hyphens=False)
    show(click.style(wrapped, fg=colour, bold=True) if colour else wrapped)


def show(text: str) -> None:
    """For text that the game has laid out and styled itself."""
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    # Left to itself, click strips the styles unless it writes to a terminal.
    click.echo(text, color=False if plain else None)


def width() -> int:
    """A pipe has no edge, unless `COLUMNS` gives it one."""
    return shutil.get_terminal_size(fallback=(_LONGEST_TEXT, 0)).columns


def printable(text: str) -> str:
    """One line, with nothing in it that a terminal would obey."""
    line = " ".join(text.split())[:_LONGEST_TEXT]
    return "".join(character if character.isprintable() else "?" for character in line)


def _is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()
