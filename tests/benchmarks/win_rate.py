"""Plays seeded expert games with the hint's guess, and again with the lowest probability.

An argument sets the number of games. It fails if the hints win under 39%, or lead by no more than
the interval. Seeds count from 0: tune on those from 1,000,000.
"""

import math
import statistics
import sys

from service.solver.hints import hint
from service.solver.lookahead import safest
from tests.solver.games import EXPERT, Table

LEAST_WIN_RATE = 0.39


def hinted_guess(table, odds):
    return table.cells(hint(table.view, table.rules).point)


def safest_guess(table, odds):
    return 1 << safest(odds)


def wins(seed, guess):
    table = Table.seeded(EXPERT, seed)
    while odds := table.open_proven():
        table.reveal(guess(table, odds))
    return table.won


def report(title, results):
    """Prints the mean and its 95% interval, and returns both."""
    mean = statistics.fmean(results)
    interval = 1.96 * statistics.stdev(results) / math.sqrt(len(results))
    print(f"{title}: {mean:.2%} ± {interval:.2%}")
    return mean, interval


def main(games=10_000):
    hinted = [wins(seed, hinted_guess) for seed in range(games)]
    plain = [wins(seed, safest_guess) for seed in range(games)]
    print(f"{games:,} expert games from a safe corner")
    rate, _ = report("The hint's guess", hinted)
    report("The lowest probability", plain)
    lead, interval = report(
        "Paired difference", [a - b for a, b in zip(hinted, plain, strict=True)]
    )
    return rate < LEAST_WIN_RATE or lead <= interval


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
