"""Holds the SQL that every move runs to lock its game, save the game, and append to its log.

SQLAlchemy compiles the statements once. They are then sent straight to the database driver, which
is measurably faster than `Connection.execute`.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic_core import to_json
from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    LargeBinary,
    Text,
    bindparam,
    column,
    func,
    insert,
    literal_column,
    select,
    update,
)
from sqlalchemy.dialects import postgresql, sqlite

from service.db.connections import driver_cursor
from service.db.list_parameter import one_of
from service.db.locks import locking
from service.db.tables import games, moves
from service.features.games.rows import ENTRY_COLUMNS, GAME_COLUMNS, ChangingColumns, EntryRow

_SQLITE = sqlite.dialect()
_POSTGRESQL = postgresql.psycopg.dialect()  # type: ignore[no-untyped-call]

_LOCK = locking(select(*GAME_COLUMNS).where(one_of(games.c.id, "ids")), games)
_LOCK_ON_SQLITE = str(_LOCK.compile(dialect=_SQLITE))
_LOCK_ON_POSTGRESQL = str(_LOCK.compile(dialect=_POSTGRESQL))

# SQLite's parameters are positional. The fields of `ChangingColumns` come first, and then the key.
_UPDATE_ON_SQLITE = str(
    update(games)
    .ordered_values(*((name, bindparam(f"new_{name}")) for name in ChangingColumns._fields))
    .where(games.c.key == bindparam("old_key"))
    .compile(dialect=_SQLITE)
)
# `ENTRY_COLUMNS` is in the table's order, which is also the order of this statement's parameters.
_APPEND_ON_SQLITE = str(insert(moves).compile(dialect=_SQLITE, column_keys=list(ENTRY_COLUMNS)))


def _from_json(parameter: str, columns: Sequence[Column[Any]]) -> dict[str, ColumnElement[Any]]:
    """Reads a JSON parameter as a table, and returns that table's columns by name.

    The parameter is an array of objects, one for each row. Binary values are written in
    hexadecimal.
    """
    binary = {each.name for each in columns if isinstance(each.type, LargeBinary)}
    typed = (column(each.name, Text if each.name in binary else each.type) for each in columns)
    rows = func.json_to_recordset(bindparam(parameter)).table_valued(*typed)
    return {
        name: func.decode(value, literal_column("'hex'")) if name in binary else value
        for name, value in rows.render_derived(parameter, with_types=True).columns.items()
    }


def _save_on_postgresql() -> str:
    """Returns one statement that saves a whole batch, because each statement costs a round trip."""
    states = _from_json("states", [games.c[name] for name in ("key", *ChangingColumns._fields)])
    saved = update(games).where(games.c.key == states.pop("key")).values(states).cte("saved")
    entries = _from_json("entries", [moves.c[name] for name in ENTRY_COLUMNS])
    append = insert(moves).from_select(list(entries), select(*entries.values()))
    return str(append.add_cte(saved).compile(dialect=_POSTGRESQL))


_SAVE_ON_POSTGRESQL = _save_on_postgresql()


def lock(connection: Connection, ids: list[str]) -> list[Sequence[Any]]:
    """Locks the games and returns their rows. Ids that do not exist are left out."""
    with driver_cursor(connection) as cursor:
        if connection.dialect.name == "sqlite":
            cursor.execute(_LOCK_ON_SQLITE, (to_json(ids).decode(),))
        else:
            cursor.execute(_LOCK_ON_POSTGRESQL, {"ids": ids})
        found: list[Sequence[Any]] = cursor.fetchall()
    return found


def save(
    connection: Connection, states: Mapping[int, ChangingColumns], entries: list[EntryRow]
) -> None:
    """Saves games and appends their log entries. `states` maps each game's key to its new state."""
    with driver_cursor(connection) as cursor:
        if connection.dialect.name == "sqlite":
            cursor.executemany(_UPDATE_ON_SQLITE, [(*row, key) for key, row in states.items()])
            # One statement with many rows would be slower, because SQLite would then keep a copy
            # of each page that it changes, in case the statement fails halfway.
            cursor.executemany(_APPEND_ON_SQLITE, entries)
        else:
            parameters = {
                "states": _json([row._asdict() | {"key": key} for key, row in states.items()]),
                "entries": _json([dict(zip(ENTRY_COLUMNS, row, strict=True)) for row in entries]),
            }
            cursor.execute(_SAVE_ON_POSTGRESQL, parameters)


def _json(rows: list[dict[str, Any]]) -> str:
    return to_json(rows, bytes_mode="hex").decode()
