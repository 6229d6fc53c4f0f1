"""Copies all data from one database into an empty one. Each may be SQLite or PostgreSQL."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import URL, Connection, Row, Table, exc, func, insert, select, tuple_

from service.db.connections import (
    Report,
    cause_of,
    operating_on,
    read_snapshot,
    require_our_revision,
    transaction,
)
from service.db.migrate import Warn, migrate, require_current, require_file, revision_of
from service.db.tables import metadata
from service.db.urls import describe
from service.errors import OperatorError

_ROWS_PER_STEP = 5_000
_LOCK_WAIT_S = 60


def copy_all(source_url: URL, target_url: URL, report: Report, warn: Warn) -> dict[str, int]:
    """Copies every table, and returns the number of rows that were copied from each.

    The source is read in one snapshot and the target is written in one transaction, so the target
    gets either all of the data or none of it.
    """
    require_file(source_url)
    with operating_on(source_url) as source:
        require_current(source)
        # The target is checked again below. This early check keeps us from migrating a database
        # that already holds data.
        with operating_on(target_url) as target:
            if revision_of(target) is not None:
                _require_empty(target)
        before, after = migrate(target_url, warn)
        if before not in (None, after):
            name = describe(target_url)
            warn("database_migrated", f"Migrated {name} from revision {before} to {after}.")
        source.commit()
        with (
            read_snapshot(source),
            operating_on(target_url) as target,
            transaction(target, _LOCK_WAIT_S),
        ):
            # A newer release may have migrated the source meanwhile.
            require_our_revision(source)
            if target.dialect.name == "postgresql":
                target.exec_driver_sql(f"LOCK {', '.join(metadata.tables)} IN EXCLUSIVE MODE")
            _require_empty(target)
            counts = {
                table.name: _copy_table(table, source, target, report)
                for table in metadata.sorted_tables
            }
            if target.dialect.name == "postgresql":
                _finish_postgresql(target)
            return counts


def _require_empty(target: Connection) -> None:
    # Checking these five tables is enough. The other tables either refer to them, or hold only jobs
    # and keys that concern their rows.
    for name in ("players", "games", "challenges", "tournaments", "puzzles"):
        if target.scalar(select(1).select_from(metadata.tables[name]).limit(1)):
            raise OperatorError(
                f"The database {describe(target.engine.url)} already holds {name}. "
                "`copy` needs an empty one."
            )


def _copy_table(table: Table, source: Connection, target: Connection, report: Report) -> int:
    total = source.execute(select(func.count()).select_from(table)).scalar_one()
    done, keys = 0, table.c.keys()
    for rows in _pages(table, source):
        # `insert` takes each column's `key`, which may differ from its name in the database.
        target.execute(insert(table), [dict(zip(keys, row, strict=True)) for row in rows])
        done += len(rows)
        report(table.name, done, total)
    return done


def _pages(table: Table, source: Connection) -> Iterator[Sequence[Row[*tuple[Any, ...]]]]:
    key = list(table.primary_key)
    query = first = select(table).order_by(*key).limit(_ROWS_PER_STEP)
    try:
        while rows := source.execute(query).all():
            yield rows
            last = tuple(rows[-1]._mapping[column] for column in key)
            query = first.where(tuple_(*key) > last)
    except exc.DBAPIError as error:
        # Name the source here. Otherwise the target's `operating_on` block, which is the innermost
        # one, would catch the error and blame the target.
        name = describe(source.engine.url)
        raise OperatorError(f"Cannot read the database {name}: {cause_of(error)}.") from None


def _finish_postgresql(target: Connection) -> None:
    """Moves each sequence past the copied keys, and updates the planner's statistics."""
    for table in metadata.sorted_tables:
        if (key := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, key.name)
            target.execute(select(func.setval(sequence, func.max(key))))
    target.exec_driver_sql(f"ANALYZE {', '.join(metadata.tables)}")
