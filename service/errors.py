"""The service's errors."""

from concurrent.futures import CancelledError
from enum import StrEnum, auto


class Code(StrEnum):
    """The stable error codes of the API."""

    MALFORMED_JSON = auto()
    UNAUTHORIZED = auto()
    INVALID_ID_TOKEN = auto()
    FORBIDDEN = auto()
    BANNED = auto()
    GAME_NOT_FOUND = auto()
    PLAYER_NOT_FOUND = auto()
    CHALLENGE_NOT_FOUND = auto()
    NOT_FOUND = auto()
    METHOD_NOT_ALLOWED = auto()
    REQUEST_TIMEOUT = auto()
    GAME_OVER = auto()
    GAME_PAUSED = auto()
    GAME_NOT_STARTED = auto()
    GAME_NOT_OVER = auto()
    VERSION_CONFLICT = auto()
    SEQUENCE_GAP = auto()
    START_REQUIRED = auto()
    MOVE_LIMIT = auto()
    MINES_HIDDEN = auto()
    CHALLENGE_NOT_OPEN = auto()
    CHALLENGE_OPEN = auto()
    CHALLENGE_CLOSED = auto()
    CHALLENGE_FULL = auto()
    ALREADY_ENTERED = auto()
    NAME_TAKEN = auto()
    TOKEN_LIMIT = auto()
    ALREADY_LINKED = auto()
    BODY_TOO_LARGE = auto()
    INVALID_REQUEST = auto()
    OUT_OF_BOUNDS = auto()
    NO_GUESS_UNAVAILABLE = auto()
    IMPOSSIBLE_POSITION = auto()
    TOO_COMPLEX = auto()
    HEAD_TOO_LARGE = auto()
    RATE_LIMITED = auto()
    UNAVAILABLE = auto()
    INTERNAL_ERROR = auto()


class Refusal(Exception):
    """A request that is refused. `detail` says what went wrong, and how to fix it."""

    def __init__(self, code: Code, detail: str, retry_after_s: int = 1) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail
        # Sent with a 429 or a 503.
        self.retry_after_s = retry_after_s
        # More fields for the problem reply, such as `game`.
        self.extra: dict[str, object] = {}


class OperatorError(Exception):
    """A command cannot continue. The message is one line for the person who ran it."""


def as_exception(error: BaseException) -> Exception:
    """Makes whatever a thread or a process caught safe to raise in the request that waits for it.

    An asyncio future rejects `StopIteration`, and would never finish. `SystemExit` and its kind
    would stop the event loop, and `CancelledError` would end the request with no reply.
    """
    if isinstance(error, Exception) and not isinstance(error, StopIteration | CancelledError):
        return error
    wrapped = RuntimeError(f"{type(error).__name__} was raised.")
    wrapped.__cause__ = error
    return wrapped
