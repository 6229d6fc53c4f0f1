"""Standings of 100,000 entrants beside a game read, and moves beside ten live races. Needs wrk."""

import http.client
import json
import selectors
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

from tests.benchmarks.filling import fill_entrants, fill_rankings, filling, id_sql
from tests.benchmarks.harness import ROUND_S, ROUNDS, Table, databases, meanwhile, report, wrk
from tests.benchmarks.rankings import medians
from tests.support.api import bearer
from tests.support.server import Server

ENTRANTS = 100_000
RACES = PLAYERS = 10
CLICKS_PER_S = 3


def standings(database_url):
    """The worst case: everyone has won, and the caller came last."""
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
    """Puts a flag on and takes it off. Each click makes a `game` and a `challenge` event due."""

    def __init__(self, race, token):
        self.game = race.enter(token)
        self.events = f"/v1/events?game={self.game.id}&challenge={race.id}"
        self.clicks = 0

    def click(self, link):
        action = ("flag", "unflag")[self.clicks % 2]
        body = json.dumps({"row": 0, "col": 0})
        link.request("POST", f"{self.game.path}/{action}", body, bearer(self.game.token))
        response = link.getresponse()
        assert (response.status, b'"changed":[]' in response.read()) == (200, False)
        self.clicks += 1


@contextmanager
def racing(server, racers):
    """Gives a count of the clicks and of the events that arrive."""
    counts = Counter()

    def play(racer, first_at, ends_at):
        with closing(http.client.HTTPConnection("127.0.0.1", server.api.base_url.port)) as link:
            due = first_at
            while due < ends_at:
                time.sleep(max(0, due - time.monotonic()))
                racer.click(link)
                due += 1 / CLICKS_PER_S

    with selectors.DefaultSelector() as selector, ExitStack() as stack:
        for racer in racers:
            stream = stack.enter_context(server.connect())
            stream.sendall(f"GET {racer.events} HTTP/1.1\r\nHost: x\r\n\r\n".encode())
            assert stream.recv(65536).startswith(b"HTTP/1.1 200")
            selector.register(stream, selectors.EVENT_READ)

        def read():
            for key, _ in selector.select(0.1):
                counts["challenge events"] += key.fileobj.recv(65536).count(b"event: challenge")

        started, before = time.monotonic(), sum(racer.clicks for racer in racers)
        with meanwhile(read), ThreadPoolExecutor(len(racers)) as threads:
            playing = [
                threads.submit(play, racer, started + n / len(racers), started + ROUND_S + 2)
                for n, racer in enumerate(racers)
            ]
            time.sleep(1)
            yield counts
            for each in playing:
                each.result()
        counts["clicks"] = sum(racer.clicks for racer in racers) - before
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
