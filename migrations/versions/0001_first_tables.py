"""Players, tokens, games, their logs, results and bests."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

KEY = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def player_id(nullable: bool = False) -> sa.Column[str]:
    player = sa.ForeignKey("players.id", ondelete="CASCADE")
    return sa.Column("player_id", sa.Text, player, nullable=nullable)


def upgrade() -> None:
    create_players()
    create_games()
    create_results()


def create_players() -> None:
    op.create_table(
        "players",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("name", sa.Text),
        sa.Column("folded_name", sa.Text),
        sa.Column("bot", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.UniqueConstraint("folded_name"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "tokens",
        sa.Column("hash", sa.Text, primary_key=True),
        player_id(),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_tokens_player", "tokens", ["player_id"])


def create_games() -> None:
    op.create_table(
        "games",
        sa.Column("key", KEY, primary_key=True),
        sa.Column("id", sa.Text, nullable=False),
        player_id(nullable=True),
        sa.Column("bot", sa.Boolean, nullable=False),
        sa.Column("height", sa.SmallInteger, nullable=False),
        sa.Column("width", sa.SmallInteger, nullable=False),
        sa.Column("mines", sa.SmallInteger, nullable=False),
        sa.Column("first_click", sa.Text, nullable=False),
        sa.Column("protect_flags", sa.Boolean, nullable=False),
        sa.Column("start", sa.SmallInteger),
        sa.Column("seed", sa.BigInteger),
        sa.Column("chosen_board", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.Column("layout", sa.LargeBinary, nullable=False),
        sa.Column("unranked_reason", sa.Text),
        sa.Column("updated_at", sa.BigInteger, nullable=False),
        sa.Column("elapsed_ms", sa.BigInteger, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("opened", sa.LargeBinary, nullable=False),
        sa.Column("flags", sa.LargeBinary, nullable=False),
        sa.Column("questions", sa.LargeBinary, nullable=False),
        sa.Column("clicks", sa.Integer, nullable=False),
        sa.Column("hints", sa.Integer, nullable=False),
        sa.Column("hinted_version", sa.Integer),
        sa.Column("started_at", sa.BigInteger),
        sa.Column("bbbv", sa.SmallInteger),
        sa.Column("solved_bbbv", sa.SmallInteger),
        sa.Column("openings", sa.SmallInteger),
        sa.UniqueConstraint("id"),
        sqlite_autoincrement=True,
    )
    owned = sa.text("player_id IS NOT NULL")
    op.create_index(
        "ix_games_player", "games", ["player_id", "key"], sqlite_where=owned, postgresql_where=owned
    )
    op.create_table(
        "moves",
        sa.Column(
            "game_key", KEY, sa.ForeignKey("games.key", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("version", sa.Integer, primary_key=True),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("cell", sa.SmallInteger),
        sa.Column("elapsed_ms", sa.BigInteger, nullable=False),
        sa.Column("opened", sa.LargeBinary, nullable=False),
        sqlite_with_rowid=False,
    )


def create_results() -> None:
    op.create_table(
        "results",
        sa.Column("key", KEY, primary_key=True),
        player_id(),
        sa.Column("game_id", sa.Text, nullable=False),
        sa.Column("preset", sa.Text, nullable=False),
        sa.Column("no_guess", sa.Boolean, nullable=False),
        sa.Column("first_click", sa.Text, nullable=False),
        sa.Column("won", sa.Boolean, nullable=False),
        sa.Column("ranked_ms", sa.BigInteger),
        sa.Column("bbbv", sa.SmallInteger, nullable=False),
        sa.Column("finished_at", sa.BigInteger, nullable=False),
    )
    op.create_index("ix_results_player", "results", ["player_id", "key"])
    ranked = sa.text("ranked_ms IS NOT NULL")
    op.create_index(
        "ix_results_ranked_wins",
        "results",
        ["preset", "no_guess", "first_click", "finished_at", "player_id", "ranked_ms"],
        sqlite_where=ranked,
        postgresql_where=ranked,
    )
    op.create_table(
        "bests",
        sa.Column("preset", sa.Text),
        sa.Column("no_guess", sa.Boolean),
        sa.Column("first_click", sa.Text),
        player_id(),
        sa.Column("ranked_ms", sa.BigInteger, nullable=False),
        sa.Column("finished_at", sa.BigInteger, nullable=False),
        sa.Column("result_key", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("preset", "no_guess", "first_click", "player_id"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_bests_player", "bests", ["player_id"])
