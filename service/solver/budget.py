"""A limit on work. It counts steps and not time, so a position always gets the same answer."""

from service.errors import Code, Refusal

# What one request may spend. A unit is 0.1 to 0.2 microseconds.
REQUEST_WORK = 16_000_000


class OverBudget(Exception):
    """The work was stopped unfinished."""


class Budget:
    def __init__(self, work: int, within: "Budget | None" = None) -> None:
        """What is spent from this budget is also spent from the one that it is `within`."""
        self._left = work
        self._within = within

    def spend(self, work: int) -> None:
        """Call it before doing the work. Work that is refused costs nothing."""
        if work > self._left:
            raise OverBudget
        if self._within:
            self._within.spend(work)
        self._left -= work


def too_complex() -> Refusal:
    return Refusal(
        Code.TOO_COMPLEX,
        "This position has too many loosely linked numbers to count its layouts exactly. "
        "Open more cells next to the open ones, then ask again.",
    )
