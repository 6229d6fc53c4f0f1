"""This benchmark measures large and busy challenges. It needs wrk.

It compares the time to read the standings of 100,000 entrants with the time to read a game. It also
measures how much ten live races slow other moves.
"""

import itertools
import selectors
import time
from collections import Counter
from contextlib import ExitStack, contextmanager

from tests.benchmarks.filling import fill_entrants, fill_rankings, filling, id_sql
from tests.benchmarks.harness import ROUND_S, ROUNDS, Table, databases, meanwhile, report, wrk
from tests.benchmarks.rankings import medians
from tests.benchmarks.raw_requests import request
from tests.support.server import Server

ENTRANTS = 100_000
RACES = PLAYERS = 10
CLICKS_PER_S = 3


def standings(database_url):
    """Times the standings in the worst case, where everyone has won and the caller came last."""
    fill_rankings(database_url, ENTRANTS, 2)
    with Server(database_url) as server:
        daily = server.api.daily("expert")
        with filling(database_url) as connection:
            fill_entrants(connection, daily.id, ENTRANTS, ENTRANTS)
            connection.exec_driver_sql(
                f"UPDATE tokens SET player_id = {id_sql('ranked', ENTRANTS)}"
            )
        assert daily.standings("ranked")["me"]["rank"] == ENTRANTS
        game = server.api.game(preset="expert").path
        for name, tail in {
            "the challenge": "",
            "the top 20": "/standings",
            "100 near the end": "/standings?limit=100&cursor=s139000.0",
        }.items():
            page, read = medians((server, daily.path + tail), (server, game))
            print(f"{name}: {page:.1f} ms, {page / read:.1f} times a game read")


class Racer:
    """A racer sets and removes one flag. Each click triggers a `game` and a `challenge` event."""

    def __init__(self, race, token):
        self.game = game = race.enter(token)
        self.watch = request("GET", f"/v1/events?game={game.id}&challenge={race.id}")
        self.clicks = itertools.cycle(
            request("POST", f"{game.path}/{action}", {"row": 0, "col": 0}, token)
            for action in ("flag", "unflag")
        )


@contextmanager
def racing(server, racers):
    """Makes the racers click during the block, and yields the counts of replies and events.

    One thread plays for all racers, so that the benchmark itself uses little processor time.
    """
    counts = Counter()
    with selectors.DefaultSelector() as selector, ExitStack() as stack:
        links = [stack.enter_context(server.connect()) for _ in racers]
        for racer, link in zip(racers, links, strict=True):
            stream = stack.enter_context(server.connect())
            stream.sendall(racer.watch)
            assert stream.recv(65536).startswith(b"HTTP/1.1 200")
            selector.register(stream, selectors.EVENT_READ)
            selector.register(link, selectors.EVENT_READ)
        started, turns = time.monotonic(), itertools.cycle(zip(racers, links, strict=True))

        def click_and_read():
            while counts["sent"] < (time.monotonic() - started) * CLICKS_PER_S * len(racers):
                racer, link = next(turns)
                link.sendall(next(racer.clicks))
                counts["sent"] += 1
            for key, _ in selector.select(0):
                received = key.fileobj.recv(65536)
                counts["clicks"] += received.count(b"HTTP/1.1 200")
                counts["challenge events"] += received.count(b"event: challenge")
            time.sleep(0.005)

        with meanwhile(click_and_read):
            yield counts
        counts["seconds"] = time.monotonic() - started


def races(database_url):
    with Server(database_url, rate_limits=False) as server:
        tokens = [server.api.player()["token"] for _ in range(PLAYERS)]
        racers = []
        for _ in range(RACES):
            race = server.api.challenge(tokens[0], kind="race", preset="expert")
            racers += [Racer(race, token) for token in tokens]
            race.start()
        table, shares, rounds = Table(server, 200), [], []
        for _ in range(ROUNDS):
            quiet = table.play()
            moves = table.next_moves(ROUND_S)
            with racing(server, racers) as counts:
                beside = wrk(server.url, moves)
            table.catch_up()
            shares.append(beside.rate / quiet.rate)
            rounds.append(counts)
    report("speed of moves beside the races", shares)
    for name in ("clicks", "challenge events"):
        rates = [counts[name] / counts["seconds"] / len(racers) for counts in rounds]
        report(f"{name} a second, for each racer", rates)


if __name__ == "__main__":
    with databases(__doc__) as new_database:
        standings(new_database())
        races(new_database())
