"""The statements that every move runs: lock its game, save it, append to its log.

SQLAlchemy compiles them once, and they then go straight to the driver: `Connection.execute`
would cost a move more than the database does.
"""

from collections.abc import Sequence
from operator import itemgetter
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
from service.db.one_of import one_of
from service.db.tables import games, moves
from service.features.games.rows import Values

# From `layout` on, a game's columns change as it is played.
_CHANGING = list(games.columns)[games.columns.keys().index("layout") :]
_SQLITE = sqlite.dialect()
_POSTGRESQL = postgresql.psycopg.dialect()  # type: ignore[no-untyped-call]

# Everyone locks games in the order of their ids, so no two transactions wait for each other.
_LOCK = (
    select(games)
    .where(one_of(games.c.id, "ids"))
    .order_by(games.c.id)
    .with_for_update(key_share=True)
)
_LOCK_ON_SQLITE = str(_LOCK.compile(dialect=_SQLITE))
_LOCK_ON_POSTGRESQL = str(_LOCK.compile(dialect=_POSTGRESQL))
_UPDATE_ON_SQLITE = str(
    update(games)
    .where(games.c.key == bindparam("old_key"))
    .values({each: bindparam(f"new_{each.name}") for each in _CHANGING})
    .compile(dialect=_SQLITE)
)
_APPEND_ON_SQLITE = str(insert(moves).compile(dialect=_SQLITE))
_state_in_order = itemgetter(*(each.name for each in _CHANGING), "key")
_entry_in_order = itemgetter(*moves.columns.keys())


def _from_json(parameter: str, columns: Sequence[Column[Any]]) -> dict[str, ColumnElement[Any]]:
    """The columns of the rows in a JSON parameter, which holds bytes as hex."""
    binary = {each.name for each in columns if isinstance(each.type, LargeBinary)}
    typed = (column(each.name, Text if each.name in binary else each.type) for each in columns)
    rows = func.json_to_recordset(bindparam(parameter)).table_valued(*typed)
    return {
        name: func.decode(value, literal_column("'hex'")) if name in binary else value
        for name, value in rows.render_derived(parameter, with_types=True).columns.items()
    }


def _save_on_postgresql() -> str:
    """One statement for a whole batch, since there each one is a round trip."""
    states = _from_json("states", [games.c.key, *_CHANGING])
    saved = update(games).where(games.c.key == states.pop("key")).values(states).cte("saved")
    entries = _from_json("entries", list(moves.columns))
    append = insert(moves).from_select(list(entries), select(*entries.values()))
    return str(append.add_cte(saved).compile(dialect=_POSTGRESQL))


_SAVE_ON_POSTGRESQL = _save_on_postgresql()


def lock(connection: Connection, ids: list[str]) -> list[Sequence[Any]]:
    """The rows of those games that exist."""
    with driver_cursor(connection) as cursor:
        if connection.dialect.name == "sqlite":
            cursor.execute(_LOCK_ON_SQLITE, (to_json(ids).decode(),))
        else:
            cursor.execute(_LOCK_ON_POSTGRESQL, {"ids": ids})
        found: list[Sequence[Any]] = cursor.fetchall()
    return found


def save(connection: Connection, states: list[Values], entries: list[Values]) -> None:
    with driver_cursor(connection) as cursor:
        if connection.dialect.name == "sqlite":
            cursor.executemany(_UPDATE_ON_SQLITE, map(_state_in_order, states))
            cursor.executemany(_APPEND_ON_SQLITE, map(_entry_in_order, entries))
        else:
            cursor.execute(
                _SAVE_ON_POSTGRESQL, {"states": _json(states), "entries": _json(entries)}
            )


def _json(rows: list[Values]) -> str:
    return to_json(rows, bytes_mode="hex").decode()
