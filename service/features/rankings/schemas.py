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
    average_ms: Milliseconds | None
    """The mean time of the ranked wins. Null without one."""
    streak: int
    """Wins since the last loss."""
    best_streak: int
    unfinished: int
    """Games that were started and are not finished, deleted ones included. They are not in
    `played`, so many of them can mean that the player walks away from losses."""


class Stats(Reply):
    """One item for each `preset` and `no_guess` that was played."""

    items: list[PresetStats]


class Period(StrEnum):
    """`month`, `week` and `day` are the last 30 days, 7 days and 24 hours."""

    ALL = auto()
    WEEK = auto()
    DAY = auto()
    MONTH = auto()


class Around(StrEnum):
    """`me`: the caller."""

    ME = auto()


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
    record_id: str
    """Names this win, for a moderator."""


class Leaderboard(Reply):
    """The fastest players."""

    items: list[LeaderboardEntry]
    total: int
    """How many players are ranked."""
    me: LeaderboardEntry | None
    """The caller's entry, at any rank. Null without one, or without a valid token."""
    next_cursor: str | None
    """Pass it as `cursor` for the next page. Null on the last."""
