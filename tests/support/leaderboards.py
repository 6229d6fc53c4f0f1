"""This module is a naive model of how wins are ranked. It uses plain lists and exact fractions."""

import itertools
from dataclasses import dataclass
from fractions import Fraction

RANKINGS = [
    {"by": by, "no_flags": no_flags}
    for by, no_flags in itertools.product(("time", "speed", "efficiency"), (False, True))
]
FIGURES = ("elapsed_ms", "bbbv_per_second", "efficiency", "no_flags")


@dataclass(eq=False)
class Win:
    player_id: str
    # This is None if the game has been deleted.
    game_id: str | None
    finished_at: int
    ms: int
    bbbv: int
    clicks: int | None
    no_flags: bool | None

    def merit(self, by, no_flags):
        """Returns a value that is higher for a better win, or None if this win takes no part."""
        if no_flags and not self.no_flags:
            return None
        cost = self.clicks if by == "efficiency" else self.ms
        return -cost if by == "time" else Fraction(self.bbbv, cost) if cost else None

    @property
    def figures(self):
        """Returns the values that a reply must have in the fields `FIGURES`."""
        speed = self.bbbv * 1000 / self.ms if self.ms else None
        return self.ms, speed, self.clicks and self.bbbv / self.clicks, self.no_flags


def figures_of(item):
    return tuple(item[name] for name in FIGURES)


def leaderboard(wins, ranking):
    """Returns each player's best win, best first. `wins` must list the oldest win first."""
    bests = {}
    taking_part = [win for win in wins if win.merit(**ranking) is not None]
    for win in sorted(taking_part, key=lambda win: -win.merit(**ranking)):
        bests.setdefault(win.player_id, win)
    return list(bests.values())


def record(player_id, wins, listed_wins, ranking):
    """Returns a player's rank, the leaderboard's size and their personal bests, or else None."""
    bests = []
    for win in wins:
        merit = win.merit(**ranking) if win.player_id == player_id else None
        if merit is not None and all(merit > earlier.merit(**ranking) for earlier in bests):
            bests.insert(0, win)
    ranks = {win.player_id: n for n, win in enumerate(leaderboard(listed_wins, ranking), 1)}
    history = [(win.game_id, win.figures) for win in bests]
    return (ranks.get(player_id), len(ranks), history) if bests else None


def record_of(item):
    history = [(best["game_id"], figures_of(best)) for best in item["history"]]
    return item["rank"], item["total"], history
