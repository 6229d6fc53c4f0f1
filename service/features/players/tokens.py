"""Creates tokens and invitation codes, and derives the hashes and ids that identify them safely."""

import hashlib

from sqlalchemy import Connection

from service.db.idempotency import Attempt
from service.features.players import repository
from service.features.players.repository import TokenRow
from service.runtime import clock

MAX_TOKENS = 20
# The prefix distinguishes an invitation code from an id or a token.
INVITATION_PREFIX = "msi_"


def new_token(attempt: Attempt) -> str:
    # The prefix lets people and secret scanners tell a token from an id.
    return "mst_" + attempt.secret(32)


def new_invitation_code(attempt: Attempt, number: int = 0) -> str:
    """Returns an invitation code. A request that creates several gives each its own `number`."""
    return INVITATION_PREFIX + attempt.secret(16, number)


def hash_token(token: str) -> str:
    """Returns the hash that the database stores in place of the token.

    A token holds 256 random bits, so it needs neither a salt nor a slow hash function.
    """
    return hashlib.sha256(token.encode()).hexdigest()


def token_id(token_hash: str) -> str:
    """Returns the id by which the API refers to a token.

    The stored hash is hashed again, so that a reply does not show what the database holds.
    """
    return hash_token(token_hash)[:24]


def issue_token(connection: Connection, player_id: str, token: str) -> None:
    """Stores a new token. If the player already has `MAX_TOKENS`, the oldest is revoked.

    The player must be locked, or must have been created in this transaction.
    """
    existing = repository.tokens_of(connection, player_id)
    if excess := existing[: 1 - MAX_TOKENS]:
        repository.revoke_tokens(connection, [each.hash for each in excess])
    # Each token gets a later time than the previous one, so that their order is clear even if they
    # were created in the same millisecond.
    created_at = max([clock.now_ms(), *((each.created_at or 0) + 1 for each in existing)])
    repository.add_token(connection, player_id, TokenRow(hash_token(token), created_at))
