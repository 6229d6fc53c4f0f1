"""Defines the package's exceptions. Each can be pickled, so it can leave a worker process."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from minesweeper._models import FieldError, Game


class ApiError(Exception):
    """The service refused the request. Compare `code` in your program, and show `detail`."""

    def __init__(
        self,
        status: int,
        code: str,
        detail: str,
        errors: "Sequence[FieldError]" = (),
        game: "Game | None" = None,
        move_index: int | None = None,
    ) -> None:
        super().__init__(status, code, detail)
        self.status = status
        self.code = code
        self.detail = detail
        self.errors = list(errors)
        """The fields that are wrong, if `code` is `invalid_request`."""
        self.game = game
        """The game's current state, if the error is a 409 about a game."""
        self.move_index = move_index
        """The index of the move that made a batch fail."""

    def __str__(self) -> str:
        faults = [f"{fault.pointer}: {fault.detail}" for fault in self.errors[1:]]
        return "\n".join([f"{self.detail} ({self.status} {self.code})", *faults])


class _Failure(Exception):
    def __init__(self, message: str, reason: str) -> None:
        super().__init__(message, reason)
        self.reason = reason
        """The cause in a few words, such as `timed out`."""

    def __str__(self) -> str:
        return str(self.args[0])


class ConnectionFailed(_Failure):
    """The service could not be reached, or did not answer. The request has changed nothing."""


class OutcomeUnknown(_Failure):
    """A write may or may not have been carried out. Read the current state before you repeat it.

    If the service answered with an error of its own, such as a 503, that is the `__cause__`.
    """


class UnexpectedReply(_Failure):
    """The reply is not one that a Minesweeper service would give."""


class PolicyError(Exception):
    """A policy raised an exception, which is the `__cause__`, or its answer made no sense."""

    def __init__(self, reason: str, board: list[str], mines: int) -> None:
        super().__init__(reason, board, mines)
        self.reason = reason
        self.board = board
        """The board that the policy was given."""
        self.mines = mines

    def __str__(self) -> str:
        heading = f"It was given this board, with mines={self.mines}:"
        return "\n".join([self.reason, heading, *self.board])
