"""Plays each move exactly once, even if replies are lost.

Every move is sent as a numbered move, which the service takes only once and which keeps a game
ranked. The service reports a refused numbered move with only a code, and only in the first reply.
So a move that was refused is sent once more on its own route, which answers with the whole error.
"""

import secrets
from collections.abc import Iterator
from typing import NamedTuple

from minesweeper._addresses import path_of
from minesweeper._bodies import parse
from minesweeper._errors import ApiError
from minesweeper._models import Game
from minesweeper._repeat_rules import Repeat
from minesweeper._transport import Call, Transport
from service.engine.log import MAX_LOG_ENTRIES, Action
from service.engine.status import OVER, Status
from service.errors import Code
from service.features.games.move_schemas import RefusedMove
from service.web.schemas import Reply

_MAX_REMEMBERED_GAMES = 10_000
# If the repeat of a move gets one of these codes, no attempt has left a move in any game.
_LASTING_REFUSALS = (Code.INVALID_REQUEST, Code.GAME_NOT_FOUND)


class Move(NamedTuple):
    action: str
    row: int
    col: int


class _Sender(NamedTuple):
    name: str
    next_seq: int = 1
    # The game had reached at least this version before the next move.
    version: int = 0


# These models leave out the service's `changed`, which is empty in the reply to a repeat.
class _Receipt(Game):
    applied: int
    last_seq: int
    refused: list[RefusedMove]


class _Entry(Reply):
    version: int
    action: str
    row: int | None
    col: int | None


class _Entries(Reply):
    items: list[_Entry]
    next_cursor: str | None


class Mover:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._senders: dict[str, _Sender] = {}

    def play(self, call: Call, game_id: str, move: Move) -> Game:
        while True:
            try:
                return self._play(call, game_id, move)
            except ApiError as error:
                # The service has forgotten our sender, or another client has changed the game.
                # The move was not played, and its caller named no sender or version.
                is_stale = error.code in (Code.SEQUENCE_GAP, Code.VERSION_CONFLICT)
                if not is_stale or call.age_s >= call.deadline_s:
                    raise

    def _play(self, call: Call, game_id: str, move: Move) -> Game:
        path = path_of("games", game_id, "moves")
        # The sender is taken out while it is in use. So another thread gets a new one, and so does
        # the next move if this one ends in an exception, which leaves the count in doubt.
        sender = self._senders.pop(game_id, None) or _Sender(secrets.token_urlsafe(9))
        body = {"sender": sender.name, "seq": sender.next_seq, "moves": [move._asdict()]}
        try:
            receipt = parse(_Receipt, self._transport.send(call, Repeat.SAFE, "POST", path, body))
        except ApiError as error:
            # Any other refusal may have a later cause, such as a ban.
            if call.has_lost_reply and error.code not in _LASTING_REFUSALS:
                raise self._transport.outcome_unknown(error) from error
            raise
        game = Game.model_construct(**{name: getattr(receipt, name) for name in Game.model_fields})
        if game.status not in OVER:
            if len(self._senders) >= _MAX_REMEMBERED_GAMES:
                self._senders.clear()
            self._senders[game_id] = _Sender(sender.name, receipt.last_seq + 1, game.version)

        if receipt.refused or receipt.last_seq < sender.next_seq:
            return self._send_alone(call, game, move)
        if not receipt.applied and self._seems_refused(call, game, move, sender.version):
            return self._send_alone(call, game, move)
        return game

    def _seems_refused(self, call: Call, game: Game, move: Move, since: int) -> bool:
        """Judges a move that the service took from an attempt whose reply was lost.

        A move that is not in the log either was refused, or had nothing to change. The second is
        the case if the game had no reason to refuse it.
        """
        logged = [
            (entry.action, entry.row, entry.col)
            for entry in self._log(call, game.id)
            if since < entry.version <= game.version
        ]
        return move not in logged and (
            not (0 <= move.row < game.rows and 0 <= move.col < game.cols)
            or game.status is not Status.PLAYING
            or game.version >= MAX_LOG_ENTRIES
            or any(action == Action.RESUME for action, _, _ in logged)
        )

    def _log(self, call: Call, game_id: str) -> Iterator[_Entry]:
        path, cursor = path_of("games", game_id, "moves"), None
        while True:
            params = {"limit": 1000, "cursor": cursor}
            try:
                response = self._transport.send(call, Repeat.READ, "GET", path, params=params)
            except ApiError as error:
                raise self._transport.outcome_unknown(error) from error
            page = parse(_Entries, response)
            yield from page.items
            if (cursor := page.next_cursor) is None:
                return

    def _send_alone(self, call: Call, game: Game, move: Move) -> Game:
        """Raises the error of a move that was not played, or plays it if the cause is gone."""
        call.has_lost_reply = False
        path = path_of("games", game.id, move.action)
        body = {"row": move.row, "col": move.col, "expected_version": game.version}
        try:
            return parse(Game, self._transport.send(call, Repeat.SAFE, "POST", path, body))
        except ApiError as error:
            if call.has_lost_reply and error.game and error.game.version != game.version:
                raise self._transport.outcome_unknown(error) from error
            raise
