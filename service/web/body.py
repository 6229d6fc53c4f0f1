"""Reads a request's body as JSON, whatever its Content-Type says."""

import codecs
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json
from starlette.types import Receive

from service.errors import Code, Refusal
from service.web.validation import FieldCode, Invalid

Model = TypeVar("Model", bound=BaseModel)

MAX_BODY_BYTES = 256 * 1024
# A full batch has 3,002. Listing what is wrong with tens of thousands would stall everyone.
_MOST_FIELDS = 4_000


async def read_body(receive: Receive, model: type[Model]) -> Model:
    raw = bytearray()
    more = True
    while more:
        message = await receive()
        if message["type"] != "http.request":
            raise _malformed("The connection closed before its end.")
        raw += message.get("body", b"")
        if len(raw) > MAX_BODY_BYTES:
            raise Refusal(Code.BODY_TOO_LARGE, f"A body has at most {MAX_BODY_BYTES:,} bytes.")
        more = message.get("more_body", False)
    fields = _parse(raw)
    if raw.count(b":") > _MOST_FIELDS:
        raise Invalid.at("", "It has more fields than any request takes.", FieldCode.OUT_OF_RANGE)
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise Invalid.from_pydantic(
            error.errors(include_url=False), [*model.model_fields]
        ) from None


def _parse(raw: bytearray) -> object:
    text = _decode(raw)
    if not text or text.isspace():
        return {}
    try:
        return from_json(text, allow_inf_nan=False, cache_strings=False)
    except ValueError as error:
        raise _malformed(f"The parser says: {error}.{_mend(text)}") from None


def _decode(raw: bytearray) -> str:
    is_utf16 = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = raw.decode("utf-16" if is_utf16 else "utf-8").removeprefix("\ufeff")
    except UnicodeDecodeError:
        text = None
    # Zeros come from UTF-16 without its mark, or from UTF-32.
    if text is None or "\0" in text:
        raise _malformed("Encode it as UTF-8, or as UTF-16 with a byte-order mark.")
    return text


def _mend(text: str) -> str:
    if any(quote in text for quote in "\u201c\u201d"):
        return ' It holds curly quotes, and JSON needs straight ones: {"row": 0}.'
    if '"' not in text:
        return ' Names need double quotes, as in {"row": 0}; a shell may have removed them.'
    return ""


def _malformed(cause: str) -> Refusal:
    return Refusal(Code.MALFORMED_JSON, f"The body is not JSON. {cause}")
