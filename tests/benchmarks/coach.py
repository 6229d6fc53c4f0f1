"""This benchmark times making puzzles, and analysing a position with one wide region.

With `--against`, it also compares odds, reviews and hints with those of another checkout, position
by position in the same run. That checkout must have a `.venv`.
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from service.engine.grid import each_cell
from service.generator.puzzles import find_exercise
from service.solver.analysis import analyse
from service.solver.hints import hint
from service.solver.puzzles import Theme
from tests.benchmarks.checkout import other_checkout
from tests.benchmarks.harness import require_idle_machine
from tests.benchmarks.solver_speed import milliseconds
from tests.engine.boards import layout_rows
from tests.solver.games import EXPERT, LATTICE, SimulatedGame, expert_positions
from tests.support.api import ok
from tests.support.server import Server

PUZZLES, GAMES = 200, 500


def puzzles_are_quick():
    medians = []
    for theme in Theme:
        times = [milliseconds(find_exercise, theme, bytes([seed])) for seed in range(PUZZLES)]
        medians.append(statistics.median(times))
        print(f"Puzzles of {theme}: median {medians[-1]:.0f} ms, slowest {max(times):.0f} ms")
    return max(medians) < 300


def the_lattice_is_quick():
    took = statistics.median(milliseconds(analyse, LATTICE) for _ in range(5))
    print(f"The lattice: {took:.0f} ms")
    return took < 1_000


def time_ratio(title, pairs):
    """Returns our time divided by the other checkout's, by median or by sum, whichever is worse."""
    ours, theirs = zip(*pairs, strict=True)
    ratios = [figure(ours) / figure(theirs) for figure in (statistics.median, sum)]
    print(
        f"{title}, {len(ours):,} times: median {statistics.median(ours):.2f} ms. Against the other "
        f"checkout, the median is {ratios[0]:.2f} times as long and the sum {ratios[1]:.2f}"
    )
    return max(ratios)


def odds_keep_their_speed(other):
    pairs = [
        (milliseconds(analyse, view), milliseconds(other.analysis.analyse, other.view_of(view)))
        for view in list(expert_positions(200)) * 3
    ]
    return time_ratio("Expert odds", pairs) <= 1 / 0.9


def watch_budget(other):
    """Returns a list that grows whenever the other checkout's solver runs out of its budget."""
    ran_out = []
    other.budget.OverBudget.__init__ = lambda _self: ran_out.append(True)
    return ran_out


def play(seed, choose):
    """Plays the cells that `choose` picks, and returns the layout and the revealed cells."""
    game = SimulatedGame(EXPERT, SimulatedGame.seeded(EXPERT, seed).layout)
    cells = [0]
    while True:
        game.reveal(1 << cells[-1])
        if game.over:
            return game.layout, cells
        cells.append(choose(game))


def games_as_hinted(other):
    """Plays games as the hints say. Returns them, and whether the other checkout's hints agreed.

    A different hint does not count if the other solver ran out of its budget.
    """
    ran_out, counts = watch_budget(other), {"the same": 0, "past its budget": 0, "different": 0}

    def as_hinted(game):
        ran_out.clear()
        view = game.view
        ours, theirs = hint(view, EXPERT).point, other.hints.hint(other.view_of(view), EXPERT).point
        counts["the same" if ours == theirs else "past its budget" if ran_out else "different"] += 1
        return EXPERT.grid.cell(*ours)

    games = [play(seed, as_hinted) for seed in range(GAMES)]
    print(f"Hints in {GAMES} expert games: {counts}")
    return games, not counts["different"]


def careless_games():
    """Returns games that follow the hints, except that one move in ten is a lucky click."""
    rng = random.Random(0)

    def carelessly(game):
        lucky = game.layout.safe & EXPERT.grid.around(game.opened) & ~game.opened
        if lucky and rng.random() < 0.1:
            return rng.choice(list(each_cell(lucky)))
        return EXPERT.grid.cell(*hint(game.view, EXPERT).point)

    return [play(seed, carelessly) for seed in range(100)]


def request_milliseconds(api, layout, cells):
    game = api.game("/".join(layout_rows(layout)), start={"row": 0, "col": 0})
    ok(game.batch(*(("reveal", *EXPERT.grid.point(cell)) for cell in cells)))
    started = time.perf_counter()
    assert api.get(f"{game.path}/review").is_success
    return 1000 * (time.perf_counter() - started)


def reviews_are_quick(checkout, games_by_manner):
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(f"sqlite:///{folder}/ours.db") as ours,
        Server(
            f"sqlite:///{folder}/theirs.db", command=[checkout / ".venv/bin/minesweeper"]
        ) as theirs,
    ):
        ratios = []
        for manner, games in games_by_manner.items():
            times = [
                [request_milliseconds(each.api, *game) for each in (ours, theirs)]
                for game in games[:3] + games
            ]
            # The first three reviews are not counted, because they start the solver's processes.
            ratios.append(time_ratio(f"Reviews of {manner} expert games", times[3:]))
    return max(ratios) <= 1.5


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, metavar="CHECKOUT")
    checkout = parser.parse_args().against
    require_idle_machine()
    results = [puzzles_are_quick(), the_lattice_is_quick()]
    if checkout:
        other = other_checkout(checkout)
        results.append(odds_keep_their_speed(other))
        hinted, hints_agree = games_as_hinted(other)
        games = {"hinted": hinted, "careless": careless_games()}
        results += [hints_agree, reviews_are_quick(checkout.resolve(), games)]
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
