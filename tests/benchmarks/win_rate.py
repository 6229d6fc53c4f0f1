"""Plays seeded expert games with the hint's guess, and again with the lowest probability.

An argument sets the number of games. It fails if the hints win under 39%, or lead by no more than
the 95% interval. It uses seeds from 0, so tune the solver on seeds from 1,000,000.
"""

import math
import statistics
import sys

from service.solver.hints import hint
from service.solver.lookahead import safest_cell
from tests.solver.games import EXPERT, SimulatedGame

MIN_WIN_RATE = 0.39


def hinted_guess(game, odds):
    return game.cells(hint(game.view, game.options).point)


def safest_guess(game, odds):
    return 1 << safest_cell(odds)


def wins(seed, guess):
    game = SimulatedGame.seeded(EXPERT, seed)
    while odds := game.open_proven():
        game.reveal(guess(game, odds))
    return game.won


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
    return rate < MIN_WIN_RATE or lead <= interval


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
