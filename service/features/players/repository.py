"""Queries on players and their tokens. Only a token's hash ever gets here."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, exc, func, insert, select, update

from service.db.one_of import one_of
from service.db.tables import players, tokens
from service.errors import Code, Refusal

_BY_TOKEN = (
    select(players.c.id, players.c.name, players.c.bot, players.c.created_at)
    .join(tokens)
    .where(tokens.c.hash == bindparam("hash"))
)
_PLAYER_IDS = select(tokens.c.hash, tokens.c.player_id).where(one_of(tokens.c.hash, "hashes"))


class PlayerRow(NamedTuple):
    id: str
    name: str | None
    bot: bool
    created_at: int


def add(connection: Connection, player: PlayerRow, folded_name: str | None) -> None:
    with _unique_name():
        connection.execute(insert(players), player._asdict() | {"folded_name": folded_name})


def by_token(connection: Connection, token_hash: str) -> PlayerRow | None:
    row = connection.execute(_BY_TOKEN, {"hash": token_hash}).first()
    return None if row is None else PlayerRow(*row)


def lock_by_token(connection: Connection, token_hash: str, shared: bool) -> PlayerRow | None:
    """The player stays, and the token stays valid, until the transaction ends.

    A shared lock is enough to add a game, and lets other nodes add theirs meanwhile.
    """
    if connection.dialect.name != "sqlite":
        # The token is read again after the wait, in which another device may have revoked it.
        locked = _BY_TOKEN.with_for_update(of=players, read=shared, key_share=not shared)
        connection.execute(locked, {"hash": token_hash}).close()
    return by_token(connection, token_hash)


def player_ids_by_token(connection: Connection, token_hashes: list[str]) -> dict[str, str]:
    """The player id for each hash that is valid."""
    return dict(connection.execute(_PLAYER_IDS, {"hashes": token_hashes}).all())


def rename(connection: Connection, player_id: str, name: str, folded_name: str) -> None:
    renaming = update(players).where(players.c.id == player_id)
    with _unique_name():
        connection.execute(renaming, {"name": name, "folded_name": folded_name})


def count_tokens(connection: Connection, player_id: str) -> int:
    query = select(func.count()).where(tokens.c.player_id == player_id)
    return connection.execute(query).scalar_one()


def add_token(connection: Connection, player_id: str, token_hash: str) -> None:
    connection.execute(insert(tokens), {"hash": token_hash, "player_id": player_id})


def revoke_other_tokens(connection: Connection, player_id: str, kept_hash: str) -> None:
    others = delete(tokens).where(tokens.c.player_id == player_id, tokens.c.hash != kept_hash)
    connection.execute(others)


@contextmanager
def _unique_name() -> Iterator[None]:
    try:
        yield
    except exc.IntegrityError:
        raise Refusal(
            Code.NAME_TAKEN, "Another player has this name, or one that looks the same."
        ) from None
