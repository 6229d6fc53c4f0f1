"""Fills a database with many rows, far faster than playing would."""

from contextlib import contextmanager

from service.db.connections import operating_on, parse_url
from service.db.migrate import migrate
from service.db.tables import games

# Gives `n` from 1 to a count, on both databases.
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


def clone_first_game(connection, count, player_id="NULL"):
    """`player_id` is SQL, and may use the clone's number `n`."""
    random_text = (
        "hex(randomblob(11))"
        if connection.dialect.name == "sqlite"
        else "left(md5(random()::text), 22)"
    )
    same = ", ".join(c.name for c in games.columns if c.name not in ("key", "id", "player_id"))
    connection.exec_driver_sql(
        f"{NUMBERS.format(count)} INSERT INTO games (id, player_id, {same})"
        f" SELECT {random_text}, {player_id}, {same} FROM numbers, games WHERE key = 1"
    )


def size_bytes(connection):
    if connection.dialect.name == "sqlite":
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    else:
        query = "SELECT pg_database_size(current_database())"
    return connection.exec_driver_sql(query).scalar()
