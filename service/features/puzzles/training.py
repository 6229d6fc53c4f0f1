"""Tracks a player's progress through the puzzle themes, and chooses their next theme."""

from collections.abc import Sequence
from typing import NamedTuple

from service.solver.puzzles import Theme

_RECENT_ANSWERS = 5
_RIGHT_TO_MASTER = 4


class ThemeRecord(NamedTuple):
    """This is a player's record in one theme. See `training` in `db/tables.py` for the fields."""

    theme: Theme
    attempts: int = 0
    solved: int = 0
    recent: int = 0
    last_answer: int = 0

    @property
    def mastered(self) -> bool:
        return self.recent.bit_count() >= _RIGHT_TO_MASTER

    @property
    def recent_answers(self) -> list[bool]:
        """Returns whether each of the last five answers was right, oldest first."""
        ages = reversed(range(min(self.attempts, _RECENT_ANSWERS)))
        return [bool(self.recent >> age & 1) for age in ages]


def after_answer(records: Sequence[ThemeRecord], theme: Theme, is_right: bool) -> ThemeRecord:
    [record] = (each for each in records if each.theme is theme)
    return ThemeRecord(
        theme,
        attempts=record.attempts + 1,
        solved=record.solved + is_right,
        recent=(record.recent << 1 | is_right) % (1 << _RECENT_ANSWERS),
        last_answer=sum(each.attempts for each in records) + 1,
    )


def next_theme(records: Sequence[ThemeRecord]) -> Theme:
    """Returns the first theme that is not mastered, or else the one answered longest ago.

    `records` must have one record for every theme, in teaching order.
    """
    to_learn = [each for each in records if not each.mastered]
    return (to_learn[0] if to_learn else min(records, key=lambda each: each.last_answer)).theme
