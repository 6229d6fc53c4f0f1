"""A limit on work. It counts work units, not time, so a position always gets the same answer.

A unit is 0.1 to 0.2 microseconds of CPU time. Each call to `spend` passes an estimate: the number
of loop iterations times a rough cost for one. A term that grows with the board's area or with a
bit length is there because operations on Python ints get slower as the ints get longer.

Changing an estimate can change which positions are too complex, which guess is chosen, and which
no-guess board a key gives.
"""

from service.errors import Code, Refusal
from service.wording import Message

# The limit for one request, in work units.
REQUEST_WORK = 16_000_000


class OverBudget(Exception):
    """The budget ran out before the work was finished."""


class Budget:
    def __init__(self, work: int, parent: "Budget | None" = None) -> None:
        """Work spent from this budget is also spent from its `parent`."""
        self._left = work
        self._parent = parent

    def spend(self, work: int) -> None:
        """Call this before doing the work. If it raises `OverBudget`, nothing is spent."""
        if work > self._left:
            raise OverBudget
        if self._parent:
            self._parent.spend(work)
        self._left -= work


class CutShort(Exception):
    """An `Allowance` ran out."""


class Allowance(Budget):
    """A parent for several budgets, which ends their work without changing any answer.

    A search that meets `OverBudget` may settle for less. No search catches `CutShort`.
    """

    def __init__(self, work: int) -> None:
        super().__init__(work)

    def spend(self, work: int) -> None:
        if work > self._left:
            raise CutShort
        self._left -= work


def multiply_work(bits: int, other_bits: int) -> int:
    """The work units to multiply two ints of these lengths."""
    return 2 + (bits + 60) * (other_bits + 60) // 60_000


def too_complex() -> Refusal:
    return Refusal(
        Code.TOO_COMPLEX,
        Message(
            "This position has too many scattered numbers to compute exact probabilities. "
            "Open more cells next to the open ones, then try again."
        ),
    )
