"""This benchmark measures how much one client's costly requests slow down a normal player.

It times the player's moves and reads during each attack in `attacks.py`. The baseline is their time
while another client sends ordinary moves on 32 connections. An attack should not make the player's
median time more than three times the baseline.
"""

import argparse
import http.client
import itertools
import random
import time
from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

from tests.benchmarks.attacks import CHEAP, OPERATIONS, SOCKETS
from tests.benchmarks.harness import (
    MAX_BUSY_CORES,
    Table,
    busy_cores,
    databases,
    meanwhile,
    peak_memory_mb,
)
from tests.benchmarks.load_generator import attacking
from tests.benchmarks.raw_requests import Attack, request
from tests.benchmarks.stock import Stock
from tests.support.api import ADMIN_KEY
from tests.support.provider import running_provider
from tests.support.server import Server, descendants, patched_command, wait_for

SECONDS = 2
BASELINE_S = 5
ATTACKS_PER_BASELINE = 8
BOUND = 3
# The result of one short run varies by a third. So an attack whose ratio is above this value is
# measured again, in rounds that alternate with new baselines.
CLOSE_TO_BOUND = 2
CLOSE_ROUNDS = 3
# Only this address is a trusted proxy, so an attack from 127.0.0.1 counts as a normal client.
PROXY = "127.0.0.3"
# `--without` turns off one scheduling mechanism, to show that the bound needs it. Each entry has
# the name to patch and its replacement.
MECHANISMS = {
    "pacing": ("web.scheduling._STARTS_PER_CLIENT", "10**6"),
    "pause": ("web.scheduling._let_threads_run", "lambda: None"),
    "cooldowns": ("runtime.cooldowns._MAX_COOLDOWN_S", "0"),
    "move_costs": ("features.games.updates._estimated_cost_s", "lambda *_: 0"),
    "parsing_turns": ("web.protocol._MAX_UNTHROTTLED_BACKLOG_BYTES", "10**9"),
}


class NormalPlayer:
    """This player has their own address, and waits a moment before each request, as people do."""

    def __init__(self, server):
        self.port = server.api.base_url.port
        self.path = server.api.game(preset="expert").path
        self.actions = itertools.cycle(["flag", "unflag"])
        self.random = random.Random(1)

    def measure(self, seconds):
        """Returns the median milliseconds of a move and of a read, and `/health`'s statuses."""
        moves, reads, health = [], [], Counter()
        end = time.monotonic() + seconds
        link = http.client.HTTPConnection("127.0.0.1", self.port, 30, ("127.0.0.2", 0))
        with closing(link):
            while time.monotonic() < end:
                move = f"{self.path}/{next(self.actions)}"
                moves.append(self._time(link, "POST", move, b'{"row": 0, "col": 0}'))
                reads.append(self._time(link, "GET", self.path))
                health[self._send(link, "GET", "/health")] += 1
        return median(moves), median(reads), health

    def _time(self, link, *arguments):
        time.sleep(self.random.uniform(0.002, 0.03))
        started = time.perf_counter()
        assert self._send(link, *arguments) == 200
        return (time.perf_counter() - started) * 1000

    def _send(self, link, *arguments):
        link.request(*arguments)
        response = link.getresponse()
        response.read()
        return response.status


def ordinary_moves(table):
    table.catch_up()
    lines = (line.partition(" ") for line in table.next_moves(BASELINE_S + 1))
    head = request("POST", "{}").decode().replace(": 0\r\n", ": {}\r\n")
    return Attack([(head.format(path, len(body)) + body).encode() for path, _, body in lines])


def beside(server, player, attack, seconds=SECONDS):
    with attacking(player.port, attack) as statuses:
        time.sleep(0.5)
        measured = player.measure(seconds)
    wait_until_idle(server)
    return *measured, statuses


def ratios_in_alternating_rounds(server, player, table, prepare_attack):
    """Returns the median slowdown of moves and of reads during the attack."""
    moves, reads = [], []
    for _ in range(CLOSE_ROUNDS):
        usual_move, usual_read, *_ = beside(server, player, ordinary_moves(table))
        move, read, *_ = beside(server, player, prepare_attack())
        moves.append(move / usual_move)
        reads.append(read / usual_read)
    return median(moves), median(reads)


