"""This benchmark measures matches and the pages that show a player's progress. It needs wrk.

It measures how much 200 players in the match queue slow other moves. It also compares the time to
read ratings, history, statistics and records with the time to read a leaderboard.
"""

import datetime as dt
import itertools
import selectors
import time
from collections import Counter
from contextlib import ExitStack, contextmanager

from service.db import jobs
from service.db.connections import operating_on
from service.db.tables import challenges
from service.db.urls import parse_url
from service.features.challenges import final_ranks
from tests.benchmarks.filling import fill_entrants, fill_rankings, fill_ratings, filling, id_sql
from tests.benchmarks.harness import ROUND_S, ROUNDS, Table, databases, meanwhile, report, wrk
from tests.benchmarks.rankings import BOARD, TOKEN, medians
from tests.benchmarks.raw_requests import request
from tests.support.server import Server, patched_command, wait_for

PLAYERS, DAILIES, QUEUERS = 100_000, 30, 200
HISTORY, RECORDS = "/v1/players/me/challenges", "/v1/players/me/records"
# This patch keeps everyone waiting. Without it, players are paired within seconds, and their later
# requests to the queue only read.
NEVER_PAIRED = """
import service.features.matchmaking.pairing as pairing
pairing._FIRST_GAP, pairing._MORE_GAP_PER_S, pairing._ANYONE_AFTER_S = -1, 0, 10**6
"""


def fill(database_url):
    """Gives every player a rating, a best time and a win in each daily. The caller came last."""
    fill_rankings(database_url, PLAYERS, 10 * PLAYERS, busy_player=False)
    with Server(database_url) as server:
        today = server.api.daily("expert")
    own = ("key", "id", "date", "closes_at")
    same = ", ".join(column.name for column in challenges.columns if column.name not in own)
    with filling(database_url) as connection:
        run = connection.exec_driver_sql
        fill_ratings(connection, PLAYERS)
        run(f"UPDATE tokens SET player_id = {id_sql('ranked', PLAYERS)}")
        for age in range(DAILIES - 1, 0, -1):
            day = dt.date.fromisoformat(today.created["date"]) - dt.timedelta(days=age)
            run(
                f"INSERT INTO challenges (id, date, closes_at, {same}) SELECT '{day!s:_<22}',"
                f" '{day}', 1, {same} FROM challenges WHERE id = '{today.id}'"
            )
            fill_entrants(connection, f"{day!s:_<22}", PLAYERS, PLAYERS, has_ranks=age > 1)
        # A job will store yesterday's ranks. Today's daily gets the newest key, and its ranks are
        # counted on each read.
        jobs.enqueue(connection, final_ranks.JOB.name, f"{day!s:_<22}")
        run(f"UPDATE challenges SET key = {2 * DAILIES} WHERE id = '{today.id}'")
        fill_entrants(connection, today.id, PLAYERS, PLAYERS)


def pages(database_url):
    fill(database_url)
    unranked = "SELECT count(*) FROM jobs"
    with Server(database_url) as server, operating_on(parse_url(database_url)) as connection:
        started = time.monotonic()
        wait_for(lambda: time.sleep(0.5) or connection.exec_driver_sql(unranked).scalar() == 1, 600)
        print(f"storing one daily's ranks: {time.monotonic() - started:.0f} s")
        items = server.api.read(HISTORY, TOKEN, limit=DAILIES)["items"]
        assert [item["standing"]["rank"] for item in items] == [PLAYERS] * DAILIES
        assert server.api.read(RECORDS, TOKEN)["items"][0]["total"] == PLAYERS
        for name, (ours, board) in {
            "ratings": ("/v1/ratings/expert", BOARD),
            "100 ratings around me": [
                f"{p}?around=me&limit=100" for p in ("/v1/ratings/expert", BOARD)
            ],
            "history of 30": (f"{HISTORY}?limit=30", BOARD),
            "statistics": ("/v1/players/me/stats", BOARD),
            "records": (RECORDS, BOARD),
        }.items():
            # The two paths are timed separately. Otherwise the cooldown after a long read of one
            # path would delay the other.
            rounds = [
                [next(medians((server, p), rounds=10)) for p in (ours, board)] for _ in range(7)
            ]
            report(f"{name}", [page for page, _ in rounds], " ms")
            report("  over the leaderboard's time", [page / top for page, top in rounds])


@contextmanager
def queueing(server, tokens):
    """Sends a queue request for each player once a second during the block.

    One thread sends them all, so that the benchmark itself uses little processor time.
    """
    counts = Counter()
    with selectors.DefaultSelector() as selector, ExitStack() as stack:
        links = [stack.enter_context(server.connect()) for _ in tokens]
        for link in links:
            selector.register(link, selectors.EVENT_READ)
        sent = (request("POST", "/v1/queue", {}, token) for token in tokens)
        started, turns = time.monotonic(), itertools.cycle(zip(links, sent, strict=True))

        def ask_and_read():
            while counts["sent"] < (time.monotonic() - started) * len(tokens):
                link, text = next(turns)
                link.sendall(text)
                counts["sent"] += 1
            for key, _ in selector.select(0):
                counts["answered"] += key.fileobj.recv(65536).count(b"HTTP/1.1 200")
            time.sleep(0.005)

        with meanwhile(ask_and_read):
            yield
    # On average, each player may have at most one unanswered request.
    assert counts["answered"] >= counts["sent"] - len(tokens), counts


def moves(name, database_url, *, are_new=False, command=None):
    with Server(database_url, rate_limits=False, command=command) as server:
        table, shares, tokens = Table(server, 200), [], []
        for _ in range(ROUNDS):
            if are_new or not tokens:
                tokens = [server.api.player()["token"] for _ in range(QUEUERS)]
                for token in tokens[:2] if are_new else tokens:
                    server.api.queue(token)
            quiet = table.play()
            lines = table.next_moves(ROUND_S)
            with queueing(server, tokens):
                beside = wrk(server.url, lines)
            table.catch_up()
            shares.append(beside.rate / quiet.rate)
    report(f"speed of moves beside {QUEUERS} who {name}", shares)


if __name__ == "__main__":
    with databases(__doc__) as new_database:
        moves("have a match", new_database())
        moves("join, and are paired", new_database(), are_new=True)
        moves("all wait", new_database(), command=patched_command(NEVER_PAIRED))
        pages(new_database())
