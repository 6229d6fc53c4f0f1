"""Writes the bodies of requests, and reads the bodies of replies."""

import json
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, ValidationError
from pydantic_core import to_jsonable_python

from minesweeper._errors import ApiError, UnexpectedReply
from minesweeper._models import Problem

Model = TypeVar("Model", bound=BaseModel)


def encode(body: object) -> bytes:
    return json.dumps(body, separators=(",", ":"), default=_plain).encode()


def _plain(value: Any) -> object:
    # NumPy's numbers and arrays have `tolist`. Pydantic knows dates, models and the like.
    return value.tolist() if hasattr(value, "tolist") else to_jsonable_python(value)


def media_type(response: httpx.Response) -> str:
    return str(response.headers.get("content-type", "no content type")).partition(";")[0]


def decode(response: httpx.Response) -> Any:
    """Returns the body as parsed JSON, text or bytes, according to its type. No body gives None."""
    kind = media_type(response)
    if response.status_code == 204 or response.request.method == "HEAD":
        return None
    if kind == "application/json":
        try:
            return response.json()
        except ValueError:
            raise _unexpected(response) from None
    return response.text if kind.startswith("text/") or "json" in kind else response.content


def parse(model: type[Model], response: httpx.Response) -> Model:
    try:
        reply = model.model_validate_json(response.content)
    except ValidationError:
        # Pydantic's error is dropped because it quotes the reply, which may hold a token.
        raise _unexpected(response) from None
    if not _board_fits(reply.game if isinstance(reply, Problem) else reply):
        raise _unexpected(response, "a board that is not the size of its game")
    return reply


def error_of(response: httpx.Response) -> ApiError | UnexpectedReply:
    """Returns the exception for a reply whose status is not a success."""
    if response.has_redirect_location:
        return _unexpected(response, f"a redirect to {response.headers['location']}")
    try:
        problem = parse(Problem, response)
    except UnexpectedReply as error:
        return error
    extras = problem.errors or (), problem.game, problem.move_index
    return ApiError(response.status_code, problem.code, problem.detail, *extras)


def _board_fits(reply: Any) -> bool:
    if any(getattr(reply, name, None) is None for name in ("board", "rows", "cols")):
        return True
    return len(reply.board) == reply.rows > 0 and all(len(r) == reply.cols > 0 for r in reply.board)


def _unexpected(response: httpx.Response, reason: str | None = None) -> UnexpectedReply:
    reason = reason or f"HTTP {response.status_code}, {media_type(response)}"
    server = response.url.netloc.decode()
    return UnexpectedReply(f"{server} does not answer as a Minesweeper service ({reason}).", reason)
