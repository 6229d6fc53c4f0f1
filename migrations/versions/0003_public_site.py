"""Adds profiles, sign-in, bans, and what keeps public lists and leaderboards fast.

Stored players stay private, so no game is listed. Only the wins of guests and bots are rewritten.
"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_CATEGORY = ["preset", "no_guess", "first_click", "league"]


def upgrade() -> None:
    for name in ("public", "banned"):
        op.add_column(
            "players", sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
        )
    op.add_column("players", sa.Column("issuer", sa.Text))
    op.add_column("players", sa.Column("subject", sa.Text))
    _partial_index("ix_players_identity", "players", ["issuer", "subject"], "subject", unique=True)
    op.create_index("ix_players_age", "players", ["created_at", "id"])
    op.add_column("tokens", sa.Column("created_at", sa.BigInteger))

    op.add_column("games", sa.Column("listing", sa.Text))
    _partial_index("ix_games_listed", "games", ["listing", "status", "key"], "listing")
    op.create_table(
        "abandoned",
        sa.Column("player_id", sa.Text, nullable=False),
        sa.Column("preset", sa.Text, nullable=False),
        sa.Column("no_guess", sa.Boolean, nullable=False),
        sa.Column("first_click", sa.Text, nullable=False),
        sa.Column("games", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint(
            "player_id", "preset", "no_guess", "first_click", name="pk_abandoned"
        ),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name="fk_abandoned_player_id", ondelete="CASCADE"
        ),
        sqlite_with_rowid=False,
    )

    op.drop_index("ix_results_ranked_wins", "results")
    for table in ("results", "bests"):
        op.add_column(
            table, sa.Column("league", sa.SmallInteger, nullable=False, server_default="0")
        )
        for league, players in ((1, "bot AND name IS NOT NULL"), (2, "name IS NULL")):
            op.execute(
                f"UPDATE {table} SET league = {league} WHERE ranked_ms IS NOT NULL"
                f" AND player_id IN (SELECT id FROM players WHERE {players})"
            )
    wins = [*_CATEGORY, "finished_at", "player_id", "ranked_ms", "key"]
    _partial_index("ix_results_ranked_wins", "results", wins, "ranked_ms")
    op.create_index(
        "ix_bests_rank", "bests", [*_CATEGORY, "ranked_ms", "finished_at", "result_key"]
    )


def _partial_index(
    name: str, table: str, columns: list[str], not_null: str, unique: bool = False
) -> None:
    where = sa.text(f"{not_null} IS NOT NULL")
    op.create_index(name, table, columns, unique=unique, sqlite_where=where, postgresql_where=where)
