"""Makes a bot's requests in a tournament. Each of them is safe to repeat after a lost reply."""

from collections.abc import Callable
from typing import TypeAlias

from minesweeper._addresses import path_of
from minesweeper._bodies import Model, parse
from minesweeper._errors import ApiError
from minesweeper._models import Player, Tournament, TournamentStanding
from minesweeper._policies import Cells
from minesweeper._repeat_rules import Repeat
from minesweeper._transport import Call, Transport
from service.engine.status import OVER, Status
from service.errors import Code
from service.features.games.bulk_schemas import BulkItem, BulkResult, GameBrief
from service.features.server.schemas import Config
from service.web.schemas import Reply

# A plan is a game, together with the cells that are still to be revealed in it.
Plan: TypeAlias = tuple[GameBrief, Cells]

# In a request's body, a move takes at most this many bytes, and so do a game's other fields.
_MOVE_BYTES = 40
_GAME_BYTES = 100
# These errors mean that an attempt whose reply was lost, or another client, has changed the game.
_OVERTAKEN = (Code.VERSION_CONFLICT, Code.GAME_OVER, Code.GAME_NOT_FOUND)


class Dealt(Reply):
    items: list[GameBrief]
    remaining: int


class Entrant:
    def __init__(self, transport: Transport, new_call: Callable[[], Call], tournament_id: str):
        self._transport = transport
        self._new_call = new_call
        self._path = path_of("tournaments", tournament_id)
        self._limits = self._read(Config, "/v1/config").limits
        self.max_games = self._limits.max_bulk_games
        self.given_up = 0

    def tournament(self) -> Tournament:
        return self._read(Tournament, self._path)

    def require_bot(self) -> None:
        if not self._new_call().token:
            detail = "The client has no token. Call sign_up(bot=True), or give it a bot's token."
            raise ApiError(Code.UNAUTHORIZED.status, Code.UNAUTHORIZED.value, detail)
        if not self._read(Player, "/v1/players/me").bot:
            detail = "This player is not a bot, so its wins would not count. Sign up with bot=True."
            raise ApiError(Code.FORBIDDEN.status, Code.FORBIDDEN.value, detail)

    def enter(self, code: str | None = None) -> TournamentStanding:
        """Returns the bot's standing. For a bot that has entered already, it changes nothing."""
        return self._post(TournamentStanding, f"{self._path}/entrants", {"code": code})

    def deal(self, count: int) -> Dealt:
        return self._post(Dealt, f"{self._path}/games", {"count": count})

    def play(self, plans: list[Plan]) -> dict[str, GameBrief | None]:
        """Carries out the plans, and returns each game's new state, or None if it is over.

        It gives up a game whose plan changes nothing, because the policy would only repeat itself.
        """
        states: dict[str, GameBrief | None] = {}
        versions = {game.id: game.version for game, _ in plans}
        while plans:
            waiting = []
            for game, cells in plans:
                if unopened := [(r, c) for r, c in cells if not game.board[r][c].isdigit()]:
                    waiting.append((game, unopened))
                elif game.version == versions[game.id]:
                    states[game.id] = None
                    self._give_up(game)
            sent = self._fill_request(waiting)
            plans = waiting[len(sent) :]
            for (_, cells), (_, done), item in zip(waiting, sent, self._send(sent), strict=False):
                states[item.id] = state = _unfinished_game(item)
                if state:
                    plans.append((state, cells[len(done) :]))
        return states

    def _fill_request(self, plans: list[Plan]) -> list[Plan]:
        """Returns the first plans, cut short so that they fit in one request."""
        limits = self._limits
        moves_left, bytes_left = limits.max_bulk_moves, limits.max_body_bytes - _GAME_BYTES
        fitting = []
        for game, cells in plans[: limits.max_bulk_games]:
            bytes_left -= _GAME_BYTES
            count = min(len(cells), limits.max_batch, moves_left, bytes_left // _MOVE_BYTES)
            if count <= 0:
                break
            fitting.append((game, cells[:count]))
            moves_left -= count
            bytes_left -= count * _MOVE_BYTES
        return fitting

    def _send(self, plans: list[Plan]) -> list[BulkItem]:
        # `expected_version` keeps a repeat of this request from being played.
        games = [
            {
                "id": game.id,
                "expected_version": game.version,
                "moves": [{"action": "reveal", "row": row, "col": col} for row, col in cells],
            }
            for game, cells in plans
        ]
        return self._post(BulkResult, "/v1/moves", {"games": games}).items if games else []

    def _give_up(self, game: GameBrief) -> None:
        path = path_of("games", game.id)
        route = ("DELETE", path) if game.status is Status.READY else ("POST", f"{path}/resign")
        try:
            self._transport.send(self._new_call(), Repeat.SAFE, *route)
        except ApiError as error:
            if error.code not in _OVERTAKEN:
                raise
        self.given_up += 1

    def _read(self, model: type[Model], path: str) -> Model:
        return parse(model, self._transport.send(self._new_call(), Repeat.READ, "GET", path))

    def _post(self, model: type[Model], path: str, body: object) -> Model:
        return parse(model, self._transport.send(self._new_call(), Repeat.SAFE, "POST", path, body))


def _unfinished_game(item: BulkItem) -> GameBrief | None:
    if (error := item.error) and error.code not in _OVERTAKEN:
        status = next((code.status for code in Code if code == error.code), 409)
        raise ApiError(status, error.code, f"Game {item.id}: {error.detail}")
    return item.game if item.game and item.game.status not in OVER else None
