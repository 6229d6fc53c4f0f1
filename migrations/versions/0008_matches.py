"""Adds matches, their queue, ratings, rematches and final ranks, and why a win has no rank."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("games", sa.Column("fouls", sa.Text))
    op.execute("UPDATE games SET fouls = 'unknown' WHERE disqualified")
    op.drop_column("games", "disqualified")

    key = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    for name in ("stakes", "winner_id", "next_id", "ranked_to"):
        op.add_column("challenges", sa.Column(name, sa.Text))
    op.add_column("challenges", sa.Column("previous_key", sa.BigInteger))
    # Housekeeping then stores the ranks of those that are large, or are open and may become so.
    op.execute(
        "UPDATE challenges SET ranked_to = ''"
        " WHERE kind <> 'race' AND (entrant_count > 1000 OR listed_to IS NOT NULL)"
    )
    op.create_index("ix_challenges_unsettled", "challenges", ["closes_at"], **_only_with("stakes"))
    op.create_index(
        "ix_challenges_unranked", "challenges", ["closes_at"], **_only_with("ranked_to")
    )

    op.add_column("entrants", sa.Column("fouls", sa.Text))
    for name in ("final_rank", "rating", "rating_change"):
        op.add_column("entrants", sa.Column(name, sa.Integer))

    op.create_table(
        "tickets",
        sa.Column(
            "player_id", sa.Text, sa.ForeignKey("players.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("preset", sa.Text, nullable=False),
        sa.Column("protect_flags", sa.Boolean, nullable=False),
        sa.Column("joined_at", sa.BigInteger, nullable=False),
        sa.Column("seen_at", sa.BigInteger, nullable=False),
        sa.Column("challenge_id", sa.Text),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_tickets_seen", "tickets", ["seen_at"])

    op.create_table(
        "ratings",
        sa.Column("id", key, primary_key=True),
        sa.Column(
            "player_id", sa.Text, sa.ForeignKey("players.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("preset", sa.Text, nullable=False),
        sa.Column("rating", sa.Integer, nullable=False),
        sa.Column("deviation", sa.Double, nullable=False),
        sa.Column("matches", sa.BigInteger, nullable=False),
        sa.Column("league", sa.SmallInteger, nullable=False),
        sa.Column("depth", sa.Integer),
    )
    op.create_index("ix_ratings_player", "ratings", ["player_id", "preset"], unique=True)
    op.create_index(
        "ix_ratings_rank", "ratings", ["preset", "league", "depth", "id"], **_only_with("depth")
    )


def _only_with(column: str) -> dict[str, Any]:
    where = sa.text(f"{column} IS NOT NULL")
    return {"sqlite_where": where, "postgresql_where": where}
