"""Statistics and leaderboards, as replies show them."""

from datetime import datetime
from enum import StrEnum, auto
from typing import Annotated

from service.engine.options import Preset
from service.web.schemas import Milliseconds, Reply, open_string


class PresetStats(Reply):
    """A player's finished games of one kind."""

    preset: Annotated[str, open_string("The size.", Preset)]
    no_guess: bool
    played: int
    won: int
    win_rate: float
    """`won` divided by `played`."""
    best_ms: Milliseconds | None
    """The fastest ranked win. Null without one."""
    streak: int
    """Wins since the last loss."""
    best_streak: int


class Stats(Reply):
    """One item for each `preset` and `no_guess` that was played."""

    items: list[PresetStats]


class Period(StrEnum):
    """`week` and `day` are the last 7 days and the last 24 hours."""

    ALL = auto()
    WEEK = auto()
    DAY = auto()


class LeaderboardEntry(Reply):
    """A player's fastest ranked win."""

    rank: int
    """From 1. Of equal times, the earlier ranks higher."""
    player_id: str
    name: str
    """Text from a user: escape it before you put it in a page."""
    game_id: str | None
    """Null once the game is deleted."""
    elapsed_ms: Milliseconds
    bbbv: int
    finished_at: datetime


class Leaderboard(Reply):
    """The fastest players."""

    items: list[LeaderboardEntry]
    total: int
    """How many players are ranked."""
    me: LeaderboardEntry | None
    """The caller's entry, at any rank. Null without one, or without a valid token."""
