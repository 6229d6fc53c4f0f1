"""Chooses each request's language by its `Accept-Language` (RFC 9110, section 12.5.4)."""

import re
from typing import Annotated

from fastapi import Depends, Request, Response
from starlette.datastructures import Headers
from starlette.types import Scope

from service.languages import ENGLISH, Language, find_language

# A browser's is under a tenth of this. A longer one counts as malformed, and costs no parsing.
_MAX_HEADER_LENGTH = 500
_PREFERENCE = re.compile(
    r"(\*|[a-z]{1,8}(?:[-_][a-z0-9]{1,8})*)(?:\s*;\s*q=(0(?:\.[0-9]{0,3})?|1(?:\.0{0,3})?))?"
)


def language_of(scope: Scope) -> Language:
    header = ",".join(Headers(scope=scope).getlist("accept-language")).lower()
    if len(header) > _MAX_HEADER_LENGTH:
        return ENGLISH
    best, best_weight = ENGLISH, 0.0
    for item in filter(None, map(str.strip, header.split(","))):
        if (match := _PREFERENCE.fullmatch(item)) is None:
            return ENGLISH
        weight = float(match[2] or 1)
        language = ENGLISH if match[1] == "*" else find_language(match[1])
        if language and weight > best_weight:
            best, best_weight = language, weight
    return best


def language_headers(language: Language) -> dict[str, str]:
    return {"Content-Language": language.tag, "Vary": "Accept-Language"}


async def _reply_language(request: Request, response: Response) -> Language:
    language = language_of(request.scope)
    response.headers.update(language_headers(language))
    return language


# For a route whose reply has text for a player.
ReplyLanguage = Annotated[Language, Depends(_reply_language)]
