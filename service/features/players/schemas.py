"""Players, their statistics and leaderboards."""

from datetime import datetime
from enum import StrEnum, auto
from typing import Annotated

from pydantic import AfterValidator, StrictBool, WithJsonSchema

from service.engine.options import Preset
from service.features.players.names import MAX_NAME_LENGTH, checked_name
from service.web.schemas import Milliseconds, Reply, Request, open_string

Name = Annotated[
    str,
    AfterValidator(checked_name),
    WithJsonSchema({"type": "string", "minLength": 1, "maxLength": MAX_NAME_LENGTH}),
]


class NewPlayer(Request):
    """`{}` makes a guest."""

    name: Name | None = None
    """1 to 32 printable characters of any script, after trimming. Unique, ignoring case and
    Unicode styling. Default: none, which makes a guest, who is on no leaderboard."""
    bot: StrictBool | None = None
    """True for a program: it ranks among bots, and may batch its moves. Default: false."""


class PlayerChanges(Request):
    """What to change. A field that is left out stays as it is."""

    name: Name | None = None
    """The new name, by the same rules as at sign-up."""


class Player(Reply):
    """An account."""

    id: str
    name: str | None
    """Null for a guest. It is text from a user: escape it before you put it in a page."""
    bot: bool
    created_at: datetime


class Token(Reply):
    """A secret that stands for a player."""

    token: str
    """Send it as `Authorization: Bearer <token>`. It is shown this once only."""


class PlayerWithToken(Token, Player):
    """A new account and its first token."""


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
    """The caller's entry, however far down. Null without one, or without a valid token."""
