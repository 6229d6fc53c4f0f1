"""Gives types to the keyword arguments of `new_game` and `new_tournament`.

The service checks the values, and its OpenAPI spec describes them. None means the default.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TypedDict

from minesweeper._models import Cell


class _BoardOptions(TypedDict, total=False):
    preset: str | None
    rows: int | None
    cols: int | None
    mines: int | None
    first_click: str | None
    no_guess: bool | None
    start: Cell | Mapping[str, int] | None


class GameOptions(_BoardOptions, total=False):
    protect_flags: bool | None
    seed: int | None
    layout: str | Sequence[str] | Sequence[Sequence[int]] | None
    difficulty: str | None
    lives: int | None
    forgiving: bool | None
    coop: bool | None
    from_game: str | None
    at_version: int | None
    from_challenge: str | None


class TournamentOptions(_BoardOptions, total=False):
    name: str | None
    boards: int | None
    counted: int | None
    same_boards: bool | None
    seats: int | None
    bots: bool | None
    opens_at: datetime | str | None
    duration_s: int | None
