"""This benchmark measures large tournaments.

It compares a page of standings, with 1,000 entrants and a million finished games, with a page of
the all-time leaderboard of 100,000 players. It also measures how the time and the server's memory
grow when a bot plays ten times the boards.
"""

import itertools
import time

from service.db.tables import games
from tests.benchmarks.filling import NUMBERS, fill_rankings, fill_tournament, filling
from tests.benchmarks.harness import databases, peak_memory_mb, report
from tests.benchmarks.rankings import BOARD, PLAYERS, TOKEN, medians
from tests.support.api import ok
from tests.support.server import Server

ENTRANTS = BOARDS_EACH = 1_000
# Each player in `fill_rankings` has a time below 302,144 ms, so few come after this cursor.
END_OF_LEADERBOARD = "r302000.0.0"
# A game on this board ends within 15 reveals, so 256 whole games fit in one request.
SMALL = {"rows": 3, "cols": 5, "mines": 1}
REVEALS = [("reveal", *cell) for cell in itertools.product(range(3), range(5))]


def play(tournament, token, count):
    """Reveals the cells of each board in order, `count` games at a time, until none is left."""
    while playing := [game.id for game in tournament.deal(token, count)]:
        # The first reveal has its own request, so that the wins take different times.
        for moves in (REVEALS[:1], REVEALS[1:]):
            if playing:
                played = ok(tournament.api.bulk(*((each, moves) for each in playing), token=token))
                assert not any(item["error"] for item in played["items"])
                playing = [i["id"] for i in played["items"] if i["game"]["status"] == "playing"]


def entered(api, boards, counted):
    """Returns a new tournament, and the token of a bot that has entered it."""
    token = api.player(bot=True)["token"]
    tournament = api.tournament(token, **SMALL, boards=boards, counted=counted, bots=True)
    tournament.enter(token)
    return tournament, token


def fill(database_url):
    """Stores the leaderboard and the tournament, and returns the tournament's path.

    Each entrant's games are copies of a real win and a real loss, as many as their standing says.
    """
    fill_rankings(database_url, PLAYERS, 2 * PLAYERS, busy_player=False)
    with Server(database_url) as server:
        play(*entered(server.api, boards=256, counted=256), count=256)
        tournament = server.api.tournament(TOKEN, **SMALL, boards=BOARDS_EACH)
    own = ("key", "id", "player_id", "tournament_id", "board_number")
    same = [column.name for column in games.columns if column.name not in own]
    with filling(database_url) as connection:
        fill_tournament(connection, tournament.id, ENTRANTS, every=PLAYERS // ENTRANTS)
        for status, boards in {"won": "n <= e.won", "lost": "n > e.won"}.items():
            model = connection.exec_driver_sql(
                f"SELECT min(key) FROM games WHERE status = '{status}'"
            ).scalar_one()
            connection.exec_driver_sql(
                f"{NUMBERS.format(BOARDS_EACH)} INSERT INTO games ({', '.join([*own[1:], *same])})"
                f" SELECT 'tournament' || (100000 + e.key) || (100000 + n),"
                f" e.player_id, '{tournament.id}', n, {', '.join(f'g.{name}' for name in same)}"
                " FROM games AS g CROSS JOIN tournament_entrants AS e CROSS JOIN numbers"
                f" WHERE g.key = {model} AND e.player_id IN (SELECT id FROM players WHERE NOT bot)"
                f" AND {boards}"
            )
        stored = f"SELECT count(*) FROM games WHERE tournament_id = '{tournament.id}'"
        assert connection.exec_driver_sql(stored).scalar() == ENTRANTS * BOARDS_EACH
    return tournament.path


def last_cursor(api, path, limit):
    cursor, page = None, api.read(path, limit=limit)
    while page["next_cursor"]:
        cursor = page["next_cursor"]
        page = api.read(path, limit=limit, cursor=cursor)
    return cursor


def standings(database_url):
    """Times the standings in the worst case, where the caller comes last."""
    path = f"{fill(database_url)}/standings"
    with Server(database_url) as server:
        api = server.api
        ours, theirs = api.read(path, TOKEN), api.read(BOARD, TOKEN)
        assert (ours["total"], ours["me"]["rank"]) == (ENTRANTS, ENTRANTS)
        assert (theirs["total"], theirs["me"] is not None) == (PLAYERS, True)
        last = f"?cursor={last_cursor(api, path, 20)}", f"?cursor={END_OF_LEADERBOARD}"
        pages = {
            "the first 20": ("", ""),
            "the first 100": ("?limit=100",) * 2,
            "the last 20": last,
        }
        for name, (our_query, their_query) in pages.items():
            page, board = medians((server, path + our_query), (server, BOARD + their_query))
            print(f"{name}: {page:.1f} ms, {page / board:.2f} times the leaderboard's page")


def seconds_to_play(server, boards, count):
    tournament, token = entered(server.api, boards, counted=boards // 10)
    started = time.perf_counter()
    play(tournament, token, count)
    seconds = time.perf_counter() - started
    standing = tournament.standings(token)["me"]
    assert standing["finished"] == boards > standing["won"] > boards // 10, standing
    return seconds


def growth(new_database, boards, count, rounds):
    """Plays `boards` boards and then ten times as many. Each round has a new server."""
    times, memory = [], []
    for _ in range(rounds):
        with Server(new_database(), rate_limits=False) as server:
            # This warms the server up, so that the smaller run does not pay for its first requests.
            seconds_to_play(server, max(count, 100), count)
            runs = [
                (seconds_to_play(server, size, count), peak_memory_mb(server.process.pid))
                for size in (boards, 10 * boards)
            ]
        times.append([seconds for seconds, _ in runs])
        memory.append([mb for _, mb in runs])
    print(f"{boards:,} boards and then {10 * boards:,}, dealt {count} at a time")
    report("  boards a second in the larger run", [10 * boards / more for _, more in times])
    report("  time with ten times the boards", [more / fewer for fewer, more in times])
    for name, peaks in zip(("smaller", "larger"), zip(*memory, strict=True), strict=True):
        report(f"  peak memory after the {name} run", peaks, " MB")


if __name__ == "__main__":
    with databases(__doc__) as new_database:
        standings(new_database())
        growth(new_database, boards=1_000, count=256, rounds=3)
        growth(new_database, boards=200, count=1, rounds=1)
