"""Plays each of a client's numbered moves exactly once, in order.

Requests can get lost or arrive out of order. So a client picks a random name, which is called a
*sender*, and numbers its moves from 1. Each request carries all the moves that no reply has
confirmed yet. The game remembers the last number from each sender, and skips the repeats.

A move is *taken* once its number is used up, whether the move was played or refused.
"""

from collections.abc import Sequence
from typing import NamedTuple

from service.engine.log import Entry, Move
from service.engine.moves import MinePlacer, play
from service.engine.secret import Secret
from service.engine.state import GameState, Transition
from service.engine.status import OVER
from service.errors import Code, Refusal
from service.wording import Message

MAX_SENDERS = 32


class Receipt(NamedTuple):
    """A receipt says what happened to the moves of one request."""

    # This is the number of moves that were taken. Repeats of earlier moves do not count.
    applied: int
    # This is the number of the sender's last taken move. It is None for unnumbered moves.
    last_seq: int | None = None
    # This lists the number and the error code of each move that was taken but refused.
    refused: Sequence[tuple[int, Code]] = ()

    def followed_by(self, later: "Receipt") -> "Receipt":
        refused = [*self.refused, *later.refused]
        return Receipt(self.applied + later.applied, later.last_seq, refused)


def play_numbered(
    game: GameState,
    sender: str,
    first_seq: int,
    moves: Sequence[Move],
    now: int,
    placer: MinePlacer,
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
            game, logged = play(game, move, now, placer)
        except Refusal as refusal:
            # A refused move still uses up its number. Otherwise a late copy of this request could
            # play the move once the cause of the refusal, such as a pause, is gone.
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
    """Returns the moves that have not been taken yet. `first_seq` is the number of `moves[0]`."""
    return moves[max(0, game.senders.value.get(sender, 0) + 1 - first_seq) :]


def _remember(game: GameState, sender: str, last_seq: int) -> GameState:
    senders = dict(game.senders.value)
    # The latest sender moves to the end of the dict. If there are too many senders, the first one
    # has been inactive for longest, and is dropped.
    senders.pop(sender, None)
    senders[sender] = last_seq
    if len(senders) > MAX_SENDERS:
        del senders[next(iter(senders))]
    return game._replace(senders=Secret(senders))
