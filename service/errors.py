"""Defines the API's error codes and the service's exceptions."""

from concurrent.futures import CancelledError
from enum import StrEnum
from typing import Self

from service.wording import Message, Text


class Code(StrEnum):
    """The API's stable error codes. Each has an HTTP status, and a meaning that the spec shows."""

    status: int
    meaning: str

    def __new__(cls, code: str, status: int, meaning: str) -> Self:
        member = str.__new__(cls, code)
        member._value_, member.status, member.meaning = code, status, meaning
        return member

    MALFORMED_JSON = "malformed_json", 400, "The body is not JSON."
    MALFORMED_REQUEST = "malformed_request", 400, "The request is not valid HTTP."
    UNAUTHORIZED = "unauthorized", 401, "A valid token or key is needed."
    INVALID_ID_TOKEN = (
        "invalid_id_token",
        401,
        "The signature, issuer, audience or expiry is wrong, or the token has been used.",
    )
    FORBIDDEN = (
        "forbidden",
        403,
        "The caller may not do this, for example because the game belongs to another player or "
        "the invitation code is wrong.",
    )
    BANNED = "banned", 403, "The player is banned."
    GAME_NOT_FOUND = "game_not_found", 404, "No game has this id."
    PLAYER_NOT_FOUND = "player_not_found", 404, "No player has this id."
    CHALLENGE_NOT_FOUND = "challenge_not_found", 404, "No challenge has this id or this date."
    TOURNAMENT_NOT_FOUND = "tournament_not_found", 404, "No tournament has this id."
    PUZZLE_NOT_FOUND = "puzzle_not_found", 404, "No puzzle has this id."
    NOT_FOUND = "not_found", 404, "The route or the resource does not exist."
    METHOD_NOT_ALLOWED = "method_not_allowed", 405, "The route does not support this HTTP method."
    REQUEST_TIMEOUT = "request_timeout", 408, "The request did not arrive in time."
    GAME_OVER = "game_over", 409, "The game has already been won, lost or resigned."
    GAME_PAUSED = "game_paused", 409, "The game is paused."
    GAME_NOT_STARTED = "game_not_started", 409, "No cell has been revealed yet."
    GAME_NOT_OVER = "game_not_over", 409, "The game is not finished yet."
    VERSION_CONFLICT = "version_conflict", 409, "The game's version is not `expected_version`."
    SEQUENCE_GAP = "sequence_gap", 409, "`seq` is more than one past the sender's `last_seq`."
    START_REQUIRED = "start_required", 409, "The first reveal must be at `start`."
    MOVE_LIMIT = "move_limit", 409, "The game's move log is full, so the player can only resign."
    MINES_HIDDEN = "mines_hidden", 409, "This server shows the mines of won games only."
    CHALLENGE_NOT_OPEN = "challenge_not_open", 409, "The game's race or match has not opened yet."
    CHALLENGE_OPEN = "challenge_open", 409, "The challenge or tournament has not closed yet."
    CHALLENGE_CLOSED = "challenge_closed", 409, "The challenge has closed."
    CHALLENGE_FULL = "challenge_full", 409, "The race or match has no room for another entrant."
    ALREADY_ENTERED = "already_entered", 409, "The player entered earlier and deleted that game."
    TOURNAMENT_NOT_OPEN = "tournament_not_open", 409, "The tournament has not opened yet."
    TOURNAMENT_CLOSED = "tournament_closed", 409, "The tournament has closed."
    NOT_COOP = "not_coop", 409, "The game was not created with `coop`."
    GAME_FULL = "game_full", 409, "The co-op game has no room for another player."
    NOT_CLASSIC = (
        "not_classic",
        409,
        "The game has options that this route does not support, such as several lives.",
    )
    NO_MISTAKE = "no_mistake", 409, "The game or move has no mistake that can become a puzzle."
    NAME_TAKEN = "name_taken", 409, "Another player has this name."
    TOKEN_LIMIT = "token_limit", 409, "The player already has the maximum number of tokens."
    ALREADY_LINKED = (
        "already_linked",
        409,
        "The identity is already linked to another player, or the player to another identity.",
    )
    BODY_TOO_LARGE = "body_too_large", 413, "The body is over 256 KiB, or a file is over 2 MiB."
    INVALID_REQUEST = "invalid_request", 422, "A field or parameter is invalid. See `errors`."
    IDEMPOTENCY_KEY_REUSED = (
        "idempotency_key_reused",
        422,
        "The `Idempotency-Key` was already used with a different route or body.",
    )
    OUT_OF_BOUNDS = "out_of_bounds", 422, "The cell is off the board."
    NO_GUESS_UNAVAILABLE = (
        "no_guess_unavailable",
        422,
        "No board that can be solved without guessing was found within the work limit.",
    )
    IMPOSSIBLE_POSITION = (
        "impossible_position",
        422,
        "No layout of mines fits the numbers and the mine count.",
    )
    TOO_COMPLEX = "too_complex", 422, "The position is too complex for the solver's work limit."
    UNREADABLE_REPLAY = (
        "unreadable_replay",
        422,
        "The file cannot be read, or its game cannot be played under this service's rules.",
    )
    RATE_LIMITED = "rate_limited", 429, "The client's IP address has reached its rate limit."
    HEAD_TOO_LARGE = "head_too_large", 431, "The request line and headers are over 64 KiB."
    INTERNAL_ERROR = "internal_error", 500, "The server had an unexpected error."
    UNAVAILABLE = "unavailable", 503, "The database is down or full, or the server is overloaded."


class Refusal(Exception):
    """An error that is sent to the client. `detail` says what went wrong, and how to fix it.

    If a player can run into the error while using a correctly written front end, make `detail` a
    `Message`, so that it is translated. Errors that only a programmer sees can be plain strings.
    """

    def __init__(self, code: Code, detail: Text, retry_after_s: int = 1) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail
        # This becomes the `Retry-After` header of a 429 or a 503.
        self.retry_after_s = retry_after_s
        # These are extra fields for the body of the error reply, such as `game`.
        self.extra: dict[str, object] = {}


class Busy(Refusal):
    """A 503 for work that has certainly changed nothing.

    In contrast, after a 503 that the database caused, the write may or may not have been saved.
    """

    def __init__(self, detail: Text | None = None) -> None:
        detail = detail or Message("The server is busy. Try again shortly.")
        super().__init__(Code.UNAVAILABLE, detail)


class OperatorError(Exception):
    """A command cannot continue. The message is one line for the person who ran the command."""


def as_exception(error: BaseException) -> Exception:
    """Makes an error from another thread or process safe to raise in the waiting request.

    Three kinds of error are wrapped in a `RuntimeError`. An asyncio future rejects `StopIteration`,
    and would never finish. `SystemExit` and similar errors would stop the event loop.
    `CancelledError` would end the request without a reply.
    """
    if isinstance(error, Exception) and not isinstance(error, StopIteration | CancelledError):
        return error
    wrapped = RuntimeError(f"{type(error).__name__} was raised.")
    wrapped.__cause__ = error
    return wrapped
