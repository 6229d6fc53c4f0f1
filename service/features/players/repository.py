"""Queries on players and their tokens. Only a token's hash ever gets here."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import (
    Connection,
    Executable,
    bindparam,
    delete,
    exc,
    insert,
    select,
    tuple_,
    update,
)

from service.db.one_of import one_of
from service.db.tables import players, tokens
from service.errors import Code, Refusal
from service.features.players.names import folded


class PlayerRow(NamedTuple):
    id: str
    name: str | None
    bot: bool
    created_at: int
    public: bool = False
    banned: bool = False
    linked: bool = False


class TokenRow(NamedTuple):
    hash: str
    # None for a token from before this was stored.
    created_at: int | None


PLAYERS = select(
    *players.c["id", "name", "bot", "created_at", "public", "banned"],
    players.c.subject.is_not(None),
)
_BY_ID = PLAYERS.where(players.c.id == bindparam("id"))
_BY_TOKEN = PLAYERS.join(tokens).where(tokens.c.hash == bindparam("hash"))
_TOKEN_OWNERS = (
    select(tokens.c.hash, players.c.id, players.c.banned)
    .join(players)
    .where(one_of(tokens.c.hash, "hashes"))
)


def add(connection: Connection, player: PlayerRow) -> None:
    values = player._asdict()
    del values["linked"]
    _write(connection, insert(players), values)


def change(connection: Connection, player_id: str, values: Mapping[str, object]) -> None:
    _write(connection, update(players).where(players.c.id == player_id), values)


def by_id(connection: Connection, player_id: str) -> PlayerRow | None:
    return first(connection, _BY_ID, id=player_id)


def by_token(connection: Connection, token_hash: str) -> PlayerRow | None:
    return first(connection, _BY_TOKEN, hash=token_hash)


def first(connection: Connection, query: Executable, **parameters: str) -> PlayerRow | None:
    """`query` is built on `PLAYERS`."""
    row = connection.execute(query, parameters).first()
    return None if row is None else PlayerRow._make(row)


def lock_by_id(connection: Connection, player_id: str, shared: bool = False) -> PlayerRow | None:
    """The player stays as they are until the transaction ends.

    A shared lock is enough to add a game or a result, and lets other nodes add theirs meanwhile.
    """
    return first(
        connection, _BY_ID.with_for_update(read=shared, key_share=not shared), id=player_id
    )


def lock_by_token(connection: Connection, token_hash: str, shared: bool) -> PlayerRow | None:
    """As `lock_by_id`. The token stays valid too."""
    if connection.dialect.name != "sqlite":
        # The token is read again after the wait, in which another device may have revoked it.
        locked = _BY_TOKEN.with_for_update(of=players, read=shared, key_share=not shared)
        connection.execute(locked, {"hash": token_hash}).close()
    return by_token(connection, token_hash)


def token_owners(connection: Connection, token_hashes: list[str]) -> dict[str, tuple[str, bool]]:
    """For each hash that is valid: its player's id, and whether they are banned."""
    found = connection.execute(_TOKEN_OWNERS, {"hashes": token_hashes}).all()
    return {token_hash: (player_id, banned) for token_hash, player_id, banned in found}


def page(
    connection: Connection, name_prefix: str | None, before: tuple[int, str] | None, limit: int
) -> list[PlayerRow]:
    """Newest first. `before` is a time of creation and an id."""
    query = PLAYERS.order_by(players.c.created_at.desc(), players.c.id.desc()).limit(limit)
    if name_prefix is not None:
        query = query.where(players.c.folded_name.startswith(folded(name_prefix), autoescape=True))
    if before is not None:
        query = query.where(tuple_(players.c.created_at, players.c.id) < before)
    return [PlayerRow._make(row) for row in connection.execute(query)]


def tokens_of(connection: Connection, player_id: str) -> list[TokenRow]:
    """Oldest first."""
    query = select(tokens.c.hash, tokens.c.created_at).where(tokens.c.player_id == player_id)
    query = query.order_by(tokens.c.created_at.nulls_first(), tokens.c.hash)
    return [TokenRow._make(row) for row in connection.execute(query)]


def add_token(connection: Connection, player_id: str, token: TokenRow) -> None:
    connection.execute(insert(tokens), token._asdict() | {"player_id": player_id})


def revoke_tokens(connection: Connection, token_hashes: list[str]) -> None:
    connection.execute(delete(tokens).where(tokens.c.hash.in_(token_hashes)))


def _write(connection: Connection, statement: Executable, values: Mapping[str, object]) -> None:
    if isinstance(name := values.get("name"), str):
        values = {**values, "folded_name": folded(name)}
    try:
        connection.execute(statement, values)
    except exc.IntegrityError:
        if name is None:
            raise
        detail = "Another player has this name, or one that looks the same."
        raise Refusal(Code.NAME_TAKEN, detail) from None
