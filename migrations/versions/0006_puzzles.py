"""Adds puzzles, and each player's training."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "puzzles",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("player_id", sa.Text, sa.ForeignKey("players.id", ondelete="CASCADE")),
        sa.Column("theme", sa.Text, nullable=False),
        sa.Column("from_game", sa.Boolean, nullable=False),
        sa.Column("mines", sa.SmallInteger, nullable=False),
        sa.Column("board", sa.Text, nullable=False),
        sa.Column("right_cells", sa.LargeBinary, nullable=False),
        sa.Column("advice", sa.Text, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.Column("updated_at", sa.BigInteger, nullable=False),
        sa.Column("answer", sa.SmallInteger),
    )
    owned = sa.text("player_id IS NOT NULL")
    op.create_index(
        "ix_puzzles_player",
        "puzzles",
        ["player_id", "created_at", "id"],
        sqlite_where=owned,
        postgresql_where=owned,
    )
    op.create_table(
        "training",
        sa.Column(
            "player_id", sa.Text, sa.ForeignKey("players.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("theme", sa.Text, primary_key=True),
        sa.Column("attempts", sa.BigInteger, nullable=False),
        sa.Column("solved", sa.BigInteger, nullable=False),
        sa.Column("recent", sa.SmallInteger, nullable=False),
        sa.Column("last_answer", sa.BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
