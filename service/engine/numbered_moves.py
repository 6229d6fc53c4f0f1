"""Plays each of a client's numbered moves exactly once, in order.

Requests get lost and overtake each other. So a client (a *sender*) numbers its moves, and every
request carries all that no reply has confirmed. The game remembers each sender's last number.
"""

from collections.abc import Sequence
from typing import NamedTuple

from service.engine.log import Entry, Move
from service.engine.moves import Dealer, play
from service.engine.secret import Secret
from service.engine.state import GameState, Transition
from service.engine.status import OVER
from service.errors import Code, Refusal
from service.wording import Message

MAX_SENDERS = 32


class Receipt(NamedTuple):
    """What became of a request's moves."""

    # How many were taken. Repeats are not.
    applied: int
    last_seq: int | None = None
    # The number and the error code of each move that was taken but not played.
    refused: Sequence[tuple[int, Code]] = ()

    def followed_by(self, later: "Receipt") -> "Receipt":
        refused = [*self.refused, *later.refused]
        return Receipt(self.applied + later.applied, later.last_seq, refused)


def play_numbered(
    game: GameState, sender: str, first_seq: int, moves: Sequence[Move], now: int, dealer: Dealer
) -> tuple[Transition, Receipt]:
    last_seq = known_seq = game.senders.value.get(sender, 0)
    if game.status in OVER:
        return (game, []), Receipt(0, last_seq)
    if first_seq > last_seq + 1:
        raise Refusal(
            Code.SEQUENCE_GAP,
            Message(
                "The next move from this sender must have the number {seq}. "
                "Drop your unconfirmed moves, and start again from 1 as a new sender.",
                seq=last_seq + 1,
            ),
        )
    entries: list[Entry] = []
    refused = []
    for move in untaken_moves(game, sender, first_seq, moves):
        last_seq += 1
        try:
            game, logged = play(game, move, now, dealer)
        except Refusal as refusal:
            # Its number still counts as used. Otherwise a late copy of this request could play
            # it after the cause, such as a pause, is gone.
            refused.append((last_seq, refusal.code))
            continue
        entries += logged
        if game.status in OVER:
            break
    if last_seq > known_seq:
        game = _remember(game, sender, last_seq)
    return (game, entries), Receipt(last_seq - known_seq, last_seq, refused)


def untaken_moves(
    game: GameState, sender: str, first_seq: int, moves: Sequence[Move]
) -> Sequence[Move]:
    """Without the repeats."""
    return moves[max(0, game.senders.value.get(sender, 0) + 1 - first_seq) :]


def _remember(game: GameState, sender: str, last_seq: int) -> GameState:
    senders = dict(game.senders.value)
    # The latest sender goes last, so the first is the one to forget.
    senders.pop(sender, None)
    senders[sender] = last_seq
    if len(senders) > MAX_SENDERS:
        del senders[next(iter(senders))]
    return game._replace(senders=Secret(senders))
