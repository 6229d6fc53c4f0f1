"""Queries on games and their logs."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, bindparam, delete, insert, select

from service.db.one_of import one_of
from service.db.tables import games, moves
from service.engine.log import Action, Entry
from service.engine.state import Game
from service.engine.status import Status
from service.errors import Code, Refusal
from service.features.games import rows

# One deletion stays this small, so that moves never wait long behind it.
_DELETED_GAMES = 100
_DELETED_ENTRIES = 5_000

_BY_ID = select(games).where(games.c.id == bindparam("id"))
_BY_IDS = select(games).where(one_of(games.c.id, "ids"))
_VERSIONS = select(games.c.id, games.c.version).where(one_of(games.c.id, "ids"))
_INSERT = insert(games).inline()


def not_found() -> Refusal:
    return Refusal(Code.GAME_NOT_FOUND, "No game has this id. It may have been deleted.")


def add(connection: Connection, game: Game) -> None:
    connection.execute(_INSERT, rows.fixed_values(game) | rows.changing_values(game))


def get(connection: Connection, game_id: str) -> Game:
    return rows.game_from(_row(connection, game_id))


def get_many(connection: Connection, ids: list[str]) -> list[Game]:
    return [rows.game_from(row) for row in connection.execute(_BY_IDS, {"ids": ids}).all()]


def versions(connection: Connection, ids: list[str]) -> dict[str, int]:
    return dict(connection.execute(_VERSIONS, {"ids": ids}).all())


def log_page(
    connection: Connection, game_id: str, after: int, limit: int
) -> tuple[Game, list[Entry]]:
    row = _row(connection, game_id)
    # The log only grows, so entries up to this version belong to this state of the game.
    in_page = moves.c.version.between(after + 1, min(after + limit, row.version))
    return rows.game_from(row), _entries(connection, row.key, in_page)


def opening_moves(connection: Connection, game_id: str) -> list[Entry]:
    """The reveals and chords of a game, oldest first."""
    opens = moves.c.action.in_([Action.REVEAL.value, Action.CHORD.value])
    return _entries(connection, _row(connection, game_id).key, opens)


def owned_page(
    connection: Connection,
    player_id: str,
    statuses: Collection[Status],
    before: int | None,
    limit: int,
) -> tuple[list[Game], int | None]:
    """A player's games, newest first, and the key that the next page starts before."""
    query = select(games).where(games.c.player_id == player_id)
    if statuses:
        query = query.where(games.c.status.in_(sorted({status.value for status in statuses})))
    if before is not None:
        query = query.where(games.c.key < before)
    found = connection.execute(query.order_by(games.c.key.desc()).limit(limit + 1)).all()
    page = found[:limit]
    return [rows.game_from(row) for row in page], page[-1].key if len(found) > limit else None


def remove(connection: Connection, game_id: str) -> None:
    if not connection.execute(delete(games).where(games.c.id == game_id)).rowcount:
        raise not_found()


def next_to_remove(
    connection: Connection, condition: ColumnElement[bool], after: int = 0
) -> list[int]:
    """The keys of the oldest games that match: as many as one deletion should take."""
    query = select(games.c.key, games.c.version).where(condition, games.c.key > after)
    keys: list[int] = []
    entries = 0
    for key, version in connection.execute(query.order_by(games.c.key).limit(_DELETED_GAMES)).all():
        entries += version
        if keys and entries > _DELETED_ENTRIES:
            break
        keys.append(key)
    return keys


def remove_keys(connection: Connection, keys: list[int], condition: ColumnElement[bool]) -> int:
    """Removes those of the games that still match."""
    locked = select(games.c.key).where(games.c.key.in_(keys), condition)
    locked = locked.order_by(games.c.id).with_for_update()
    return connection.execute(delete(games).where(games.c.key.in_(locked))).rowcount


def _row(connection: Connection, game_id: str) -> Row[*tuple[Any, ...]]:
    row = connection.execute(_BY_ID, {"id": game_id}).first()
    if row is None:
        raise not_found()
    return row


def _entries(connection: Connection, game_key: int, condition: ColumnElement[bool]) -> list[Entry]:
    query = select(moves).where(moves.c.game_key == game_key, condition).order_by(moves.c.version)
    return [rows.entry_from(row) for row in connection.execute(query).all()]
