"""Hints, analyses and reviews."""

from typing import Annotated

from service.features.games.fields import Cell
from service.solver.hints import Technique
from service.solver.review import Loss, Verdict
from service.web.schemas import Reply, open_string


class Hint(Cell):
    """The best cell to reveal next. Flags play no part in choosing it."""

    mine_probability: float
    """0 unless `technique` is `guess`."""
    technique: Annotated[str, open_string("The simplest proof that the cell is safe.", Technique)]
    evidence: list[Cell]
    """The numbers that prove it, for you to highlight."""
    explanation: str
    """The reason in plain English."""
    flagged: bool
    """Whether the cell has a flag. If so, `explanation` begins by saying to take it off."""
    version: int
    """The game's version, with this hint logged."""


class Analysis(Reply):
    """Exact odds, when every layout that fits the open cells is equally likely."""

    safe: list[Cell]
    """Unopened cells that are certainly safe."""
    mines: list[Cell]
    """Cells that are certainly mines."""
    probabilities: list[list[float | None]]
    """`[row][col]` is the chance of a mine there. Null on an open cell."""


class GameAnalysis(Analysis):
    """The odds in a game."""

    version: int
    """The game's version, with this analysis logged."""


class ReviewedMove(Cell):
    """A reveal or a chord, judged by what could be known when it was made."""

    version: int
    mine_probability: float | None
    """The risk that was taken; for a chord, that of its riskiest cell. Null when `unknown`."""
    verdict: Annotated[
        str,
        open_string(
            "A guess is needless when some cell was provably safe, unless it was a coin toss that "
            "no later number could settle. A blunder opens a provable mine. A move that needs "
            "more than the solver's budget is unknown.",
            Verdict,
        ),
    ]


class Review(Reply):
    """A finished game, move by move."""

    loss: Annotated[
        str | None,
        open_string(
            "Whether the losing move was a forced guess. Null unless the game was lost.", Loss
        ),
    ]
    zini: int | None
    """Greedy ZiNi: the clicks that clear the board with flags and chords, for a player who knows
    the mines. Null while the mines are hidden, or past the budget."""
    islands: int | None
    """The groups of numbers that touch no zero, joined through corners too. Null while the mines
    are hidden, or past the budget."""
    moves: list[ReviewedMove]
