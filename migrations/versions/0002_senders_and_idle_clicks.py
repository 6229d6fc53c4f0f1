"""Adds what numbered moves and idle clicks need.

Both columns are nullable and have no default, so no row is rewritten, however many there are.
"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("games", sa.Column("senders", sa.Text))
    op.add_column("games", sa.Column("idle_clicks", sa.BigInteger))
