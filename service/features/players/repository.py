"""Queries on players and their tokens. Only a token's hash ever gets here."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, exc, func, insert, select, update

from service.db.one_of import one_of
from service.db.tables import games as games_table
from service.db.tables import players, results, tokens
from service.errors import Code, Refusal
from service.features.games import repository as games

_DELETED_RESULTS = 2_000

_BY_TOKEN = (
    select(players.c.id, players.c.name, players.c.bot, players.c.created_at)
    .join(tokens)
    .where(tokens.c.hash == bindparam("hash"))
)
_HOLDERS = select(tokens.c.hash, tokens.c.player_id).where(one_of(tokens.c.hash, "hashes"))


class Player(NamedTuple):
    id: str
    name: str | None
    bot: bool
    created_at: int


def add(connection: Connection, player: Player, folded_name: str | None, token_hash: str) -> None:
    with _unique_name():
        connection.execute(insert(players), player._asdict() | {"folded_name": folded_name})
    add_token(connection, player.id, token_hash)


def by_token(connection: Connection, token_hash: str) -> Player | None:
    row = connection.execute(_BY_TOKEN, {"hash": token_hash}).first()
    return None if row is None else Player(*row)


def lock_by_token(connection: Connection, token_hash: str, shared: bool) -> Player | None:
    """The player stays, and the token stays valid, until the transaction ends.

    A shared lock is enough to add a game, and lets other nodes add theirs meanwhile.
    """
    if connection.dialect.name != "sqlite":
        # The token is read again after the wait, in which another device may have revoked it.
        locked = _BY_TOKEN.with_for_update(of=players, read=shared, key_share=not shared)
        connection.execute(locked, {"hash": token_hash}).close()
    return by_token(connection, token_hash)


def holders(connection: Connection, token_hashes: list[str]) -> dict[str, str]:
    """The player id for each hash that is valid."""
    return dict(connection.execute(_HOLDERS, {"hashes": token_hashes}).all())


def rename(connection: Connection, player_id: str, name: str, folded_name: str) -> None:
    renaming = update(players).where(players.c.id == player_id)
    with _unique_name():
        connection.execute(renaming, {"name": name, "folded_name": folded_name})


def count_tokens(connection: Connection, player_id: str) -> int:
    query = select(func.count()).where(tokens.c.player_id == player_id)
    return connection.execute(query).scalar_one()


def add_token(connection: Connection, player_id: str, token_hash: str) -> None:
    connection.execute(insert(tokens), {"hash": token_hash, "player_id": player_id})


def revoke_others(connection: Connection, player_id: str, kept_hash: str) -> None:
    others = delete(tokens).where(tokens.c.player_id == player_id, tokens.c.hash != kept_hash)
    connection.execute(others)


def remove_some(connection: Connection, player_id: str) -> bool:
    """Removes a small part of a player's data, and tells whether the player is gone.

    The player goes last, so a removal that is cut short can be asked for again.
    """
    owned = games_table.c.player_id == player_id
    if keys := games.next_to_remove(connection, owned):
        games.remove_keys(connection, keys, owned)
        return False
    theirs = select(results.c.key).where(results.c.player_id == player_id)
    # The last results go with the player, in one piece.
    cut = theirs.order_by(results.c.key).offset(_DELETED_RESULTS).limit(1)
    if (key := connection.scalar(cut)) is not None:
        older = delete(results).where(results.c.player_id == player_id, results.c.key < key)
        connection.execute(older)
        return False
    connection.execute(delete(players).where(players.c.id == player_id))
    return True


@contextmanager
def _unique_name() -> Iterator[None]:
    try:
        yield
    except exc.IntegrityError:
        raise Refusal(
            Code.NAME_TAKEN, "Another player has this name, or one that reads the same."
        ) from None
