"""What the rules know of the challenge that a game belongs to: when it opens and closes."""

from enum import StrEnum, auto
from typing import NamedTuple


class ChallengeStatus(StrEnum):
    """`waiting`: a race or a match that has not opened. `open`: a win ranks. `closed` is final."""

    WAITING = auto()
    OPEN = auto()
    CLOSED = auto()


class Schedule(NamedTuple):
    """The status follows from these times alone, so nothing has to run when one of them comes."""

    challenge_id: str
    # None until a race is started.
    opens_at: int | None
    # When it closes, or 0 if it has closed early: that must hold whatever a node's clock says.
    sealed_until: int

    def status(self, now: int) -> ChallengeStatus:
        if now >= self.sealed_until:
            return ChallengeStatus.CLOSED
        if self.opens_at is None or now < self.opens_at:
            return ChallengeStatus.WAITING
        return ChallengeStatus.OPEN
