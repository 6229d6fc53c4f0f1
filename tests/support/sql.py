"""This module reads or changes a server's database directly, without going through the server."""

from alembic import command

from service.db.connections import operating_on, transaction
from service.db.revisions import alembic_config
from service.db.urls import parse_url


def query(database_url, statement):
    with operating_on(parse_url(database_url)) as connection:
        result = connection.exec_driver_sql(statement)
        return [tuple(row) for row in result] if result.returns_rows else None


def migrate_to(revision, connection):
    """Gives an empty database the tables of an earlier revision."""
    with transaction(connection, 60, any_revision=True):
        command.upgrade(alembic_config(connection), revision)
