"""Adds each game's kind, lives, forgiveness and members."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("games", sa.Column("kind", sa.Text, nullable=False, server_default="classic"))
    op.add_column("games", sa.Column("lives", sa.SmallInteger, nullable=False, server_default="1"))
    op.add_column(
        "games", sa.Column("forgiving", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.add_column("games", sa.Column("members", sa.Text))
    op.add_column("games", sa.Column("invitation", sa.Text))
    op.execute(
        "UPDATE games SET kind = 'special_board' WHERE chosen_board OR difficulty IS NOT NULL"
        " OR (height, width, mines) NOT IN (VALUES (9, 9, 10), (16, 16, 40), (16, 30, 99))"
    )
    op.add_column("moves", sa.Column("seat", sa.Integer))
    op.create_table(
        "seats",
        sa.Column(
            "game_key",
            sa.BigInteger().with_variant(sa.Integer, "sqlite"),
            sa.ForeignKey("games.key", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column("seat", sa.Integer, primary_key=True),
        sa.Column(
            "player_id", sa.Text, sa.ForeignKey("players.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("left_as", sa.Text),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_seats_player", "seats", ["player_id", "game_key"], unique=True)
