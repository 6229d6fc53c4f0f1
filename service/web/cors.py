"""CORS headers.

Starlette's middleware would refuse a preflight in plain text, and would cost every move a
second pass over its headers.
"""

from collections.abc import Sequence
from typing import TypeAlias

Headers: TypeAlias = list[tuple[bytes, bytes]]

_EXPOSED = (b"access-control-expose-headers", b"Location, Retry-After, X-Request-ID")
_VARY = (b"vary", b"Origin")

PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, HEAD, POST, PATCH, DELETE",
    "Access-Control-Allow-Headers": "Authorization, Content-Type, Last-Event-ID",
    "Access-Control-Max-Age": "86400",
}


class Cors:
    def __init__(self, origins: Sequence[str]) -> None:
        self._any_origin = "*" in origins
        self._origins = {origin.encode() for origin in origins}

    def headers(self, origin: bytes | None) -> Headers:
        if origin is None:
            return [] if self._any_origin else [_VARY]
        if self._any_origin:
            return [(b"access-control-allow-origin", b"*"), _EXPOSED]
        if origin in self._origins:
            return [(b"access-control-allow-origin", origin), _EXPOSED, _VARY]
        return [_VARY]
