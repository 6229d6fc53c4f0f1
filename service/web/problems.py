"""Turns every kind of failure into a problem reply."""

from typing import NamedTuple

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.routing import Match, Route

from service.errors import Code, Refusal
from service.features.games.schemas import game_reply
from service.features.games.store import GameRefusal
from service.web.problem_schemas import FieldError, Problem
from service.web.validation import Invalid

MEDIA_TYPE = "application/problem+json"


class Kind(NamedTuple):
    status: int
    meaning: str


KINDS = {
    Code.MALFORMED_JSON: Kind(400, "The body is not JSON."),
    Code.UNAUTHORIZED: Kind(401, "A token is needed, and none is valid."),
    Code.FORBIDDEN: Kind(403, "The game is another player's."),
    Code.GAME_NOT_FOUND: Kind(404, "No game has this id."),
    Code.NOT_FOUND: Kind(404, "No route has this path."),
    Code.METHOD_NOT_ALLOWED: Kind(405, "The route does not take this method."),
    Code.GAME_OVER: Kind(409, "The game is won, lost or resigned."),
    Code.GAME_PAUSED: Kind(409, "The game is paused."),
    Code.GAME_NOT_STARTED: Kind(409, "No cell has been revealed yet."),
    Code.GAME_NOT_OVER: Kind(409, "The game is not finished yet."),
    Code.VERSION_CONFLICT: Kind(409, "The game is not at `expected_version`."),
    Code.START_REQUIRED: Kind(409, "A no-guess game's first reveal must be at `start`."),
    Code.MOVE_LIMIT: Kind(409, "The game's log is full, so it can only be resigned."),
    Code.NAME_TAKEN: Kind(409, "Another player has this name."),
    Code.TOKEN_LIMIT: Kind(409, "The player has all the tokens allowed."),
    Code.BODY_TOO_LARGE: Kind(413, "The body is over 256 KiB."),
    Code.INVALID_REQUEST: Kind(422, "A field or parameter is wrong; `errors` says which."),
    Code.OUT_OF_BOUNDS: Kind(422, "The cell is off the board."),
    Code.NO_GUESS_UNAVAILABLE: Kind(422, "No such board was found within the work budget."),
    Code.IMPOSSIBLE_POSITION: Kind(422, "No layout fits the numbers and the mine count."),
    Code.TOO_COMPLEX: Kind(422, "The position is past the solver's work budget."),
    Code.RATE_LIMITED: Kind(429, "This address has spent its allowance."),
    Code.INTERNAL_ERROR: Kind(500, "A fault in the server."),
    Code.UNAVAILABLE: Kind(503, "The database is down or full, or the server is overloaded."),
}
# Not from `http.HTTPStatus`, whose phrases differ between Python versions.
TITLES = {
    400: "Bad Request",
    401: "Unauthorized",
    403: "Forbidden",
    404: "Not Found",
    405: "Method Not Allowed",
    409: "Conflict",
    413: "Content Too Large",
    422: "Unprocessable Content",
    429: "Too Many Requests",
    500: "Internal Server Error",
    503: "Service Unavailable",
}
RETRIED_STATUSES = (429, 503)


def problem_for(refusal: Refusal) -> Problem:
    status = KINDS[refusal.code].status
    problem = Problem(
        type="about:blank",
        title=TITLES[status],
        status=status,
        detail=refusal.detail,
        code=refusal.code,
    )
    if isinstance(refusal, Invalid):
        problem.errors = [
            FieldError(pointer=pointer, code=code, detail=detail)
            for pointer, code, detail in refusal.faults
        ]
    if isinstance(refusal, GameRefusal) and status == 409:
        problem.game = game_reply(refusal.game)
    if refusal.move_index is not None:
        problem.move_index = refusal.move_index
    return problem


def problem_response(refusal: Refusal) -> Response:
    problem = problem_for(refusal)
    # ASCII, so that a field name from the client cannot steer a terminal.
    body = problem.model_dump_json(exclude_unset=True, ensure_ascii=True)
    response = Response(body, problem.status, media_type=MEDIA_TYPE)
    if problem.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if problem.status in RETRIED_STATUSES:
        response.headers["Retry-After"] = str(refusal.retry_after_s)
    return response


def answer_failures(app: FastAPI) -> None:
    """Faults of the server's own are left to the middleware."""

    @app.exception_handler(Refusal)
    async def refused(_request: Request, refusal: Refusal) -> Response:
        return problem_response(refusal)

    @app.exception_handler(RequestValidationError)
    async def bad_parameter(_request: Request, error: RequestValidationError) -> Response:
        return problem_response(Invalid.from_pydantic(error.errors()))

    @app.exception_handler(HTTPException)
    async def no_route(request: Request, error: HTTPException) -> Response:
        if error.status_code != 405:
            slash = " Drop the slash at its end." if request.scope["path"].endswith("/") else ""
            detail = f"No route has this path.{slash} /docs lists the routes."
            return problem_response(Refusal(Code.NOT_FOUND, detail))
        allowed = ", ".join(_methods_at(app, request))
        response = problem_response(Refusal(Code.METHOD_NOT_ALLOWED, f"Use {allowed} here."))
        response.headers["Allow"] = allowed
        return response


def _methods_at(app: FastAPI, request: Request) -> list[str]:
    # Starlette would name only those of the first route with this path.
    methods: set[str] = set()
    for route in app.routes:
        if isinstance(route, Route) and route.matches(request.scope)[0] is not Match.NONE:
            methods |= route.methods or set()
    return sorted(methods | {"HEAD"} if "GET" in methods else methods)
