"""Defines the types of line in an export."""

from datetime import datetime
from typing import Annotated, TypeAlias

from service.engine.options import FirstClick, Preset
from service.features.games.move_schemas import LogEntry
from service.features.games.schemas import Game, GameMember
from service.features.players.schemas import Player
from service.features.progress.schemas import PlayedChallenge
from service.features.puzzles.schemas import Puzzle, Training
from service.features.ratings.schemas import PresetRating
from service.features.tournaments.schemas import Tournament, TournamentTotals
from service.web.schemas import Milliseconds, Reply, open_string


class ExportedPlayer(Player):
    """This line describes you. It is the first line of an export."""

    type: str
    """This is always `player`."""


class ExportedResult(Reply):
    """This line is the result of a finished game that counts in statistics. The game itself may
    have been deleted.
    """

    type: str
    """This is always `result`."""
    game_id: str
    preset: Annotated[str, open_string("This is the board size.", Preset)]
    no_guess: bool
    first_click: Annotated[str, open_string("This is the rule for the first reveal.", FirstClick)]
    won: bool
    ranked_ms: Milliseconds | None
    """This is the playing time of a ranked win. It is null for any other result."""
    bbbv: int | None
    """This is the board's 3BV, which is the smallest number of reveals that clears it. It is null
    for a loss if the server is set not to show the mines of lost games.
    """
    clicks: int | None
    """This is the number of clicks in a win. It is null for a loss, and for a win whose game was
    deleted before the server was upgraded to release 2.0.0.
    """
    no_flags: bool | None
    """This is true if you never placed a flag. It is null if `clicks` is null."""
    finished_at: datetime


class ExportedGame(Game):
    """This line is one of your games, with its whole log."""

    type: str
    """This is always `game`."""
    moves: list[LogEntry]


class ExportedMembership(GameMember):
    """This line is your contribution to a co-op game that another player owns."""

    type: str
    """This is always `membership`."""
    game_id: str
    has_left: bool


class ExportedChallenge(PlayedChallenge):
    """This line is a challenge that you entered, with your standing in it."""

    type: str
    """This is always `challenge`."""


class ExportedTournament(Tournament):
    """This line is a tournament that you host or have entered."""

    type: str
    """This is always `tournament`."""
    totals: TournamentTotals | None
    """These totals sum up your games in it. They are null if you have not entered."""


class ExportedRating(PresetRating):
    """This line is your rating in one preset."""

    type: str
    """This is always `rating`."""


class ExportedPuzzle(Puzzle):
    """This line is one of your puzzles. If the puzzle is still open, its solution is left out."""

    type: str
    """This is always `puzzle`."""


class ExportedTraining(Training):
    """This line sums up your answers to puzzles. It is the last line of an export, and is present
    only if you have answered a puzzle.
    """

    type: str
    """This is always `training`."""


ExportLine: TypeAlias = (
    ExportedPlayer
    | ExportedResult
    | ExportedGame
    | ExportedPuzzle
    | ExportedTraining
    | ExportedMembership
    | ExportedChallenge
    | ExportedRating
    | ExportedTournament
)
