"""Reads a request's body as JSON, whatever its Content-Type says."""

import json
import re
from collections.abc import Callable
from typing import Any

from pydantic_core import from_json
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import Receive, Scope

from service.errors import Code, Refusal
from service.web.scheduling import MAX_CHEAP_INPUT_BYTES, loop_scheduler
from service.web.schemas import FieldCode, RequestBody
from service.web.validation import InvalidRequest

MAX_BODY_BYTES = 256 * 1024
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')


class JsonRequest(Request):
    """A request that gives FastAPI the body which `parse_json` has already parsed."""

    def __init__(self, request: Request, parsed: object) -> None:
        MutableHeaders(scope=request.scope)["content-type"] = "application/json"
        super().__init__(request.scope, request.receive)
        self._parsed = parsed

    async def body(self) -> bytes:
        # FastAPI only checks that this is not empty, and then calls `json`.
        return b"parsed"

    async def json(self) -> Any:
        return self._parsed


def _body_too_large() -> Refusal:
    return Refusal(Code.BODY_TOO_LARGE, f"A body has at most {MAX_BODY_BYTES:,} bytes.")


async def read_body(
    scope: Scope,
    receive: Receive,
    max_bytes: int = MAX_BODY_BYTES,
    too_large: Callable[[], Refusal] = _body_too_large,
) -> bytearray:
    raw = bytearray()
    more = True
    while more:
        message = await receive()
        if "refusal" in scope:
            # `HttpProtocol` found that the body is malformed or took too long to arrive.
            raise scope["refusal"]
        if message["type"] != "http.request":
            raise _malformed("The connection closed before the whole body arrived.")
        raw += message.get("body", b"")
        if len(raw) > max_bytes:
            raise too_large()
        more = message.get("more_body", False)
    return raw


async def parse_json(scope: Scope, raw: bytearray, model: object) -> object:
    """Parses a body that is meant for `model`, without validating it. No body counts as `{}`."""
    max_fields = getattr(model, "max_fields", RequestBody.max_fields)
    if len(raw) <= MAX_CHEAP_INPUT_BYTES:
        return _parse(raw, max_fields)
    # The client is also charged for the validation that follows.
    async with loop_scheduler(scope).costly_work():
        return _parse(raw, max_fields)


def _parse(raw: bytearray, max_fields: int) -> object:
    try:
        # Pydantic's parser is used because `json.loads` accepts NaN, lone surrogates and very deep
        # nesting.
        text = raw.decode(json.detect_encoding(raw))
        parsed = from_json(text if text.strip() else "{}", allow_inf_nan=False, cache_strings=False)
    except UnicodeDecodeError:
        raise _malformed("Encode it as UTF-8.") from None
    except ValueError as error:
        raise _malformed(f"The parser says: {error}.{_advice(text, str(error))}") from None
    # Counting the colons outside strings counts the fields, at any depth.
    if text.count(":") > max_fields and _STRING.sub("", text).count(":") > max_fields:
        detail = "It has more fields than this request takes."
        raise InvalidRequest.at("", detail, FieldCode.OUT_OF_RANGE)
    return parsed


def _advice(text: str, error: str) -> str:
    if error.startswith("control character"):
        return r" Within a string, write a line break as \n and a tab as \t."
    if any(quote in text for quote in "\u201c\u201d"):
        return ' It holds curly quotes, and JSON needs straight ones: {"row": 0}.'
    if '"' not in text:
        return ' Names need double quotes, as in {"row": 0}; a shell may have removed them.'
    return ""


def _malformed(cause: str) -> Refusal:
    return Refusal(Code.MALFORMED_JSON, f"The body is not JSON. {cause}")
