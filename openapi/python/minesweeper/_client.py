"""Defines `Client`, whose methods are the calls that most programs need."""

from collections.abc import Mapping
from typing import Any, Self, Unpack, overload

from minesweeper._addresses import path_of
from minesweeper._bodies import Model, decode, parse
from minesweeper._entrant import Entrant
from minesweeper._errors import ApiError
from minesweeper._models import (
    CreatedTournament,
    Game,
    Hint,
    NewAccount,
    Player,
    Review,
    TournamentStanding,
)
from minesweeper._moves import Move, Mover
from minesweeper._options import GameOptions, TournamentOptions
from minesweeper._policies import Policy
from minesweeper._repeat_rules import Repeat, rule_of
from minesweeper._tournament_run import play_tournament
from minesweeper._transport import Call, Transport
from service.engine.status import Status


class Client:
    """A client of the Minesweeper service at `url`. Threads may share one.

        with Client("localhost:8000") as client:
            game = client.new_game(preset="expert")
            game = client.reveal(game.id, 0, 0)

    Rows and columns count from 0. A refusal raises `ApiError`.

    `token` identifies a player, and `sign_up` sets it. `language`, such as `zh`, is the language of
    explanations and errors. If a reply is lost or the service is busy, a call keeps trying for up
    to `deadline_s` seconds, provided that this cannot make it act twice.
    """

    def __init__(
        self,
        url: str,
        token: str | None = None,
        *,
        language: str | None = None,
        deadline_s: float = 90,
    ) -> None:
        if not deadline_s > 0:
            raise ValueError("`deadline_s` must be a positive number of seconds.")
        self.token = token
        self._deadline_s = deadline_s
        self._transport = Transport(url, language)
        self._mover = Mover(self._transport)

    @property
    def url(self) -> str:
        """The service's address, without any user name or password."""
        return self._transport.url

    def __repr__(self) -> str:
        return f"<Client {self.url}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the client's connections. A `with` block does this for you."""
        self._transport.close()

    def sign_up(
        self, name: str | None = None, *, bot: bool = False, public: bool = False
    ) -> Player:
        """Creates a player, and plays as that player from now on.

        Save `client.token` if you want to come back, because the service cannot look it up.
        """
        call, body = Call(None, self._deadline_s), {"name": name, "bot": bot, "public": public}
        response = self._transport.send(call, Repeat.KEYED, "POST", "/v1/players", body)
        account = parse(NewAccount, response)
        self.token = account.token
        return account

    def new_game(self, **options: Unpack[GameOptions]) -> Game:
        """Creates a game, by default a beginner one. It takes the fields of `POST /v1/games`."""
        return self.request("POST", "/v1/games", options, model=Game)

    def get_game(self, game_id: str) -> Game:
        """Returns the game's current state."""
        return self.request("GET", path_of("games", game_id), model=Game)

    def reveal(self, game_id: str, row: int, col: int) -> Game:
        """Opens a cell, and returns the game after the move."""
        return self._mover.play(self._call(), game_id, Move("reveal", row, col))

    def flag(self, game_id: str, row: int, col: int) -> Game:
        """Puts a flag on a cell. Flagging a flagged cell changes nothing."""
        return self._mover.play(self._call(), game_id, Move("flag", row, col))

    def unflag(self, game_id: str, row: int, col: int) -> Game:
        """Takes a flag or a question mark off a cell."""
        return self._mover.play(self._call(), game_id, Move("unflag", row, col))

    def chord(self, game_id: str, row: int, col: int) -> Game:
        """Opens the unflagged neighbours of a number that has that many flags around it."""
        return self._mover.play(self._call(), game_id, Move("chord", row, col))

    def resign(self, game_id: str) -> Game:
        """Gives up a game that has started."""
        call, path = self._call(), path_of("games", game_id, "resign")
        try:
            return parse(Game, self._transport.send(call, Repeat.SAFE, "POST", path))
        except ApiError as error:
            # The repeat finds the game over if the lost attempt ended it.
            if call.has_lost_reply and error.game and error.game.status is Status.RESIGNED:
                return error.game
            raise

    def hint(self, game_id: str) -> Hint:
        """Returns the best cell to reveal, and why. A hint makes the game unranked."""
        return self.request("POST", path_of("games", game_id, "hint"), model=Hint)

    def review(self, game_id: str) -> Review:
        """Judges each move of a finished game."""
        return self.request("GET", path_of("games", game_id, "review"), model=Review)

    def new_tournament(self, **options: Unpack[TournamentOptions]) -> CreatedTournament:
        """Creates a tournament that you host. It takes the fields of `POST /v1/tournaments`."""
        return self.request("POST", "/v1/tournaments", options, model=CreatedTournament)

    def play_tournament(
        self, tournament_id: str, policy: Policy, *, code: str | None = None
    ) -> TournamentStanding:
        """Enters a tournament as a bot, plays all your boards, and returns your standing.

        `policy(board, mines)` returns a list of the `(row, col)` to reveal, as `best_moves` does.
        It is called in this thread, with the boards of many games in turn. If it chooses no hidden
        cell, that game is given up. If it raises or returns nonsense, you get a `PolicyError`.

        `code` is your invitation, if the tournament has seats. The call waits for the tournament to
        open, and returns early if it closes. If a run is stopped, call this again to carry on.
        """
        if not callable(policy):
            raise TypeError("`policy` must be a function, such as `minesweeper.best_moves`.")
        return play_tournament(Entrant(self._transport, self._call, tournament_id), policy, code)

    @overload
    def request(
        self,
        method: str,
        path: str,
        json: object = None,
        *,
        params: Mapping[str, Any] | None = None,
        content: bytes | None = None,
        model: None = None,
    ) -> Any: ...

    @overload
    def request(
        self,
        method: str,
        path: str,
        json: object = None,
        *,
        params: Mapping[str, Any] | None = None,
        content: bytes | None = None,
        model: type[Model],
    ) -> Model: ...

    def request(
        self,
        method: str,
        path: str,
        json: object = None,
        *,
        params: Mapping[str, Any] | None = None,
        content: bytes | None = None,
        model: type[Model] | None = None,
    ) -> Any:
        """Calls any route, with `params` as its query and either `json` or `content` as its body.

            client.request("GET", "/v1/leaderboards/expert", params={"bots": True})

        It returns parsed JSON, or an instance of `model` if you give a pydantic model. A text
        reply gives a `str`, a binary file gives `bytes`, and a reply without a body gives None.

        A write that is not safe to repeat raises `OutcomeUnknown` if its reply is lost.
        """
        # A whole URL is refused, so that the token cannot be sent to another site.
        if not path.startswith("/") or path.startswith("//"):
            raise ValueError("`path` must start with one slash, as in /v1/config.")
        if isinstance(json, bytes) or (json is not None and content is not None):
            raise ValueError("Give either JSON data as `json`, or bytes as `content`.")
        rule = rule_of(method.upper(), path)
        response = self._transport.send(self._call(), rule, method, path, json, params, content)
        return decode(response) if model is None else parse(model, response)

    def _call(self) -> Call:
        return Call(self.token, self._deadline_s)
