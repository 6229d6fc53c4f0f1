"""Lists and leaderboards with 100,000 and with 1,000,000 results over 10,000 players."""

import time
from statistics import median

from tests.benchmarks.filling import clone_first_game, fill_rankings, filling
from tests.benchmarks.harness import Table, databases, meanwhile, report
from tests.support.server import Server

PLAYERS = 10_000
RECENT = 10_000
TOKEN = "ranked"
QUERIES = {
    "a page of games": "/v1/players/me/games?limit=10",
    "the all-time leaderboard": "/v1/leaderboards/expert",
    "the day's leaderboard": "/v1/leaderboards/expert?period=day",
}


def fill(database_url, count):
    """Half of each player's results are ranked expert wins. Both sizes have as many from today."""
    with Server(database_url) as server:
        server.api.game(preset="expert").do("reveal", 0, 0)
    fill_rankings(database_url, PLAYERS, count, RECENT)
    with filling(database_url) as connection:
        clone_first_game(connection, count, f"'p' || (n - n / {PLAYERS} * {PLAYERS} + 1)")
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
