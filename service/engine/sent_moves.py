"""Gives one interface to the cell moves of a request, whether they are numbered or not."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from service.engine.log import Move
from service.engine.moves import MinePlacer, play, play_batch
from service.engine.numbered_moves import Receipt, play_numbered, untaken_moves
from service.engine.state import GameState, Transition


class Unnumbered(NamedTuple):
    """These are the moves of a request without a sender: either a single move or a batch."""

    moves: Sequence[Move]
    expected_version: int | None
    is_batch: bool

    def play(self, game: GameState, now: int, placer: MinePlacer) -> tuple[Transition, Receipt]:
        if not self.is_batch:
            return play(game, self.moves[0], now, placer, self.expected_version), Receipt(1)
        transition, count = play_batch(game, self.moves, now, placer, self.expected_version)
        return transition, Receipt(count)

    def untaken(self, _game: GameState) -> Sequence[Move]:
        return self.moves

    def one_by_one(self) -> list["Unnumbered"]:
        return [self._replace(moves=[move]) for move in self.moves]

    def continuing_from(self, version: int) -> "Unnumbered":
        """Returns these moves with `version` as their expected version, if they expect one at all.

        When a batch is saved one move at a time, each move expects the version that the previous
        move produced. A change by another request in between is then still a conflict.
        """
        return self if self.expected_version is None else self._replace(expected_version=version)


class Numbered(NamedTuple):
    """These are the moves of a request with a sender. `seq` is the number of the first move."""

    moves: Sequence[Move]
    sender: str
    seq: int

    def play(self, game: GameState, now: int, placer: MinePlacer) -> tuple[Transition, Receipt]:
        return play_numbered(game, self.sender, self.seq, self.moves, now, placer)

    def untaken(self, game: GameState) -> Sequence[Move]:
        return untaken_moves(game, self.sender, self.seq, self.moves)

    def one_by_one(self) -> list["Numbered"]:
        return [Numbered([move], self.sender, seq) for seq, move in enumerate(self.moves, self.seq)]

    def continuing_from(self, _version: int) -> "Numbered":
        return self


SentMoves: TypeAlias = Unnumbered | Numbered
