"""Gets an agent's boards from a tournament, and tells the agent how it stands."""

import math
from contextlib import suppress

from minesweeper import ApiError, Client, Game, Tournament

from service.cli.bot_account import CLIENT_ERRORS
from service.cli.mcp_server.errors import ToolError
from service.errors import Code
from service.features.tournaments.schemas import TournamentStandings, TournamentStatus
from service.wording import counted

_CLOSED = "The tournament has closed, so no further win counts. Stop playing."
_NO_BOARDS = "You have played all your boards, so there is nothing more to do."


class AgentTournament:
    """This is the client's player in one tournament.

    The agent is never shown a name, because other users wrote those and could hide orders in them.
    """

    def __init__(self, client: Client, tournament: Tournament) -> None:
        self._client = client
        self._path = f"/v1/tournaments/{tournament.id}"
        self.boards = tournament.boards

    def next_board(self) -> Game:
        """Returns the oldest unfinished game, or else a new one."""
        try:
            dealt = self._client.request("POST", f"{self._path}/games", {"protect_flags": True})
        except ApiError as error:
            if error.code == Code.TOURNAMENT_NOT_OPEN:
                raise ToolError(self._not_open()) from None
            if error.code == Code.TOURNAMENT_CLOSED:
                raise ToolError(self.progress()) from None
            raise
        if not dealt["items"]:
            raise ToolError(self.progress())
        return Game.model_validate(dealt["items"][0])

    def progress(self) -> str:
        """Returns the player's standing, and says whether any board is left to play."""
        tournament = self._read()
        standings = self._client.request(
            "GET", f"{self._path}/standings", params={"limit": 1}, model=TournamentStandings
        )
        if (me := standings.me) is None:
            return "You have been removed from the tournament's standings. Stop playing."
        if tournament.status is TournamentStatus.CLOSED:
            step = _CLOSED
        elif me.finished == tournament.boards:
            step = _NO_BOARDS
        else:
            step = "Call new_game for the next board."
        return (
            f"{step} Your standing: {counted(me.won, 'win')}, {me.finished} of "
            f"{counted(tournament.boards, 'board')} finished, rank {me.rank} of {standings.total}."
        )

    def after_game(self) -> str:
        # The result of the last move must reach the agent even if the standings cannot be read.
        with suppress(*CLIENT_ERRORS):
            return self.progress()
        return "Call new_game for the next board."

    def _not_open(self) -> str:
        tournament = self._read()
        minutes = max(1, math.ceil((tournament.opens_at - tournament.now).total_seconds() / 60))
        return (
            "The tournament has not opened yet. It opens at "
            f"{tournament.opens_at:%Y-%m-%d %H:%M:%S} UTC, in about {counted(minutes, 'minute')}. "
            "You have been entered. Call new_game again then."
        )

    def _read(self) -> Tournament:
        return self._client.request("GET", self._path, model=Tournament)
