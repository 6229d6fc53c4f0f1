"""Turns every kind of failure into a problem reply (RFC 9457)."""

from collections.abc import Mapping
from http.client import responses as status_names
from typing import NamedTuple

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import iter_route_contexts
from pydantic import BaseModel
from pydantic_core import to_json
from starlette.exceptions import HTTPException

from service.errors import Code, Refusal
from service.runtime.ids import explain_malformed_id
from service.web.schemas import RequestBody
from service.web.validation import InvalidRequest

MEDIA_TYPE = "application/problem+json"


class ErrorInfo(NamedTuple):
    status: int
    meaning: str


ERRORS = {
    Code.MALFORMED_JSON: ErrorInfo(400, "The body is not JSON."),
    Code.UNAUTHORIZED: ErrorInfo(401, "A valid token or key is needed."),
    Code.INVALID_ID_TOKEN: ErrorInfo(401, "The signature, issuer, audience or expiry is wrong."),
    Code.FORBIDDEN: ErrorInfo(403, "It belongs to another player."),
    Code.BANNED: ErrorInfo(403, "The player is banned."),
    Code.GAME_NOT_FOUND: ErrorInfo(404, "No game has this id."),
    Code.PLAYER_NOT_FOUND: ErrorInfo(404, "No player has this id."),
    Code.CHALLENGE_NOT_FOUND: ErrorInfo(404, "No challenge has this id or this date."),
    Code.NOT_FOUND: ErrorInfo(404, "What the path names does not exist."),
    Code.METHOD_NOT_ALLOWED: ErrorInfo(405, "The route does not take this method."),
    Code.REQUEST_TIMEOUT: ErrorInfo(408, "The request did not arrive in time."),
    Code.GAME_OVER: ErrorInfo(409, "The game is won, lost or resigned."),
    Code.GAME_PAUSED: ErrorInfo(409, "The game is paused."),
    Code.GAME_NOT_STARTED: ErrorInfo(409, "No cell has been revealed yet."),
    Code.GAME_NOT_OVER: ErrorInfo(409, "The game is not finished yet."),
    Code.VERSION_CONFLICT: ErrorInfo(409, "The game is not at `expected_version`."),
    Code.SEQUENCE_GAP: ErrorInfo(409, "`seq` is more than one past the sender's `last_seq`."),
    Code.START_REQUIRED: ErrorInfo(409, "The first reveal must be at `start`."),
    Code.MOVE_LIMIT: ErrorInfo(409, "The game's log is full, so it can only be resigned."),
    Code.MINES_HIDDEN: ErrorInfo(409, "The game was not won, and this server hides its mines."),
    Code.CHALLENGE_NOT_OPEN: ErrorInfo(409, "The game's race has not opened yet."),
    Code.CHALLENGE_OPEN: ErrorInfo(409, "The game's challenge has not closed yet."),
    Code.CHALLENGE_CLOSED: ErrorInfo(409, "The challenge has closed."),
    Code.CHALLENGE_FULL: ErrorInfo(409, "The race has all the entrants that it takes."),
    Code.ALREADY_ENTERED: ErrorInfo(409, "The player has entered, and deleted that game."),
    Code.NAME_TAKEN: ErrorInfo(409, "Another player has this name."),
    Code.TOKEN_LIMIT: ErrorInfo(409, "The player already has the maximum number of tokens."),
    Code.ALREADY_LINKED: ErrorInfo(409, "The identity or the player is linked to another."),
    Code.BODY_TOO_LARGE: ErrorInfo(413, "The body is over 256 KiB."),
    Code.INVALID_REQUEST: ErrorInfo(422, "A field or parameter is wrong; `errors` says which."),
    Code.OUT_OF_BOUNDS: ErrorInfo(422, "The cell is off the board."),
    Code.NO_GUESS_UNAVAILABLE: ErrorInfo(422, "No such board was found within the work budget."),
    Code.IMPOSSIBLE_POSITION: ErrorInfo(422, "No layout fits the numbers and the mine count."),
    Code.TOO_COMPLEX: ErrorInfo(422, "The position needs more than the solver's work budget."),
    Code.RATE_LIMITED: ErrorInfo(429, "This address has reached its rate limit."),
    Code.HEAD_TOO_LARGE: ErrorInfo(431, "The request line and headers are over 64 KiB."),
    Code.INTERNAL_ERROR: ErrorInfo(500, "An error in the server."),
    Code.UNAVAILABLE: ErrorInfo(503, "The database is down or full, or the server is overloaded."),
}
RETRY_STATUSES = (429, 503)

