"""Defines the models for leaderboards and their query parameters."""

from datetime import datetime
from enum import StrEnum, auto
from typing import Annotated

from pydantic import Field

from service.web.schemas import Milliseconds, Reply

Speed = Annotated[
    float | None,
    Field(description="This is the win's 3BV per second. It is null if the win took 0 ms."),
]
Efficiency = Annotated[
    float | None,
    Field(
        description="This is the win's 3BV divided by its clicks, as in the game's `result`. It is "
        "null if the game was deleted before the server was upgraded to release 2.0.0."
    ),
]
NoFlags = Annotated[
    bool | None,
    Field(
        description="This is true if the player never placed a flag. It is null if `efficiency` is "
        "null."
    ),
]


class Period(StrEnum):
    """`month`, `week` and `day` are the last 30 days, 7 days and 24 hours."""

    ALL = auto()
    WEEK = auto()
    DAY = auto()
    MONTH = auto()


class Around(StrEnum):
    """The value `me` asks for the page that has your own entry."""

    ME = auto()


class LeaderboardEntry(Reply):
    """An entry shows one player's best ranked win, by the leaderboard's measure."""

    rank: int
    """Ranks start at 1. If two wins are equal by the measure, the earlier win ranks higher."""
    player_id: str
    name: str
    """The name is user input, so escape it before you put it in a page."""
    public: bool
    """This is true if anyone may read the player's games and statistics."""
    game_id: str | None
    """This is null unless the player is public or is you. It is also null if the game has been
    deleted."""
    elapsed_ms: Milliseconds
    bbbv: int
    bbbv_per_second: Speed
    efficiency: Efficiency
    no_flags: NoFlags
    finished_at: datetime
    record_id: str
    """A moderator uses this id to void the win."""


class Leaderboard(Reply):
    """This is one page of a leaderboard, with the best players first."""

    items: list[LeaderboardEntry]
    total: int
    """This is the number of players on the whole leaderboard."""
    me: LeaderboardEntry | None
    """This is your own entry, even if it is not on this page. It is null if you have no entry, or
    if you sent no valid token."""
    next_cursor: str | None
    """Pass this as `cursor` to get the next page. It is null on the last page."""
