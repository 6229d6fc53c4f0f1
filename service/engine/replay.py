"""A new game on a finished game's board, from the beginning or from a point in its log."""

from collections.abc import Iterable
from typing import NamedTuple

from service.engine.grid import Bitboard, CellIndex
from service.engine.log import Entry
from service.engine.moves import marks_after
from service.engine.options import BoardSource, FirstClick, GameOptions
from service.engine.state import GameState
from service.engine.status import Status


def replay_options(
    source: GameOptions, first_reveal: CellIndex, protect_flags: bool | None
) -> GameOptions:
    """The mines were placed to protect the first reveal, so the new game must begin there too."""
    return source._replace(
        protect_flags=source.protect_flags if protect_flags is None else protect_flags,
        start=None if source.first_click is FirstClick.UNPROTECTED else first_reveal,
        source=BoardSource.REPLAY,
        forgiving=False,
        coop=False,
    )


class Progress(NamedTuple):
    """What some logged cell moves did, none of which ended their game."""

    moves: int
    opened: Bitboard
    flags: Bitboard
    questions: Bitboard
    elapsed_ms: int

    def applied_to(self, new: GameState) -> GameState:
        """The clock goes on from the last move."""
        game = new._replace(
            version=self.moves,
            clicks=self.moves,
            opened=self.opened,
            flags=self.flags,
            questions=self.questions,
        )
        if not self.opened:
            return game
        return game._replace(
            status=Status.PLAYING,
            elapsed_ms=self.elapsed_ms,
            started_at=game.created_at - self.elapsed_ms,
            idle_clicks=0,
        )


def progress_after(cell_moves: Iterable[Entry]) -> Progress:
    """Each opens what it opened then. By the rules it might not: `protect_flags` may differ."""
    count = opened = flags = questions = elapsed_ms = 0
    for entry in cell_moves:
        if entry.opened:
            opened |= entry.opened
            flags, questions = flags & ~entry.opened, questions & ~entry.opened
        elif entry.cell is not None:
            flags, questions = marks_after(entry.action, entry.cell, flags, questions)
        count, elapsed_ms = count + 1, entry.elapsed_ms
    return Progress(count, opened, flags, questions, elapsed_ms)