# Python's names for these two differ between its versions.
_TITLES = status_names | {413: "Content Too Large", 422: "Unprocessable Content"}
# For a plain `HTTPException`. With any other status, the status's name becomes the code.
_CODE_OF_STATUS = {
    ERRORS[code].status: code
    for code in (Code.BODY_TOO_LARGE, Code.RATE_LIMITED, Code.INTERNAL_ERROR, Code.UNAVAILABLE)
}


def problem_fields(refusal: Refusal) -> dict[str, object]:
    return _fields(ERRORS[refusal.code].status, refusal.code, refusal.detail) | refusal.extra


def problem_response(
    error: Refusal | HTTPException, path_params: Mapping[str, str] | None = None
) -> Response:
    if isinstance(error, HTTPException):
        status = error.status_code
        name = _TITLES.get(status, "Error").lower().replace(" ", "_")
        fields = _fields(status, _CODE_OF_STATUS.get(status, name), str(error.detail))
        return _response(status, fields, 1, error.headers or {})
    status, fields = ERRORS[error.code].status, problem_fields(error)
    if status == 404 and path_params:
        fields["detail"] = explain_malformed_id(path_params) or error.detail
    return _response(status, fields, error.retry_after_s, {})


def add_problem_handlers(app: FastAPI) -> None:
    """Any other exception is a bug, which `RequestMiddleware` answers with a 500."""

    @app.exception_handler(Refusal)
    async def refused(request: Request, refusal: Refusal) -> Response:
        return problem_response(refusal, request.path_params)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        return problem_response(InvalidRequest.from_pydantic(error.errors(), _body_model(request)))

    @app.exception_handler(HTTPException)
    async def http_error(request: Request, error: HTTPException) -> Response:
        if error.status_code == 405:
            allowed = ", ".join(_allowed_methods(app, request.scope["path"]))
            error = HTTPException(405, f"Use {allowed} here.", {"Allow": allowed})
        elif error.status_code == 404 and "route" not in request.scope:
            slash = (
                " It ends with a slash: is an id missing?"
                if request.scope["path"].endswith("/")
                else ""
            )
            error = HTTPException(404, f"No route has this path.{slash} /docs lists the routes.")
        return problem_response(error)


def _fields(status: int, code: str, detail: str) -> dict[str, object]:
    title = _TITLES.get(status, "Error")
    return {"type": "about:blank", "title": title, "status": status, "detail": detail, "code": code}


def _response(
    status: int, fields: dict[str, object], retry_after_s: int, headers: Mapping[str, str]
) -> Response:
    # ASCII, so that a field name from the client cannot send control codes to a terminal.
    response = Response(to_json(fields, ensure_ascii=True), status, headers, MEDIA_TYPE)
    if status == 401:
        response.headers.setdefault("WWW-Authenticate", "Bearer")
    if status in RETRY_STATUSES:
        response.headers.setdefault("Retry-After", str(retry_after_s))
    return response


def _body_model(request: Request) -> type[BaseModel]:
    field = request.scope["route"].body_field
    model = field and field.field_info.annotation
    return model if isinstance(model, type) and issubclass(model, BaseModel) else RequestBody


def _allowed_methods(app: FastAPI, path: str) -> list[str]:
    # Starlette would name only those of the first route with this path.
    methods: set[str] = set()
    for route in iter_route_contexts(app.routes):
        if route.path_regex.match(path):
            methods |= route.methods or set()
    return sorted(methods | {"HEAD"} if "GET" in methods else methods)
