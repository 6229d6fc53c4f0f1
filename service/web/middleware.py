"""What every request passes through. Plain ASGI and one layer, because moves pay for each."""

import random
import time
from functools import cache
from typing import Any

import structlog
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from service.errors import Code, Refusal
from service.features.players.auth import ID_FORM
from service.runtime import metrics
from service.web.cors import PREFLIGHT, Cors
from service.web.problems import problem_response

_METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"})
_NO_STORE = (b"cache-control", b"no-store")

log = structlog.get_logger()


class Edge:
    """Adds the request id and CORS, answers a fault with a 500, and logs and counts the reply."""

    def __init__(self, app: ASGIApp, cors: Cors) -> None:
        self._app = app
        self._cors = cors

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started = time.perf_counter()
        request_id = f"{random.getrandbits(128):032x}"
        method = scope["method"]
        headers = dict(scope["headers"])
        added = self._cors.headers(headers.get(b"origin"))
        added += ((b"x-request-id", request_id.encode()), _NO_STORE)
        scope = _as_routed(scope)
        answered = False

        async def send_with_headers(message: Message) -> None:
            nonlocal answered
            if message["type"] == "http.response.start":
                answered = True
                message["headers"] = [*message["headers"], *added]
                _record(scope, method, message["status"], request_id, started)
            await send(message)

        app = self._app
        if method == "OPTIONS" and b"access-control-request-method" in headers:
            app = Response(status_code=204, headers=PREFLIGHT)
        try:
            await app(scope, receive, send_with_headers)
        except Exception:
            log.exception("request_failed", request_id=request_id)
            if not answered:
                detail = "A fault in the server. Its log has more under this X-Request-ID."
                response = problem_response(Refusal(Code.INTERNAL_ERROR, detail))
                await response(scope, receive, send_with_headers)


def _as_routed(scope: Scope) -> Scope:
    if scope["method"] == "HEAD":
        # The server still knows it as HEAD, and leaves the body out.
        scope = {**scope, "method": "GET", "is_head": True}
    if b"%" in scope["raw_path"] and b"%2f" in scope["raw_path"].lower():
        # An escaped slash is part of an id, not the start of another path segment.
        scope = {**scope, "path": scope["raw_path"].decode("latin-1")}
    return scope


def _record(scope: Scope, method: str, status: int, request_id: str, started: float) -> None:
    """Only the route's template and a well-formed id are kept, never a client's own text."""
    seconds = time.perf_counter() - started
    route = getattr(scope.get("route"), "path", "unmatched")
    method = method if method in _METHODS else "OTHER"
    count, duration = _series(method, route, status)
    count.inc()
    duration.observe(seconds)
    game_id = scope.get("path_params", {}).get("id", "")
    log.info(
        "request",
        request_id=request_id,
        method=method,
        route=route,
        game_id=game_id if ID_FORM.fullmatch(game_id) else None,
        status=status,
        ms=round(seconds * 1000, 2),
    )


@cache
def _series(method: str, route: str, status: int) -> tuple[Any, Any]:
    return (
        metrics.requests.labels(method, route, status),
        metrics.request_seconds.labels(method, route),
    )
