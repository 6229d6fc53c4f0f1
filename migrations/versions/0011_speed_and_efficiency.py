"""Adds the leaderboards by speed and by efficiency, with and without flags.

Each game learns from its log whether a flag was ever placed. Each win copies that fact and its
clicks from its game, unless the game has been deleted. Then `bests` is built anew from the wins.
"""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_CATEGORY = ["preset", "no_guess", "first_click", "league"]

# Most players who use flags leave some on the board, and then the log need not be read.
_FLAGGED_GAMES = """
UPDATE games SET has_flagged = true
WHERE length(flags) > 0
    OR EXISTS (SELECT 1 FROM moves WHERE game_key = games.key AND action = 'flag')
"""
_WINS = """
UPDATE results SET clicks = games.clicks, no_flags = NOT games.has_flagged
FROM games WHERE results.won AND games.id = results.game_id
"""
# Each measure has a score, and a condition for the wins that have one. `rankings/measures.py`
# explains the scores and their two constants.
_MEASURES = {
    "time": ("ranked_ms", "true"),
    "speed": (
        "CASE WHEN ranked_ms > 3153600000000 THEN 3153600000000 ELSE ranked_ms END * 262144 / bbbv",
        "ranked_ms > 0",
    ),
    "efficiency": ("CAST(clicks AS BIGINT) * 262144 / bbbv", "clicks IS NOT NULL"),
}
_BESTS = """
INSERT INTO bests (
    player_id, preset, no_guess, first_click, measure, no_flags, score, finished_at, result_key,
    league
)
SELECT player_id, preset, no_guess, first_click, '{measure}', {no_flags}, score, finished_at, key,
    league
FROM (
    SELECT player_id, preset, no_guess, first_click, {score} AS score, finished_at, key, league,
        row_number() OVER (
            PARTITION BY player_id, preset, no_guess, first_click ORDER BY {score}, finished_at, key
        ) AS place
    FROM results WHERE ranked_ms IS NOT NULL AND {has_score} AND (no_flags OR NOT {no_flags})
) AS wins
WHERE place = 1
"""


def upgrade() -> None:
    op.add_column(
        "games", sa.Column("has_flagged", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.execute(_FLAGGED_GAMES)
    _extend_results()
    _rebuild_bests()
    if op.get_bind().dialect.name == "postgresql":
        op.execute("ANALYZE results, bests")


def _extend_results() -> None:
    op.drop_index("ix_results_ranked_wins", "results")
    op.add_column("results", sa.Column("clicks", sa.Integer))
    op.add_column("results", sa.Column("no_flags", sa.Boolean))
    op.execute(_WINS)
    is_ranked = sa.text("ranked_ms IS NOT NULL")
    op.create_index(
        "ix_results_ranked_wins",
        "results",
        [*_CATEGORY, "finished_at", "player_id", "ranked_ms", "key", "bbbv", "clicks", "no_flags"],
        sqlite_where=is_ranked,
        postgresql_where=is_ranked,
    )


def _rebuild_bests() -> None:
    # No table refers to `bests`, so dropping it deletes nothing else.
    op.drop_table("bests")
    op.create_table(
        "bests",
        sa.Column(
            "player_id", sa.Text, sa.ForeignKey("players.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("preset", sa.Text, primary_key=True),
        sa.Column("no_guess", sa.Boolean, primary_key=True),
        sa.Column("first_click", sa.Text, primary_key=True),
        sa.Column("measure", sa.Text, primary_key=True),
        sa.Column("no_flags", sa.Boolean, primary_key=True),
        sa.Column("score", sa.BigInteger, nullable=False),
        sa.Column("finished_at", sa.BigInteger, nullable=False),
        sa.Column("result_key", sa.BigInteger, nullable=False),
        sa.Column("league", sa.SmallInteger, nullable=False, server_default="0"),
        sqlite_with_rowid=False,
    )
    for measure, (score, has_score) in _MEASURES.items():
        for no_flags in ("false", "true"):
            op.execute(
                _BESTS.format(measure=measure, no_flags=no_flags, score=score, has_score=has_score)
            )
    op.create_index(
        "ix_bests_rank",
        "bests",
        [*_CATEGORY, "measure", "no_flags", "score", "finished_at", "result_key"],
    )
