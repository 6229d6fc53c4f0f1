"""Lists and leaderboards with 100,000 and with 1,000,000 results over 10,000 players."""

import time
from statistics import median

from service.features.players.auth import hash_token
from service.runtime.clock import now_ms
from tests.benchmarks.filling import NUMBERS, clone_first_game, filling
from tests.benchmarks.harness import Table, databases, meanwhile, report
from tests.support.server import Server

PLAYERS = 10_000
RECENT = 10_000
TOKEN = "benchmark"
QUERIES = {
    "a page of games": "/v1/players/me/games?limit=10",
    "the all-time leaderboard": "/v1/leaderboards/expert",
    "the day's leaderboard": "/v1/leaderboards/expert?period=day",
}


def fill(database_url, count):
    """Half of each player's results are ranked expert wins. Both sizes have as many from today."""
    with Server(database_url) as server:
        server.api.game(preset="expert").do("reveal", 0, 0)
    owner = f"'p' || (n - n / {PLAYERS} * {PLAYERS} + 1)"
    won = f"((n + n / {PLAYERS}) & 1 = 0)"
    age = f"CASE WHEN n > {count - RECENT} THEN 0 ELSE 900000000 END + {count} - n"
    with filling(database_url) as connection:
        run = connection.exec_driver_sql
        run(
            f"{NUMBERS.format(PLAYERS)} INSERT INTO players"
            " SELECT 'p' || n, n, n, false, 0 FROM numbers"
        )
        run(f"INSERT INTO tokens VALUES ('{hash_token(TOKEN)}', 'p5000')")
        clone_first_game(connection, count, owner)
        run(
            f"{NUMBERS.format(count)} INSERT INTO results SELECT n, {owner}, 'gone', 'expert',"
            f" false, 'safe', {won}, CASE WHEN {won} THEN 40000 + (n * 1021 & 262143) END, 170,"
            f" {now_ms()} - ({age}) FROM numbers"
        )
        run(
            "INSERT INTO bests SELECT preset, no_guess, first_click, player_id, ranked_ms,"
            " finished_at, key FROM (SELECT *, row_number() OVER (PARTITION BY player_id"
            " ORDER BY ranked_ms, key) AS place FROM results WHERE won) AS wins WHERE place = 1"
        )
    return database_url


def milliseconds(server, path):
    started = time.perf_counter()
    reply = server.api.read(path, TOKEN)
    took = (time.perf_counter() - started) * 1000
    assert len(reply["items"]) >= 10
    return took


def main(new_database):
    urls = [fill(new_database(), count) for count in (100_000, 1_000_000)]
    with Server(urls[0]) as small, Server(urls[1]) as large:
        board = large.api.read("/v1/leaderboards/expert", TOKEN)
        assert (board["total"], board["me"]["name"]) == (PLAYERS, "5000")
        for name, path in QUERIES.items():
            rounds = [[milliseconds(server, path) for server in (small, large)] for _ in range(60)]
            fewer, more = map(median, zip(*rounds, strict=True))
            print(f"{name}: {fewer:.1f} ms and {more:.1f} ms")
            report("  with ten times the results", [more / fewer])

        table = Table(large)
        quiet = table.play(connections=1)
        with meanwhile(lambda: milliseconds(large, QUERIES["the day's leaderboard"])):
            busy = table.play(connections=1)
        for name, run in [("alone", quiet), ("beside leaderboard queries", busy)]:
            print(f"a lone move {name}: median {run.median_ms:.1f} ms, p99 {run.p99_ms:.1f} ms")


if __name__ == "__main__":
    with databases(__doc__) as new_database:
        main(new_database)
