"""Defines the database's tables, as they are after the newest migration.

Times are milliseconds since 1970, unless a comment says otherwise. A cell is stored as its index,
`row * (cols + 1) + col`, and a set of cells is stored as bits (see `bitsets.py`). Where a table has
both a `key` and an `id`, the key is an internal number, and the id is the string in the API.

A player's *league* says whether they are ranked among people, among bots, or not at all. It is
defined as `League` in `features/players/repository.py`.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    false,
    text,
)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
    }
)

# SQLite auto-increments a key only if its type is INTEGER, which has 64 bits there.
_Key = BigInteger().with_variant(Integer, "sqlite")
# These columns together identify a category, which is a group of wins that compete with each other.
_CATEGORY = ("preset", "no_guess", "first_click", "league")


def _only_with(column: str) -> dict[str, Any]:
    """Returns the options for a partial index, which leaves out rows where `column` is null."""
    where = text(f"{column} IS NOT NULL")
    return {"sqlite_where": where, "postgresql_where": where}


players = Table(
    "players",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text),
    # This is the name in the normalized form that is used to compare and search names.
    Column("folded_name", Text, unique=True),
    Column("bot", Boolean, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Column("public", Boolean, nullable=False, server_default=false()),
    Column("banned", Boolean, nullable=False, server_default=false()),
    # This is the OpenID Connect provider of the player's linked identity, if they have one.
    Column("issuer", Text),
    # This is the player's id at that provider.
    Column("subject", Text),
    # This is set while a job deletes the player's data. The job deletes this row last.
    Column("deleted_at", BigInteger),
    Index("ix_players_identity", "issuer", "subject", unique=True, **_only_with("subject")),
    Index("ix_players_age", "created_at", "id"),
    sqlite_with_rowid=False,
)

tokens = Table(
    "tokens",
    metadata,
    # This is the token's SHA-256 hash. The token itself is not stored.
    Column("hash", Text, primary_key=True),
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), nullable=False),
    Column("created_at", BigInteger),
    Index("ix_tokens_player", "player_id"),
    sqlite_with_rowid=False,
)

games = Table(
    "games",
    metadata,
    # The key orders games by age. It also keeps the logs of games that are played at the same time
    # close together on disk.
    Column("key", _Key, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE")),
    # This says whether the owner was a bot when the game was created. A move uses the current value
    # from `players` instead.
    Column("bot", Boolean, nullable=False),
    Column("height", SmallInteger, nullable=False),
    Column("width", SmallInteger, nullable=False),
    Column("mines", SmallInteger, nullable=False),
    Column("first_click", Text, nullable=False),
    Column("protect_flags", Boolean, nullable=False),
    # This is the cell where the first reveal must be. It is null if the player chooses.
    Column("start", SmallInteger),
    Column("seed", BigInteger),
    # This is false if the game's `BoardSource` is `RANDOM`.
    Column("chosen_board", Boolean, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    # These are the cells that hold mines. The set is empty until the mines are placed.
    Column("layout", LargeBinary, nullable=False),
    Column("unranked_reason", Text),
    Column("updated_at", BigInteger, nullable=False),
    # This is the time that the game's clock showed at `updated_at`.
    Column("elapsed_ms", BigInteger, nullable=False),
    Column("status", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("opened", LargeBinary, nullable=False),
    Column("flags", LargeBinary, nullable=False),
    Column("questions", LargeBinary, nullable=False),
    Column("clicks", Integer, nullable=False),
    Column("hints", Integer, nullable=False),
    # This is the version of the latest hint, so that a repeated hint is not logged again.
    Column("hinted_version", Integer),
    Column("started_at", BigInteger),
    # This is the board's 3BV. Like the rest of the score, it is null until the game ends.
    Column("bbbv", SmallInteger),
    Column("solved_bbbv", SmallInteger),
    Column("openings", SmallInteger),
    # This holds the last move number that was taken from each sender of numbered moves, as in
    # "sender:12 other:3". The most recent sender comes last.
    Column("senders", Text),
    # This counts the cell moves that changed nothing. It is null until the game starts, and in
    # games that were started by a release that did not count them.
    Column("idle_clicks", BigInteger),
    # For a game in the public list, this is its preset or "custom". Otherwise it is null.
    Column("listing", Text),
    Column("no_guess", Boolean, nullable=False, server_default=false()),
    # This is true if the board was copied from a finished game or a closed challenge.
    Column("replayed", Boolean, nullable=False, server_default=false()),
    Column("difficulty", Text),
    Column("challenge_id", Text),
    # This is a `GameKind`.
    Column("kind", Text, nullable=False, server_default="classic"),
    Column("lives", SmallInteger, nullable=False, server_default="1"),
    Column("forgiving", Boolean, nullable=False, server_default=false()),
    # This is a JSON list of the current members of a co-op game. It is stored here rather than in
    # `seats`, so that a move reads and writes only one row of game state.
    Column("members", Text),
    # This is the SHA-256 hash of the invitation code that lets a player join a co-op game.
    Column("invitation", Text),
    # Fouls are the reasons why a win does not count in a challenge or a tournament. They are
    # separated by spaces, as in "batched too_fast".
    Column("fouls", Text),
    Column("tournament_id", Text),
    Column("board_number", SmallInteger),
    # This is true once a flag has been placed, even if it has been removed since.
    Column("has_flagged", Boolean, nullable=False, server_default=false()),
    Index(
        "ix_games_tournament",
        *("tournament_id", "player_id", "board_number"),
        unique=True,
        **_only_with("tournament_id"),
    ),
    Index("ix_games_player", "player_id", "key", **_only_with("player_id")),
    Index("ix_games_listed", "listing", "status", "key", **_only_with("listing")),
    sqlite_autoincrement=True,
)

# Each row is one entry of a game's log.
moves = Table(
    "moves",
    metadata,
    Column("game_key", _Key, ForeignKey("games.key", ondelete="CASCADE"), primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("action", Text, nullable=False),
    Column("cell", SmallInteger),
    Column("elapsed_ms", BigInteger, nullable=False),
    # These are the cells that this entry opened.
    Column("opened", LargeBinary, nullable=False),
    # In a co-op game, this is the seat of the member whom the entry is about.
    Column("seat", Integer),
    sqlite_with_rowid=False,
)

# Each row is a player who has joined another player's co-op game, even if they have left since.
seats = Table(
    "seats",
    metadata,
    Column("game_key", _Key, ForeignKey("games.key", ondelete="CASCADE"), primary_key=True),
    # A seat is the number by which the game's log refers to a member.
    Column("seat", Integer, primary_key=True),
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), nullable=False),
    # This is the member's state when they left, in the same JSON format as `games.members`. It is
    # null while they are in the game.
    Column("left_as", Text),
    Index("ix_seats_player", "player_id", "game_key", unique=True),
    sqlite_with_rowid=False,
)

# Each row is a finished game that counts in statistics. The row stays when the game is deleted.
results = Table(
    "results",
    metadata,
    Column("key", _Key, primary_key=True),
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), nullable=False),
    Column("game_id", Text, nullable=False),
    Column("preset", Text, nullable=False),
    Column("no_guess", Boolean, nullable=False),
    Column("first_click", Text, nullable=False),
    Column("won", Boolean, nullable=False),
    # This is the playing time of a ranked win. It is null for any other result.
    Column("ranked_ms", BigInteger),
    Column("bbbv", SmallInteger, nullable=False),
    Column("finished_at", BigInteger, nullable=False),
    # This is a copy of the player's `League`, which decides the leaderboards that a win is in.
    Column("league", SmallInteger, nullable=False, server_default="0"),
    # This is the number of clicks in a win. It is null for a loss, and for a win whose game was
    # deleted before this column existed.
    Column("clicks", Integer),
    # This is true for a win in which no flag was ever placed. It is null if `clicks` is null.
    Column("no_flags", Boolean),
    Index("ix_results_player", "player_id", "key"),
    Index(
        "ix_results_ranked_wins",
        *(*_CATEGORY, "finished_at", "player_id", "ranked_ms", "key"),
        *("bbbv", "clicks", "no_flags"),
        **_only_with("ranked_ms"),
    ),
)

# Each row counts the unfinished games that a player has deleted, for one set of options.
abandoned = Table(
    "abandoned",
    metadata,
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
    Column("preset", Text, primary_key=True),
    Column("no_guess", Boolean, primary_key=True),
    Column("first_click", Text, primary_key=True),
    Column("games", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

# Each row is a player's best ranked win on one leaderboard. With this table, the all-time
# leaderboard does not have to search `results`.
bests = Table(
    "bests",
    metadata,
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
    Column("preset", Text, primary_key=True),
    Column("no_guess", Boolean, primary_key=True),
    Column("first_click", Text, primary_key=True),
    # This is the `Measure` by which the leaderboard is sorted.
    Column("measure", Text, primary_key=True),
    # This is true if the leaderboard lists only wins without flags. Such a win also competes on the
    # leaderboard where this is false.
    Column("no_flags", Boolean, primary_key=True),
    # The lowest score is the best. See `features/rankings/measures.py`.
    Column("score", BigInteger, nullable=False),
    Column("finished_at", BigInteger, nullable=False),
    Column("result_key", BigInteger, nullable=False),
    Column("league", SmallInteger, nullable=False, server_default="0"),
    Index("ix_bests_rank", *_CATEGORY, "measure", "no_flags", "score", "finished_at", "result_key"),
    sqlite_with_rowid=False,
)

challenges = Table(
    "challenges",
    metadata,
    Column("key", _Key, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("kind", Text, nullable=False),
    Column("host_id", ForeignKey("players.id", ondelete="SET NULL")),
    # This is the day of a daily challenge. It is null for the other kinds.
    Column("date", Date),
    Column("height", SmallInteger, nullable=False),
    Column("width", SmallInteger, nullable=False),
    Column("mines", SmallInteger, nullable=False),
    Column("no_guess", Boolean, nullable=False),
    Column("difficulty", Text),
    Column("start", SmallInteger, nullable=False),
    Column("layout", LargeBinary, nullable=False),
    Column("duration_ms", BigInteger, nullable=False),
    # This is null for a race that has not been started.
    Column("opens_at", BigInteger),
    # For a race that has not been started, this is the time at which it stops waiting to start.
    Column("closes_at", BigInteger, nullable=False),
    # This is true if a race or a match was decided before its time ran out. The challenge then
    # counts as closed even on a node whose clock is behind.
    Column("closed_early", Boolean, nullable=False),
    # The revision rises with each change to the challenge or its entrants. Moves do not raise it.
    Column("revision", BigInteger, nullable=False),
    # This counts the entrants who are not banned.
    Column("entrant_count", Integer, nullable=False, server_default="0"),
    # This is a `Stakes` value, which says whether a match is rated. It is null once the match is
    # settled, and for the other kinds of challenge.
    Column("stakes", Text),
    # This is not a foreign key, because checking one would lock the player after the challenge,
    # which breaks the lock order.
    Column("winner_id", Text),
    # This is the id of this challenge's rematch, if it has one.
    Column("next_id", Text),
    # If this challenge is a rematch, this is the key of the challenge that it follows.
    Column("previous_key", BigInteger),
    # This is a `MatchOutcome`, which says how a settled match ended.
    Column("outcome", Text),
    # There is one daily for each day and preset. `mines` stands for the preset, because no two
    # presets have the same number of mines.
    UniqueConstraint("date", "mines"),
    Index("ix_challenges_host", "host_id", "key"),
    sqlite_autoincrement=True,
)

# Each row is a player's one try at a challenge. The row stays when the game is deleted.
entrants = Table(
    "entrants",
    metadata,
    Column("challenge_key", _Key, ForeignKey("challenges.key"), primary_key=True),
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
    # This becomes null when the game is deleted.
    Column("game_id", Text),
    # This is a copy of the player's `League`, which decides the standings that they are in.
    Column("division", SmallInteger, key="league", nullable=False),
    # Standings are sorted by this time. An entrant without a ranked win has `NO_TIME`.
    Column("time_ms", BigInteger, nullable=False),
    # This breaks ties between equal times. See `StandingKey`.
    Column("sequence", BigInteger, nullable=False),
    # This says how the game ended. It is null until the game is over or deleted.
    Column("outcome", Text),
    # This counts the safe cells that were not opened. It is null while `outcome` is null.
    Column("safe_left", SmallInteger),
    # These are the reasons why a win is not ranked. Besides the game's own fouls, a reason can be
    # "late" for a win after the close, or "voided" if a moderator has taken the win's rank away.
    # The standings show the first reason.
    Column("fouls", Text),
    # The rank is stored after a large challenge closes, because counting it would be slow.
    Column("final_rank", Integer),
    # In a match, this is the player's rating before the match.
    Column("rating", Integer),
    # In a match, this is the amount by which settling changed the player's rating.
    Column("rating_change", Integer),
    Index("ix_entrants_player", "player_id", "challenge_key"),
    Index("ix_entrants_rank", "challenge_key", "league", "time_ms", "sequence"),
    sqlite_with_rowid=False,
)

tournaments = Table(
    "tournaments",
    metadata,
    Column("key", _Key, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("host_id", ForeignKey("players.id", ondelete="SET NULL")),
    Column("name", Text),
    Column("height", SmallInteger, nullable=False),
    Column("width", SmallInteger, nullable=False),
    Column("mines", SmallInteger, nullable=False),
    Column("first_click", Text, nullable=False),
    Column("no_guess", Boolean, nullable=False),
    Column("start", SmallInteger),
    # This is the number of boards that each entrant gets.
    Column("boards", SmallInteger, nullable=False),
    # This is the number of an entrant's wins that count for their rank.
    Column("counted", SmallInteger, nullable=False),
    Column("same_boards", Boolean, nullable=False),
    # With `same_boards`, the seed of each board is derived from this random key.
    Column("secret", LargeBinary, nullable=False),
    # This is null if anyone may enter.
    Column("seats", SmallInteger),
    Column("bots", Boolean, nullable=False),
    Column("opens_at", BigInteger, nullable=False),
    Column("closes_at", BigInteger, nullable=False),
    # This is true if the host has closed the tournament. It then counts as closed even on a node
    # whose clock is behind.
    Column("closed_early", Boolean, nullable=False),
    Index("ix_tournaments_host", "host_id", "key"),
    sqlite_autoincrement=True,
)

# Each row is an invitation code that has not been used. Entering the tournament deletes the row.
tournament_invitations = Table(
    "tournament_invitations",
    metadata,
    Column(
        "tournament_key", _Key, ForeignKey("tournaments.key", ondelete="CASCADE"), primary_key=True
    ),
    # This is the code's SHA-256 hash. The code itself is not stored.
    Column("hash", Text, primary_key=True),
    sqlite_with_rowid=False,
)

# Each row is a no-guess board that all the entrants of a tournament play. Such a board is stored
# rather than derived from a seed, because a later release may generate other boards from that seed.
tournament_boards = Table(
    "tournament_boards",
    metadata,
    Column(
        "tournament_key", _Key, ForeignKey("tournaments.key", ondelete="CASCADE"), primary_key=True
    ),
    Column("number", SmallInteger, primary_key=True),
    Column("layout", LargeBinary, nullable=False),
    sqlite_with_rowid=False,
)

# Each row is a player in a tournament. It holds their totals, so that standings read no games.
tournament_entrants = Table(
    "tournament_entrants",
    metadata,
    # The key orders entrants by the time at which they entered.
    Column("key", _Key, primary_key=True),
    Column("tournament_key", _Key, ForeignKey("tournaments.key"), nullable=False),
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), nullable=False),
    Column("dealt", SmallInteger, nullable=False),
    Column("won", SmallInteger, nullable=False),
    # This is `counted` minus `won`, but at least 0. Sorting by it puts the best entrant first.
    Column("wins_missing", SmallInteger, nullable=False),
    # This is the sum of the times of the wins that count.
    Column("time_ms", BigInteger, nullable=False),
    # These are the numbers of the boards that are dealt but not finished, stored as bits.
    Column("unfinished", LargeBinary, nullable=False),
    # This JSON list holds the fastest `counted` times. It is empty if `counted` equals `boards`.
    Column("fastest", Text, nullable=False),
    Index("ix_tournament_entrants_player", "player_id", "tournament_key", unique=True),
    Index("ix_tournament_entrants_rank", "tournament_key", "wins_missing", "time_ms", "key"),
    sqlite_autoincrement=True,
)

# Each row is a player's place in the queue for a match.
tickets = Table(
    "tickets",
    metadata,
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
    Column("preset", Text, nullable=False),
    Column("protect_flags", Boolean, nullable=False),
    Column("joined_at", BigInteger, nullable=False),
    # This is the time of the player's last request to the queue, or the time of the pairing.
    Column("seen_at", BigInteger, nullable=False),
    # This is the id of the player's match. It is null until the player is paired.
    Column("challenge_id", Text),
    Index("ix_tickets_seen", "seen_at"),
    sqlite_with_rowid=False,
)

# Each row says when a player last left the queue. The queue ignores a request to join that began
# before that time.
queue_exits = Table(
    "queue_exits",
    metadata,
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
    # This time is in microseconds, and comes from the database's clock.
    Column("left_at_us", BigInteger, nullable=False),
    Index("ix_queue_exits_age", "left_at_us"),
    sqlite_with_rowid=False,
)

# Each row is a player's rating in one preset. The row is inserted when the player is first paired.
ratings = Table(
    "ratings",
    metadata,
    Column("id", _Key, primary_key=True),
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), nullable=False),
    Column("preset", Text, nullable=False),
    Column("rating", Integer, nullable=False),
    # The deviation says how uncertain the rating is.
    Column("deviation", Double, nullable=False),
    # This counts only rated matches.
    Column("matches", BigInteger, nullable=False),
    Column("league", SmallInteger, nullable=False),
    # This is a fixed ceiling minus the rating, so that the best player comes first in ascending
    # order, as in the other rankings. It is null while the rating is provisional, which means that
    # the player has had too few rated matches to be listed.
    Column("depth", Integer, key="sort_key"),
    Index("ix_ratings_player", "player_id", "preset", unique=True),
    Index("ix_ratings_rank", "preset", "league", "sort_key", "id", **_only_with("depth")),
)

# Each row is a puzzle: a position, and one question about it. A puzzle has no hidden layout.
puzzles = Table(
    "puzzles",
    metadata,
    Column("id", Text, primary_key=True),
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE")),
    Column("theme", Text, nullable=False),
    # This is true if the puzzle was made from a mistake in a game. Such a puzzle does not count in
    # `training`.
    Column("from_game", Boolean, nullable=False),
    Column("mines", SmallInteger, nullable=False),
    # This is the position as text, with a line feed between its rows.
    Column("board", Text, nullable=False),
    # These are the cells that count as a right answer.
    Column("right_cells", LargeBinary, nullable=False),
    # This is the solver's explanation as JSON data. It is translated only when a reply is made.
    Column("advice", Text, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Column("updated_at", BigInteger, nullable=False),
    # This is the cell that the player chose. It is null until the puzzle is answered.
    Column("answer", SmallInteger),
    Index("ix_puzzles_player", "player_id", "created_at", "id", **_only_with("player_id")),
)

# Each row counts a player's answers in one theme. The row stays when the puzzles are deleted.
training = Table(
    "training",
    metadata,
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
    Column("theme", Text, primary_key=True),
    Column("attempts", BigInteger, nullable=False),
    Column("solved", BigInteger, nullable=False),
    # This has one bit for each recent answer, which is set if the answer was right. The lowest bit
    # is the latest answer.
    Column("recent", SmallInteger, nullable=False),
    # A player's answers are numbered across all themes, and this is the number of the latest one in
    # this theme. Unlike a timestamp, the number cannot tie or go backwards.
    Column("last_answer", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

# Each row is a job, which is background work that is still to be done. See `jobs.py`.
jobs = Table(
    "jobs",
    metadata,
    # The subject is what the job works on, such as a player's id.
    Column("subject", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("due_at", BigInteger, nullable=False),
    # This is the job's progress. Each kind of job chooses its own format.
    Column("position", Text, nullable=False),
    # This counts how often the job's next step has failed.
    Column("failures", Integer, nullable=False),
    # This is a random number that changes whenever `position` does. A step is saved only if the
    # number has not changed since the step read it.
    Column("version", BigInteger, nullable=False),
    Index("ix_jobs_due", "name", "due_at"),
    sqlite_with_rowid=False,
)

# Each row is a request with an `Idempotency-Key` that was carried out. See `idempotency.py`.
idempotency_keys = Table(
    "idempotency_keys",
    metadata,
    # This is the hash of the key together with the key's owner.
    Column("hash", Text, primary_key=True),
    # The fingerprint tells a repeated request from a different request that reuses the key.
    Column("fingerprint", Text, nullable=False),
    # A new token or invitation code is derived from the key and this random salt.
    Column("salt", LargeBinary, nullable=False),
    # This identifies what the request created or changed. It is usually an id.
    Column("resource", Text, nullable=False),
    Column("expires_at", BigInteger, nullable=False),
    Index("ix_idempotency_keys_expiry", "expires_at"),
    sqlite_with_rowid=False,
)

# Each row is an ID token that has been used to sign in, and so cannot be used again.
used_id_tokens = Table(
    "used_id_tokens",
    metadata,
    # This is the SHA-256 hash of the token's signed part.
    Column("hash", Text, primary_key=True),
    Column("expires_at", BigInteger, nullable=False),
    Index("ix_used_id_tokens_expiry", "expires_at"),
    sqlite_with_rowid=False,
)
