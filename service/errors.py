"""The ways in which the service says no."""

from enum import StrEnum, auto


class Code(StrEnum):
    """The stable error codes of the API."""

    MALFORMED_JSON = auto()
    UNAUTHORIZED = auto()
    FORBIDDEN = auto()
    GAME_NOT_FOUND = auto()
    NOT_FOUND = auto()
    METHOD_NOT_ALLOWED = auto()
    GAME_OVER = auto()
    GAME_PAUSED = auto()
    GAME_NOT_STARTED = auto()
    GAME_NOT_OVER = auto()
    VERSION_CONFLICT = auto()
    START_REQUIRED = auto()
    MOVE_LIMIT = auto()
    NAME_TAKEN = auto()
    TOKEN_LIMIT = auto()
    BODY_TOO_LARGE = auto()
    INVALID_REQUEST = auto()
    OUT_OF_BOUNDS = auto()
    NO_GUESS_UNAVAILABLE = auto()
    IMPOSSIBLE_POSITION = auto()
    TOO_COMPLEX = auto()
    RATE_LIMITED = auto()
    UNAVAILABLE = auto()
    INTERNAL_ERROR = auto()


class Refusal(Exception):
    """A request that is turned down. `detail` gives the cause, and the mend where there is one."""

    def __init__(self, code: Code, detail: str) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail
        self.move_index: int | None = None
        self.retry_after_s = 1


class OperatorError(Exception):
    """A command cannot go on. The message is one line for the person who ran it."""
