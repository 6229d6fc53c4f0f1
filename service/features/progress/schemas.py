"""Defines the replies that show a player's statistics, past challenges and records."""

from datetime import datetime
from typing import Annotated

from service.engine.options import FirstClick, Preset
from service.features.challenges.schemas import Challenge, Standing
from service.features.rankings.schemas import Efficiency, NoFlags, Speed
from service.features.ratings.schemas import PresetRating
from service.web.schemas import Milliseconds, Reply, open_string


class PresetStats(Reply):
    """These statistics cover a player's games with one `preset` and one value of `no_guess`."""

    preset: Annotated[str, open_string("This is the board size.", Preset)]
    no_guess: bool
    played: int
    won: int
    win_rate: float
    """This is `won` divided by `played`."""
    best_ms: Milliseconds | None
    """This is the time of the fastest ranked win. It is null if there is no ranked win."""
    average_ms: Milliseconds | None
    """This is the mean time of the ranked wins. It is null if there is no ranked win."""
    streak: int
    """This is the number of wins since the last loss."""
    best_streak: int
    unfinished: int
    """This is the number of games that were started but not finished, including deleted ones. These
    games do not count in `played`, so a high number can mean that the player abandons games to
    avoid losses.
    """


class Stats(Reply):
    """These are a player's game statistics, ratings and streak of daily challenges."""

    items: list[PresetStats]
    """There is one item for each combination of `preset` and `no_guess` in which the player has
    finished a game.
    """
    ratings: list[PresetRating]
    """There is one rating for each `preset` in which the player has played a rated match."""
    daily_streak: int
    """This is the number of consecutive UTC days on which the player had a ranked win in any daily
    challenge. The streak ends only when a whole day is missed, so it still stands if the player has
    not won yet today.
    """
    best_daily_streak: int


class Opponent(Reply):
    """The opponent is the other player of a match."""

    player_id: str
    name: str | None
    """This is the opponent's name, or null for a guest. The name is user input, so escape it before
    you put it in a web page.
    """


class PlayedChallenge(Reply):
    """This is a challenge that a player entered, with their standing in it."""

    challenge: Challenge
    standing: Standing
    opponent: Opponent | None
    """This is the other player of a match. It is null if the challenge is not a match, or if the
    other player has been deleted or banned.
    """


class ChallengeHistory(Reply):
    """This is one page of a player's challenges, newest first."""

    items: list[PlayedChallenge]
    next_cursor: str | None
    """Pass this value as `cursor` to get the next page. It is null on the last page."""


class PersonalBest(Reply):
    """A personal best is a ranked win that was better than all of the player's earlier ranked wins
    on the same leaderboard.
    """

    elapsed_ms: Milliseconds
    bbbv_per_second: Speed
    efficiency: Efficiency
    no_flags: NoFlags
    finished_at: datetime
    game_id: str | None
    """This is the id of the game. It is null if the game has been deleted."""


class PersonalRecord(Reply):
    """This is a player's rank on one all-time leaderboard, with their personal bests there."""

    preset: Annotated[str, open_string("This is the board size.", Preset)]
    no_guess: bool
    first_click: Annotated[str, open_string("This is the rule for the first reveal.", FirstClick)]
    rank: int | None
    """This is the player's rank, where 1 is the best. It is null for a guest or a banned player."""
    total: int
    """This is the number of players on the leaderboard. Bots have separate leaderboards."""
    history: list[PersonalBest]
    """These are the player's latest personal bests (up to 100), newest first. The first one is
    their current record.
    """


class PersonalRecords(Reply):
    """There is one item for each leaderboard on which the player has a ranked win."""

    items: list[PersonalRecord]
