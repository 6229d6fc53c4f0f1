"""This benchmark times the leaderboards of 100,000 players, and compares each with the one by time.

It also times lists of games and a player's statistics with 100,000 and 1,000,000 stored games, and
measures the time and memory that a large export takes.
"""

import argparse
import time
from statistics import median
from urllib.parse import urlencode

from tests.benchmarks.filling import clone_first_game, fill_rankings, filling, id_sql
from tests.benchmarks.harness import databases, peak_memory_mb
from tests.support.api import bearer
from tests.support.leaderboards import RANKINGS
from tests.support.server import Server

PLAYERS = 100_000
TOKEN = "ranked"
ROUNDS = 40
BOARD = "/v1/leaderboards/expert"
LISTS = {
    "public games": "/v1/games",
    "public games, of a kind that none is": "/v1/games?status=paused&preset=beginner",
    "a player's games": "/v1/players/me/games?limit=1",
    "a player's statistics": "/v1/players/me/stats",
}


def fill(database_url, count):
    """Stores `count` games, and as many results over 55 days. One player in 2,000 is public."""
    with Server(database_url) as server:
        server.api.game(preset="expert").do("reveal", 0, 0)
    fill_rankings(database_url, PLAYERS, count, days=55, busy_player=False)
    with filling(database_url) as connection:
        run = connection.exec_driver_sql
        clone_first_game(connection, count, id_sql("ranked", f"n - n / {PLAYERS} * {PLAYERS} + 1"))
        run("UPDATE players SET public = true WHERE CAST(name AS integer) / 50 = 7")
        run(
            "UPDATE games SET listing = 'expert'"
            " WHERE player_id IN (SELECT id FROM players WHERE public)"
        )
    return database_url


def milliseconds(server, path):
    started = time.perf_counter()
    assert server.api.get(path, headers=bearer(TOKEN)).status_code == 200
    return (time.perf_counter() - started) * 1000


def medians(*requests, rounds=ROUNDS):
    times = [[milliseconds(*request) for request in requests] for _ in range(rounds)]
    return map(median, zip(*times, strict=True))


def leaderboards(server):
    game = server.api.game(preset="expert").path
    for period in ("all", "month", "week", "day"):
        board = f"{BOARD}?period={period}"
        first_ms = milliseconds(server, board)
        total = server.api.read(BOARD, period=period)["total"]
        print(f"{period}: {total:,} players; the first request takes {first_ms:.0f} ms")
        pages = {
            "the top": "",
            "100 near the end": "&limit=100&cursor=r250000.0.0",
            "around me": "&around=me",
        }
        for name, query in pages.items():
            page, read = medians((server, board + query), (server, game))
            print(f"  {name}: {page:.1f} ms, {page / read:.1f} times a game read")
    print(f"peak memory: {peak_memory_mb(server.process.pid):.0f} MB")


def measures(server):
    """Times the first page of every ranking in alternating rounds, as a ratio to that by time."""
    for period in ("all", "month", "week", "day"):
        paths = [f"{BOARD}?period={period}&{urlencode(ranking)}" for ranking in RANKINGS]
        first_ms = [milliseconds(server, path) for path in paths]
        rounds = [[milliseconds(server, path) for path in paths] for _ in range(ROUNDS)]
        # The machine's speed can change between rounds, so each ratio is taken within one round.
        ratios = [median(times[n] / times[0] for times in rounds) for n in range(len(paths))]
        by_time = median(times[0] for times in rounds)
        print(f"{period}: a page by time takes {by_time:.1f} ms (target: at most 1.2 times)")
        for ranking, path, ratio, first in zip(RANKINGS, paths, ratios, first_ms, strict=True):
            total = server.api.get(path).json()["total"]
            print(
                f"  {urlencode(ranking)}: {ratio:.2f} times; {total:,} players;"
                f" the first request takes {first:.0f} ms"
            )


def export(new_database, count):
    database_url = new_database()
    with Server(database_url) as server:
        player = server.api.player()
        server.api.game(token=player["token"], preset="expert", no_guess=True).win_by_logic()
    with filling(database_url) as connection:
        clone_first_game(connection, count - 1, "player_id")
        connection.exec_driver_sql(
            "INSERT INTO moves SELECT key, moves.version, action, cell, moves.elapsed_ms,"
            " moves.opened, seat FROM games CROSS JOIN moves WHERE key > 1 AND game_key = 1"
        )
    with Server(database_url) as server:
        started = time.perf_counter()
        with server.api.stream(
            "GET", "/v1/players/me/export", headers=bearer(player["token"])
        ) as reply:
            sizes = [len(line) for line in reply.iter_lines()]
        assert len(sizes) == count + 2
        print(
            f"an export of {count:,} games: {sum(sizes) / 1e6:.0f} MB in"
            f" {time.perf_counter() - started:.0f} s,"
            f" at a peak of {peak_memory_mb(server.process.pid):.0f} MB"
        )


def only_measures(new_database):
    database_url = new_database()
    fill_rankings(database_url, PLAYERS, 10 * PLAYERS, days=55, busy_player=False)
    with Server(database_url) as server:
        measures(server)


def main(new_database):
    urls = [fill(new_database(), count) for count in (100_000, 1_000_000)]
    with Server(urls[0]) as small, Server(urls[1]) as large:
        leaderboards(large)
        measures(large)
        for name, path in LISTS.items():
            fewer, more = medians((small, path), (large, path))
            print(
                f"{name}: {fewer:.1f} ms, and {more / fewer:.2f} times that at ten times the size"
            )
    for count in (500, 5_000):
        export(new_database, count)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--measures", action="store_true", help="only compare the measures")
    with databases(__doc__, parser) as new_database:
        (only_measures if parser.parse_args().measures else main)(new_database)
