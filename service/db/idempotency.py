"""Records the requests that were carried out under an `Idempotency-Key` header.

A row holds only hashes, a salt, an id and an expiry time. Only the client has the key itself.
Without the key, a row reveals neither the request's body nor any token that the request created.
"""

import base64
import hashlib
import hmac
import secrets
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from service.db.expiry import Expiry
from service.db.list_parameter import one_of
from service.db.tables import idempotency_keys
from service.db.upsert import upsert
from service.runtime import clock

KEY_LIFE_MS = 3_600_000
EXPIRY = Expiry(idempotency_keys)


class KeyedRequest(NamedTuple):
    """A request that has an idempotency key."""

    key: bytes
    # The hash of the key and its owner's id. It is the primary key of the stored row.
    hash: str
    fingerprint: str

    @classmethod
    def of(cls, key: str, owner_id: str | None, description: bytes) -> "KeyedRequest":
        """Hashes the key and `description`, which holds the request's method, path and body."""
        key_hash = hashlib.sha256(f"{owner_id or ''} {key}".encode()).hexdigest()
        return cls(key.encode(), key_hash, _sign(key.encode(), b"request", description).hex())


class KeyRow(NamedTuple):
    """What is stored about a request that was carried out.

    `fingerprint` is an HMAC of the request, which shows whether a key is reused for a different
    request. `resource` is the id of what the request created.
    """

    fingerprint: str
    salt: bytes
    resource: str


class KeyTaken(Exception):
    """Another request with the same key committed first, so this transaction must roll back."""


class Attempt:
    """One attempt to carry out a request, which may or may not have an idempotency key."""

    def __init__(self, request: KeyedRequest | None = None, salt: bytes | None = None) -> None:
        self._request = request
        self._salt = salt or secrets.token_bytes(32)

    def secret(self, length: int, number: int = 0) -> str:
        """Returns `length` unguessable bytes as URL-safe text, for a token or an invitation code.

        The bytes are derived from the key and the salt, so a repeated request gets the same secret.
        A request that needs several secrets gives each one its own `number`.
        """
        key = self._request.key if self._request else b""
        derived = _sign(key, b"secret %d" % number, self._salt)[:length]
        return base64.urlsafe_b64encode(derived).decode().rstrip("=")

    def record(self, connection: Connection, resource: str) -> None:
        """Stores the key as used, or raises `KeyTaken` if another request has used it.

        Call this last in the transaction that carries out the request, to keep the lock order.
        """
        if self._request is None:
            return
        now = clock.now_ms()
        row = KeyRow(self._request.fingerprint, self._salt, resource)._asdict()
        row["expires_at"] = now + KEY_LIFE_MS
        adding = upsert(connection, idempotency_keys).values(hash=self._request.hash, **row)
        unless_taken = adding.on_conflict_do_update(
            index_elements=idempotency_keys.primary_key,
            set_=row,
            where=idempotency_keys.c.expires_at <= now,
        )
        if connection.scalar(unless_taken.returning(idempotency_keys.c.hash)) is None:
            raise KeyTaken
        EXPIRY.schedule(connection, row["expires_at"])


_BY_HASHES = select(idempotency_keys.c.hash, *idempotency_keys.c[KeyRow._fields]).where(
    one_of(idempotency_keys.c.hash, "hashes"), idempotency_keys.c.expires_at > bindparam("now")
)


def by_hashes(connection: Connection, hashes: list[str]) -> dict[str, KeyRow]:
    found = connection.execute(_BY_HASHES, {"hashes": hashes, "now": clock.now_ms()})
    return {row[0]: KeyRow._make(row[1:]) for row in found}


def _sign(key: bytes, purpose: bytes, message: bytes) -> bytes:
    return hmac.digest(key, purpose + b" " + message, "sha256")
