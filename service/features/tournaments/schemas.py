"""Defines how requests and replies describe a tournament, its games and its standings."""

import datetime as dt
from enum import StrEnum, auto
from typing import Annotated

from pydantic import Field, StrictBool, StrictInt

from service.engine.options import FirstClick, Preset
from service.features.games.bulk_schemas import MAX_BULK_GAMES
from service.features.games.fields import Cell
from service.features.games.schemas import Game
from service.web.schemas import Milliseconds, Reply, RequestBody, open_string


class TournamentStatus(StrEnum):
    """A tournament is `waiting` until it opens. Boards are dealt, and wins count, only while it is
    `open`. A tournament that is `closed` never opens again."""

    WAITING = auto()
    OPEN = auto()
    CLOSED = auto()


class Tournament(Reply):
    """A tournament gives each entrant a number of secret boards, with one try at each."""

    id: str
    """Anyone who has the id may read the standings. Without `seats`, they may also enter."""
    name: str | None
    """A user wrote this text, so escape it before you put it in a page."""
    status: TournamentStatus
    host_id: str | None
    """The player who created the tournament. It is null after that player is deleted."""
    preset: Annotated[
        str | None, open_string("The preset of the boards, or null for a custom size.", Preset)
    ]
    rows: int
    cols: int
    mines: int
    no_guess: bool
    """Whether every board can be solved from `start` without guessing."""
    first_click: Annotated[str, open_string("How the first reveal is protected.", FirstClick)]
    start: Cell | None
    """The cell where the first reveal of every game must be. It is null if the player chooses."""
    boards: int
    """The number of boards that each entrant gets."""
    counted: int
    """The number of an entrant's wins that count for their rank."""
    same_boards: bool
    """Whether all entrants get the same boards in the same order."""
    seats: int | None
    """The number of invitation codes. It is null if players need no code to enter."""
    bots: bool
    """Whether bots may enter."""
    opens_at: dt.datetime
    closes_at: dt.datetime
    """If the host has closed the tournament early, this is the time at which they did."""
    now: dt.datetime
    """The server's time at this reply. Count down from it, not from the device's clock."""
    entrants: int
    """The number of players in the standings."""


class CreatedTournament(Tournament):
    """This is a new tournament, with its invitation codes."""

    invitations: list[str]
    """There is one code for each seat, and each code admits one player. The list is empty without
    `seats`. Save the codes now, because the server stores only their hashes."""


class TournamentPage(Reply):
    """This is a page of tournaments, newest first."""

    items: list[Tournament]
    next_cursor: str | None
    """Pass this as `cursor` to get the next page. It is null on the last page."""


class TournamentEntry(RequestBody):
    """This is a request to enter a tournament."""

    code: Annotated[str, Field(max_length=200)] | None = None
    """An invitation code from the host. It is needed only if the tournament has `seats`."""


class Deal(RequestBody):
    """This is a request for games to play. Every field is optional."""

    count: Annotated[StrictInt, Field(ge=1, le=MAX_BULK_GAMES)] | None = None
    """The number of unfinished games that you want. The default is 1."""
    protect_flags: StrictBool | None = None
    """If true, revealing a flagged cell does nothing in the games that this request deals. By
    default, it opens the cell."""


class DealtGames(Reply):
    """These are your oldest unfinished games in a tournament."""

    items: list[Game]
    """The games are in the order of their `board_number`. The list is empty once you have finished
    all your boards."""
    remaining: int
    """The number of your boards that have not been dealt yet."""


class TournamentTotals(Reply):
    """These totals sum up one entrant's games in a tournament."""

    dealt: int
    """The number of boards that the entrant has been given."""
    finished: int
    """The number of those games that have been won, lost, resigned or deleted."""
    won: int
    """The number of wins that were saved before the close and have no `fouls`. A player who is not
    a bot commits a foul by sending moves in a batch, or by playing faster than a person can. In a
    tournament without `bots`, wins made after a moderator marks the entrant as a bot are left out.
    """
    win_rate: float | None
    """`won` divided by `dealt`, so walking away from a bad board gains nothing. Like its two
    bounds, it is null while `dealt` is 0."""
    win_rate_low: float | None
    """The lower bound of the 95% Wilson confidence interval of `win_rate`."""
    win_rate_high: float | None
    """The upper bound of that interval."""
    time_ms: Milliseconds
    """The sum of the times of the fastest `counted` wins, or of all wins if there are fewer."""


class _Place(Reply):
    rank: int
    """Ranks start at 1, and no two entrants share one."""
    player_id: str
    name: str | None
    """The name is null for a guest. A user wrote it, so escape it before you put it in a page."""
    bot: bool


# Pydantic lists the fields of the last base class first.
class TournamentStanding(TournamentTotals, _Place):
    """A standing shows how one entrant of a tournament is doing."""


class TournamentStandings(Reply):
    """The entrant with more wins comes first, but wins beyond `counted` add nothing. Ties go to the
    lower `time_ms`, and then to the earlier entry. Banned players are left out."""

    items: list[TournamentStanding]
    total: int
    """The number of entrants on all pages."""
    me: TournamentStanding | None
    """Your own standing. It is null if you sent no token, or are not in the standings."""
    next_cursor: str | None
    """Pass this as `cursor` to get the next page. It is null on the last page."""
