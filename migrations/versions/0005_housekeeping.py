"""Marks players who are being deleted, and stores each challenge's number of entrants."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("players", sa.Column("deleted_at", sa.BigInteger))
    deleted = sa.text("deleted_at IS NOT NULL")
    op.create_index(
        "ix_players_deleted",
        "players",
        ["deleted_at"],
        sqlite_where=deleted,
        postgresql_where=deleted,
    )
    op.add_column(
        "challenges", sa.Column("entrant_count", sa.Integer, nullable=False, server_default="0")
    )
    # Division 2 holds the banned.
    op.execute(
        "UPDATE challenges SET entrant_count ="
        " (SELECT count(*) FROM entrants WHERE challenge_key = challenges.key AND division < 2)"
    )
