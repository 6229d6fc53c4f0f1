"""This benchmark times the migration of a database of release 1.0.0 that has a million results.

Every result still has its game and its log, which makes about 40 million log entries. A third of
the games are wins, and a quarter are played without flags.
"""

import argparse
import time

from sqlalchemy import text

from service.db.connections import operating_on
from service.db.migrate import migrate
from service.db.urls import parse_url
from tests.benchmarks.filling import NUMBERS, id_sql, random_id_sql, size_bytes
from tests.benchmarks.harness import databases
from tests.support.sql import migrate_to

REVISION = "0008"
GAMES_PER_PLAYER = 10
LONGEST_LOG = 300


def by_preset(number, beginner, intermediate, expert):
    """Returns SQL that picks the value for a game's preset. Half of the games are on beginner."""
    return f"CASE {number} & 3 WHEN 3 THEN {expert} WHEN 2 THEN {intermediate} ELSE {beginner} END"


def fill_games(connection, count):
    players = count // GAMES_PER_PLAYER
    connection.exec_driver_sql(
        f"{NUMBERS.format(players)} INSERT INTO players (id, name, folded_name, bot, created_at)"
        f" SELECT {id_sql('ranked')}, n, n, false, 0 FROM numbers"
    )
    won, uses_flags = "n % 3 = 0", "n / 4 % 4 > 0"
    clicks = f"{by_preset('n', 20, 70, 190)} / CASE WHEN {won} THEN 1 ELSE 4 END + n % 7"
    owner = f"(CAST(n AS BIGINT) * 7919 + n / {players}) % {players} + 1"
    columns = {
        "key": "n",
        "id": random_id_sql(connection),
        "player_id": id_sql("ranked", owner),
        "height": by_preset("n", 9, 16, 16),
        "width": by_preset("n", 9, 16, 30),
        "mines": by_preset("n", 10, 40, 99),
        "first_click": "'safe'",
        "status": f"CASE WHEN {won} THEN 'won' ELSE 'lost' END",
        "elapsed_ms": f"({clicks}) * (300 + n % 997)",
        "bbbv": f"{by_preset('n', 10, 50, 150)} + n % 23",
        "flags": f"CASE WHEN {uses_flags} THEN :cells ELSE :no_cells END",
        "questions": ":no_cells",
        "hints": "0",
        **dict.fromkeys(("version", "clicks"), clicks),
        **dict.fromkeys(("layout", "opened"), ":cells"),
        **dict.fromkeys(("bot", "protect_flags", "chosen_board"), "false"),
        **dict.fromkeys(("created_at", "updated_at"), "1800000000000 + n"),
    }
    adding = text(
        f"{NUMBERS.format(count)} INSERT INTO games ({', '.join(columns)})"
        f" SELECT {', '.join(map(str, columns.values()))} FROM numbers"
    )
    connection.execute(adding, {"cells": bytes(range(32)), "no_cells": b""})


def fill_logs(connection):
    run = connection.exec_driver_sql
    steps = "generate_series(1, version) AS n"
    if connection.dialect.name == "sqlite":
        steps = "steps"
        run("CREATE TEMPORARY TABLE steps (n integer PRIMARY KEY)")
        run(f"{NUMBERS.format(LONGEST_LOG)} INSERT INTO steps SELECT n FROM numbers")
    run(
        "INSERT INTO moves (game_key, version, action, cell, elapsed_ms, opened)"
        " SELECT key, n, CASE WHEN n & 3 = 3 AND length(flags) > 0 THEN 'flag' ELSE 'reveal' END,"
        f" n, n * 500, substr(opened, 1, 4) FROM games CROSS JOIN {steps} WHERE n <= version"
    )


def fill(url, count):
    with operating_on(url) as connection:
        migrate_to(REVISION, connection)
        run, is_sqlite = connection.exec_driver_sql, connection.dialect.name == "sqlite"
        # Checking the foreign key of every log entry would take most of the time.
        run("PRAGMA foreign_keys = OFF" if is_sqlite else "SET session_replication_role = replica")
        fill_games(connection, count)
        fill_logs(connection)
        preset = by_preset("key", "'beginner'", "'intermediate'", "'expert'")
        run(
            "INSERT INTO results (player_id, game_id, preset, no_guess, first_click, won,"
            f" ranked_ms, bbbv, finished_at) SELECT player_id, id, {preset}, false, first_click,"
            " status = 'won', CASE WHEN status = 'won' THEN elapsed_ms END, bbbv, updated_at"
            " FROM games"
        )
        if is_sqlite:
            run("PRAGMA journal_mode = WAL")
        else:
            run("VACUUM ANALYZE")
            run("CHECKPOINT")
        entries = run("SELECT sum(version) FROM games").scalar()
        print(f"{count:,} results, {entries:,} log entries, {size_bytes(connection) / 1e9:.1f} GB")


def main(new_database, count):
    url = parse_url(new_database())
    fill(url, count)
    started = time.perf_counter()
    before, after = migrate(url)
    print(f"the migration from {before} to {after}: {time.perf_counter() - started:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--results", type=int, default=1_000_000, help="the number of results")
    with databases(__doc__, parser) as new_database:
        main(new_database, parser.parse_args().results)