def wait_until_idle(server):
    def ticks():
        fields = Path(f"/proc/{server.process.pid}/stat").read_text().split()
        return int(fields[13]) + int(fields[14])

    def solver_is_running():
        states = (Path(f"/proc/{pid}/stat") for pid in descendants(server.process.pid))
        return any(state.exists() and state.read_text().split()[2] == "R" for state in states)

    def is_idle():
        before = ticks()
        time.sleep(0.4)
        return ticks() - before <= 1 and not solver_is_running()

    # A cooldown can hold an attack's last requests back for a second, so one quiet moment does not
    # show that they are done. The next attack would then spend its whole run waiting behind them.
    wait_for(lambda: all(is_idle() for _ in range(3)), 120)


def wal_sizes(server, player, stock, database_url):
    """Prints the peak size of SQLite's write-ahead log during moves and constant reads.

    Three addresses read leaderboards and statistics, so that some read is always running.
    """
    wal = Path(database_url.removeprefix("sqlite:///") + "-wal")
    names = ("getLeaderboard", "getLeaderboard of all time", "getPlayerStats")
    forwarded = [
        OPERATIONS[name](stock)
        .requests[0]
        .replace(b"Host: x", b"Host: x\r\nX-Forwarded-For: 127.0.1.%d" % n)
        for name in names
        for n in range(3)
    ]
    table = Table(server)
    peaks = []
    with attacking(player.port, Attack(forwarded, connections=9), PROXY):
        for _ in range(6):
            with meanwhile(lambda: (time.sleep(0.05), wal.stat().st_size)[1]) as sizes:
                table.play(seconds=10)
            peaks.append(max(sizes) / 2**20)
    print("the WAL's peak in each 10 s, MB:", ", ".join(f"{peak:.0f}" for peak in peaks))


def main(database_url, wanted, without):
    attacks = {
        name: prepare
        for name, prepare in (CHEAP | OPERATIONS | SOCKETS).items()
        if not wanted or any(word in name for word in wanted)
    }
    settings = {"rate_limits": False, "trusted_proxies": PROXY, "admin_key": ADMIN_KEY}
    if without:
        # `patch` fails if the name no longer exists. An assignment would silently do nothing.
        code = "from unittest.mock import patch; patch('service.{}', {}).start()"
        settings["command"] = patched_command(code.format(*MECHANISMS[without]))
    with (
        running_provider() as provider,
        Server(database_url, **settings, **provider.settings) as server,
    ):
        stock = Stock(server.api, database_url, provider)
        player, table = NormalPlayer(server), Table(server, games=200)
        print(f"{'':32} move ms, ratio | read ms, ratio | health | peak MB | the attack's statuses")
        for number, (name, prepare) in enumerate(attacks.items()):
            if number % ATTACKS_PER_BASELINE == 0:
                usual_move, usual_read, *_ = beside(
                    server, player, ordinary_moves(table), BASELINE_S
                )
                print(f"{'ordinary moves':32} {usual_move:7.1f}       | {usual_read:7.1f}")
            move, read, health, statuses = beside(server, player, prepare(stock))
            ratios = move / usual_move, read / usual_read
            row = (
                f"{name:32} {move:7.1f} {ratios[0]:5.2f} | {read:7.1f} {ratios[1]:5.2f}  |"
                f" {', '.join(map(str, health)):6} | {peak_memory_mb(server.process.pid):7.0f} |"
                f" {statuses}"
            )
            if max(ratios) > CLOSE_TO_BOUND:
                again = partial(prepare, stock)
                ratios = ratios_in_alternating_rounds(server, player, table, again)
                row += " in alternating rounds: {:.2f}, {:.2f}".format(*ratios)
            print(
                row
                + " OVER THE BOUND" * (max(ratios) > BOUND)
                + " THE MACHINE IS BUSY" * (busy_cores(0.2) > MAX_BUSY_CORES),
                flush=True,
            )
        if database_url.startswith("sqlite") and (not wanted or "WAL" in wanted):
            wal_sizes(server, player, stock, database_url)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--only", nargs="+", metavar="WORD", help="attacks with it in their name")
    parser.add_argument("--without", choices=MECHANISMS, help="leave this out of the server")
    with databases(__doc__, parser) as new_database:
        main(new_database(), parser.parse_args().only, parser.parse_args().without)
