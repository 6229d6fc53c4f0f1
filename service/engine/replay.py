"""Sets up a replay, which is a new game on the board of a finished game.

A replay starts either from the beginning or from a point in the original game's log.
"""

from collections.abc import Iterable
from typing import NamedTuple

from service.engine.grid import Bitboard, CellIndex
from service.engine.log import Action, Entry
from service.engine.moves import marks_after
from service.engine.options import BoardSource, FirstClick, GameOptions
from service.engine.state import GameState
from service.engine.status import Status


def replay_options(
    source: GameOptions, first_reveal: CellIndex, protect_flags: bool | None
) -> GameOptions:
    """Returns the options for a replay of a game that had the options `source`.

    If the original mines were placed to keep the first reveal safe, the replay must start at the
    same cell.
    """
    return source._replace(
        protect_flags=source.protect_flags if protect_flags is None else protect_flags,
        start=None if source.first_click is FirstClick.UNPROTECTED else first_reveal,
        source=BoardSource.REPLAY,
        forgiving=False,
        coop=False,
    )


class Progress(NamedTuple):
    """This is the state that a game had reached after some of its logged cell moves.

    None of those moves may be the one that ended the game.
    """

    moves: int
    opened: Bitboard
    flags: Bitboard
    questions: Bitboard
    elapsed_ms: int
    has_flagged: bool

    def applied_to(self, new: GameState) -> GameState:
        """Returns the new game with this progress. Its clock continues from the last move."""
        game = new._replace(
            version=self.moves,
            clicks=self.moves,
            opened=self.opened,
            flags=self.flags,
            questions=self.questions,
            has_flagged=self.has_flagged,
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
    """Returns the progress that these log entries made.

    Each entry opens exactly the cells that the log recorded. Playing the moves again could open
    other cells, because the replay may have a different `protect_flags`.
    """
    count = opened = flags = questions = elapsed_ms = 0
    has_flagged = False
    for entry in cell_moves:
        if entry.opened:
            opened |= entry.opened
            flags, questions = flags & ~entry.opened, questions & ~entry.opened
        elif entry.cell is not None:
            flags, questions = marks_after(entry.action, entry.cell, flags, questions)
            has_flagged |= entry.action is Action.FLAG
        count, elapsed_ms = count + 1, entry.elapsed_ms
    return Progress(count, opened, flags, questions, elapsed_ms, has_flagged)
