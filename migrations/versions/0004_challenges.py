"""Adds challenges, replays and graded boards.

Until now only a no-guess game had a `start`, so those are the games that get `no_guess`.
"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for name in ("no_guess", "replayed", "disqualified"):
        op.add_column(
            "games", sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
        )
    op.add_column("games", sa.Column("difficulty", sa.Text))
    op.add_column("games", sa.Column("challenge_id", sa.Text))
    op.execute("UPDATE games SET no_guess = true WHERE start IS NOT NULL")

    key = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    op.create_table(
        "challenges",
        sa.Column("key", key, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("host_id", sa.Text),
        sa.Column("date", sa.Date),
        sa.Column("height", sa.SmallInteger, nullable=False),
        sa.Column("width", sa.SmallInteger, nullable=False),
        sa.Column("mines", sa.SmallInteger, nullable=False),
        sa.Column("no_guess", sa.Boolean, nullable=False),
        sa.Column("difficulty", sa.Text),
        sa.Column("start", sa.SmallInteger, nullable=False),
        sa.Column("layout", sa.LargeBinary, nullable=False),
        sa.Column("duration_ms", sa.BigInteger, nullable=False),
        sa.Column("opens_at", sa.BigInteger),
        sa.Column("closes_at", sa.BigInteger, nullable=False),
        sa.Column("closed_early", sa.Boolean, nullable=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("listed_to", sa.Text),
        sa.PrimaryKeyConstraint("key", name="pk_challenges"),
        sa.UniqueConstraint("id", name="uq_challenges_id"),
        sa.UniqueConstraint("date", "mines", name="uq_challenges_date"),
        sa.ForeignKeyConstraint(
            ["host_id"], ["players.id"], name="fk_challenges_host_id", ondelete="SET NULL"
        ),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_challenges_host", "challenges", ["host_id", "key"])
    unlisted = sa.text("listed_to IS NOT NULL")
    op.create_index(
        "ix_challenges_unlisted",
        "challenges",
        ["closes_at"],
        sqlite_where=unlisted,
        postgresql_where=unlisted,
    )

    op.create_table(
        "entrants",
        sa.Column("challenge_key", key, nullable=False),
        sa.Column("player_id", sa.Text, nullable=False),
        sa.Column("game_id", sa.Text),
        sa.Column("division", sa.SmallInteger, nullable=False),
        sa.Column("time_ms", sa.BigInteger, nullable=False),
        sa.Column("sequence", sa.BigInteger, nullable=False),
        sa.Column("outcome", sa.Text),
        sa.Column("safe_left", sa.SmallInteger),
        sa.PrimaryKeyConstraint("challenge_key", "player_id", name="pk_entrants"),
        sa.ForeignKeyConstraint(
            ["challenge_key"], ["challenges.key"], name="fk_entrants_challenge_key"
        ),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name="fk_entrants_player_id", ondelete="CASCADE"
        ),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_entrants_player", "entrants", ["player_id", "challenge_key"])
    op.create_index(
        "ix_entrants_rank", "entrants", ["challenge_key", "division", "time_ms", "sequence"]
    )
