"""Names the reply models. They are the service's own schemas, so the two cannot drift apart."""

from pydantic import Field

from service.features.coach.schemas import Analysis, Hint, Review
from service.features.games import schemas as games
from service.features.games.fields import Cell
from service.features.players.schemas import Player
from service.features.tournaments.schemas import CreatedTournament, Tournament, TournamentStanding
from service.formats.board_text import board_text
from service.web.schemas import FieldError

__all__ = [
    "Analysis",
    "Cell",
    "CreatedTournament",
    "FieldError",
    "Game",
    "Hint",
    "NewAccount",
    "Player",
    "Problem",
    "Review",
    "Tournament",
    "TournamentStanding",
]


class Game(games.Game):
    """This is everything that a player may see of a game. `print(game)` draws its board."""

    def __repr__(self) -> str:
        return (
            f"<Game {self.id}: {self.status}, {self.rows}x{self.cols}, mines={self.mines}, "
            f"safe_left={self.safe_left}>"
        )

    def __str__(self) -> str:
        return f"{self!r}\n{board_text(self.board).rstrip()}"


class NewAccount(Player):
    token: str = Field(repr=False)


class Problem(games.Problem):
    game: Game | None = None
