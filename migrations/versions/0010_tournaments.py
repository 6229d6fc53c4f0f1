"""Adds tournaments, with their invitations, boards and entrants."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_Key = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.add_column("games", sa.Column("tournament_id", sa.Text))
    op.add_column("games", sa.Column("board_number", sa.SmallInteger))
    in_tournament = sa.text("tournament_id IS NOT NULL")
    op.create_index(
        "ix_games_tournament",
        "games",
        ["tournament_id", "player_id", "board_number"],
        unique=True,
        sqlite_where=in_tournament,
        postgresql_where=in_tournament,
    )

    op.create_table(
        "tournaments",
        sa.Column("key", _Key, primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("host_id", sa.Text, sa.ForeignKey("players.id", ondelete="SET NULL")),
        sa.Column("name", sa.Text),
        sa.Column("height", sa.SmallInteger, nullable=False),
        sa.Column("width", sa.SmallInteger, nullable=False),
        sa.Column("mines", sa.SmallInteger, nullable=False),
        sa.Column("first_click", sa.Text, nullable=False),
        sa.Column("no_guess", sa.Boolean, nullable=False),
        sa.Column("start", sa.SmallInteger),
        sa.Column("boards", sa.SmallInteger, nullable=False),
        sa.Column("counted", sa.SmallInteger, nullable=False),
        sa.Column("same_boards", sa.Boolean, nullable=False),
        sa.Column("secret", sa.LargeBinary, nullable=False),
        sa.Column("seats", sa.SmallInteger),
        sa.Column("bots", sa.Boolean, nullable=False),
        sa.Column("opens_at", sa.BigInteger, nullable=False),
        sa.Column("closes_at", sa.BigInteger, nullable=False),
        sa.Column("closed_early", sa.Boolean, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_tournaments_host", "tournaments", ["host_id", "key"])

    op.create_table(
        "tournament_invitations",
        _part_of_tournament(),
        sa.Column("hash", sa.Text, primary_key=True),
        sqlite_with_rowid=False,
    )

    op.create_table(
        "tournament_boards",
        _part_of_tournament(),
        sa.Column("number", sa.SmallInteger, primary_key=True),
        sa.Column("layout", sa.LargeBinary, nullable=False),
        sqlite_with_rowid=False,
    )

    op.create_table(
        "tournament_entrants",
        sa.Column("key", _Key, primary_key=True),
        sa.Column("tournament_key", _Key, sa.ForeignKey("tournaments.key"), nullable=False),
        sa.Column(
            "player_id", sa.Text, sa.ForeignKey("players.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("dealt", sa.SmallInteger, nullable=False),
        sa.Column("won", sa.SmallInteger, nullable=False),
        sa.Column("wins_missing", sa.SmallInteger, nullable=False),
        sa.Column("time_ms", sa.BigInteger, nullable=False),
        sa.Column("unfinished", sa.LargeBinary, nullable=False),
        sa.Column("fastest", sa.Text, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_tournament_entrants_player",
        "tournament_entrants",
        ["player_id", "tournament_key"],
        unique=True,
    )
    op.create_index(
        "ix_tournament_entrants_rank",
        "tournament_entrants",
        ["tournament_key", "wins_missing", "time_ms", "key"],
    )


def _part_of_tournament() -> sa.Column[int]:
    reference = sa.ForeignKey("tournaments.key", ondelete="CASCADE")
    return sa.Column("tournament_key", _Key, reference, primary_key=True)
