"""These helpers fill a database with many rows, far faster than playing would."""

from contextlib import contextmanager

from sqlalchemy import func, insert, literal, select, text

from service.db.bitsets import pack
from service.db.connections import operating_on
from service.db.migrate import migrate
from service.db.tables import bests, games
from service.db.tables import results as results_table
from service.db.urls import parse_url
from service.features.challenges.repository import NO_TIME
from service.features.players.tokens import hash_token
from service.features.rankings.measures import RANKINGS
from service.runtime.clock import now_ms

# This SQL makes a table `numbers` whose column `n` runs from 1 to a count, on either database.
NUMBERS = "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {})"


@contextmanager
def filling(database_url):
    url = parse_url(database_url)
    migrate(url)
    with operating_on(url) as connection:
        is_sqlite = connection.dialect.name == "sqlite"
        if is_sqlite:
            connection.exec_driver_sql("PRAGMA cache_size = -1000000")
        yield connection
        for statement in (
            ["PRAGMA wal_checkpoint(TRUNCATE)"] if is_sqlite else ["VACUUM ANALYZE", "CHECKPOINT"]
        ):
            connection.exec_driver_sql(statement)


def random_id_sql(connection):
    is_sqlite = connection.dialect.name == "sqlite"
    return "hex(randomblob(11))" if is_sqlite else "left(md5(random()::text), 22)"


def clone_first_game(connection, count, player_id="NULL"):
    """Inserts `count` copies of the first game.

    `player_id` is an SQL expression, which may use the copy's number `n`.
    """
    same = ", ".join(c.name for c in games.columns if c.name not in ("key", "id", "player_id"))
    connection.exec_driver_sql(
        f"{NUMBERS.format(count)} INSERT INTO games (id, player_id, {same})"
        f" SELECT {random_id_sql(connection)}, {player_id}, {same}"
        " FROM numbers, games WHERE key = 1"
    )


def size_bytes(connection):
    if connection.dialect.name == "sqlite":
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    else:
        query = "SELECT pg_database_size(current_database())"
    return connection.exec_driver_sql(query).scalar()


def id_sql(name, number="n"):
    """Returns an SQL expression for a well-formed id that is made of a name and a number."""
    return f"'{name:_<16}' || (100000 + {number})"


def fill_entrants(connection, challenge_id, count, winners, has_ranks=False):
    """Enters `count` players from `fill_rankings` in a challenge. The first `winners` win."""
    connection.exec_driver_sql(
        f"{NUMBERS.format(count)} INSERT INTO entrants"
        " (challenge_key, player_id, division, time_ms, sequence, outcome, safe_left, final_rank)"
        f" SELECT key, {id_sql('ranked')}, 0, CASE WHEN n <= {winners} THEN 40000 + n ELSE"
        f" {NO_TIME} END, n, CASE WHEN n <= {winners} THEN 'won' ELSE 'lost' END, 0,"
        f" {'n' if has_ranks else 'NULL'} FROM numbers, challenges WHERE id = '{challenge_id}'"
    )
    connection.exec_driver_sql(
        f"UPDATE challenges SET revision = {count + 1}, entrant_count = {count}"
        f" WHERE id = '{challenge_id}'"
    )


def fill_tournament(connection, tournament_id, count, every=1):
    """Enters `count` players from `fill_rankings` in a tournament, taking one in `every`.

    They have finished all their boards, and each win took a second. The middle one has no win and
    comes last. The tournament needs at least half as many boards as entrants.
    """
    won = f"abs(n - {count // 2})"
    entering = text(
        f"{NUMBERS.format(count)} INSERT INTO tournament_entrants"
        " (tournament_key, player_id, dealt, won, wins_missing, time_ms, unfinished, fastest)"
        f" SELECT key, {id_sql('ranked', f'n * {every}')}, boards, {won}, counted - {won},"
        f" 1000 * {won}, :no_boards, '[]' FROM numbers, tournaments WHERE id = '{tournament_id}'"
    )
    connection.execute(entering, {"no_boards": pack(0)})


def fill_ratings(connection, count):
    """Gives an expert rating to the first `count` players from `fill_rankings`."""
    rating = "1000 + (n * 1021 & 1023)"
    connection.exec_driver_sql(
        f"{NUMBERS.format(count)} INSERT INTO ratings"
        " (player_id, preset, rating, deviation, matches, league, depth)"
        f" SELECT {id_sql('ranked')}, 'expert', {rating}, 80, 30, 0, 1000000 - ({rating})"
        " FROM numbers"
    )


def fill_rankings(database_url, players, results, days=1, busy_player=True):
    """Inserts players and their results, and returns the token of one ranked player.

    Half of the results are ranked expert wins, and half of those have no flags. The results are
    spread evenly over the last `days`. If `busy_player` is true, the token's player has an
    eighth of all losses.
    """
    won = f"((n + n / {players}) & 1 = 0)"
    spread = f"n - n / {players} * {players} + 1"
    busy = f"CASE WHEN {won} OR n & 15 > 1 THEN {spread} ELSE {players // 2} END"
    owner = id_sql("ranked", f"({busy if busy_player else spread})")
    age = f"CAST({results} - n AS BIGINT) * {days * 86_000_000 // results}"
    with filling(database_url) as connection:
        run = connection.exec_driver_sql
        run(
            f"{NUMBERS.format(players)} INSERT INTO players"
            f" (id, name, folded_name, bot, created_at) SELECT {id_sql('ranked')}, n, n, false, 0"
            " FROM numbers"
        )
        run(
            "INSERT INTO tokens (hash, player_id)"
            f" VALUES ('{hash_token('ranked')}', {id_sql('ranked', players // 2)})"
        )
        run(
            f"{NUMBERS.format(results)} INSERT INTO results (player_id, game_id, preset, no_guess,"
            " first_click, won, ranked_ms, bbbv, finished_at, clicks, no_flags)"
            f" SELECT {owner}, 'gone', 'expert', false, 'safe', {won},"
            f" CASE WHEN {won} THEN 40000 + (n * 1021 & 262143) END, 110 + (n * 37 / 8 & 127),"
            f" {now_ms()} - {age}, CASE WHEN {won} THEN 200 + (n * 101 / 16 & 255) END,"
            f" CASE WHEN {won} THEN (n / 2 + n / {players} / 2) & 1 = 0 END FROM numbers"
        )
        for ranking in RANKINGS:
            _fill_bests(connection, ranking)
    return "ranked"


def _fill_bests(connection, ranking):
    result = results_table.c
    columns = [
        *result["player_id", "preset", "no_guess", "first_click", "finished_at"],
        *(literal(value).label(name) for name, value in ranking.columns.items()),
        result.key.label("result_key"),
        ranking.score.label("score"),
    ]
    order = [ranking.score, result.key]
    place = func.row_number().over(partition_by=result.player_id, order_by=order)
    wins = select(*columns, place.label("place")).where(ranking.score.is_not(None)).subquery()
    names = tuple(column.name for column in columns)
    best = select(*wins.c[names]).where(wins.c.place == 1)
    connection.execute(insert(bests).from_select(names, best))
