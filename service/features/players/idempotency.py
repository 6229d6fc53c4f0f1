"""Handles the `Idempotency-Key` header, which makes a request safe to repeat.

A *repeat* is a request with the same key as an earlier request that was carried out. To support the
header, a route declares the parameter `key: Idempotency`, and calls `key.once` with two functions.
`carry_out` does the work, and must call `Attempt.record` in its transaction. `answer_repeat` builds
the reply to a repeat.
"""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Annotated, NamedTuple, TypeVar
from weakref import WeakValueDictionary

from fastapi import Depends, Header, Request

from service.db import idempotency
from service.db.database import Database
from service.db.idempotency import Attempt, KeyedRequest, KeyRow, KeyTaken
from service.errors import Busy, Code, Refusal
from service.features.players.auth import OptionalToken, find_player, unauthorized
from service.runtime.request_context import MAX_WAIT_S
from service.web.routing import provide
from service.web.validation import InvalidRequest

T = TypeVar("T")

_HEADER = "Idempotency-Key"
_KEY = re.compile(r"[!-~]{22,255}")
_ABOUT = (
    "This key makes the request safe to repeat for an hour. If you send the request again with "
    "the same key, the server answers it without carrying it out a second time. Use a new random "
    "UUID for each new request, and keep it as secret as a token."
)


class Repeat(NamedTuple):
    """This holds what was stored about the original request, for answering a repeat."""

    # This identifies what the original request created or changed. It is usually an id.
    resource: str
    # `attempt.secret()` derives the same token or invitation code as it did the first time.
    attempt: Attempt


class KeyStore:
    def __init__(self, database: Database) -> None:
        self.database = database
        # There is one lock for each key hash. It disappears when no request refers to it.
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def lock_key(self, request: KeyedRequest) -> AsyncIterator[None]:
        """Lets only one request with this key run at a time in this process.

        A repeat that arrives early therefore waits for the original request, instead of running the
        solver again or counting against a rate limit.
        """
        lock = self._locks.setdefault(request.hash, asyncio.Lock())
        try:
            await asyncio.wait_for(lock.acquire(), MAX_WAIT_S)
        except TimeoutError:
            raise Busy from None
        try:
            yield
        finally:
            lock.release()

    async def find(self, request: KeyedRequest) -> KeyRow | None:
        found = await self.database.batch_load(idempotency.by_hashes, [request.hash])
        return found.get(request.hash)


# The generated `repr` is turned off, because the key is as secret as a token.
@dataclass(repr=False)
class IdempotencyKey:
    """This is the idempotency key of one request. `_key` is None if the request sent no key."""

    _store: KeyStore
    _request: Request
    _token_hash: str | None
    _key: str | None

    async def once(
        self,
        carry_out: Callable[[Attempt], Awaitable[T]],
        answer_repeat: Callable[[Repeat], Awaitable[T]],
        *,
        ignores_bad_token: bool = False,
        content: object = None,
    ) -> T:
        """Calls `carry_out` for a new request, or `answer_repeat` if the key was already used.

        Check rate limits inside `carry_out`, so that they never refuse a repeat. With
        `ignores_bad_token`, an invalid token is treated as no token, instead of causing a 401.

        A repeat must have the same JSON body. A route whose body is not JSON passes `content`,
        which is a JSON value that stands for everything that was sent.
        """
        if self._key is None:
            return await carry_out(Attempt())
        owner = await find_player(self._store.database, self._token_hash)
        if owner is None and self._token_hash is not None and not ignores_bad_token:
            raise unauthorized()
        if content is None:
            content = await self._request.json()
        sent = [self._request.method, self._request.scope["path"], content]
        description = json.dumps(sent, sort_keys=True).encode()
        keyed = KeyedRequest.of(self._key, owner.id if owner else None, description)
        async with self._store.lock_key(keyed):
            if (first := await self._store.find(keyed)) is None:
                try:
                    return await carry_out(Attempt(keyed))
                except (KeyTaken, Refusal) as error:
                    if isinstance(error, Refusal) and error.code.status >= 500:
                        raise
                    # Another node may have carried out a copy of this request, and so caused the
                    # refusal, for example by taking the player's name. If it did, the key is now
                    # stored, and we answer this request as a repeat.
                    if (first := await self._store.find(keyed)) is None:
                        raise
        if first.fingerprint != keyed.fingerprint:
            detail = f"This {_HEADER} was used for another route or body. Send a new one."
            raise Refusal(Code.IDEMPOTENCY_KEY_REUSED, detail)
        return await answer_repeat(Repeat(first.resource, Attempt(keyed, first.salt)))


async def _read_key(
    request: Request,
    store: Annotated[KeyStore, provide(KeyStore)],
    token_hash: OptionalToken,
    key: Annotated[str | None, Header(alias=_HEADER, description=_ABOUT)] = None,
) -> IdempotencyKey:
    if lines := request.headers.getlist(_HEADER):
        key = ", ".join(lines).strip()
        if key.startswith('"') and key.endswith('"'):
            key = key[1:-1]
        if not _KEY.fullmatch(key):
            detail = "Give one key of 22 to 255 visible ASCII characters, such as a random UUID."
            raise InvalidRequest.at(f"/header/{_HEADER}", detail)
    return IdempotencyKey(store, request, token_hash, key)


Idempotency = Annotated[IdempotencyKey, Depends(_read_key)]
