"""Defines the reply models for hints, analyses and reviews."""

from typing import Annotated, Any

from pydantic import Field

from service.engine.grid import Point
from service.engine.view import View
from service.features.coach.explanations import explain
from service.features.coach.move_explanations import explain_move
from service.features.games.fields import Cell
from service.languages import Language
from service.solver.analysis import SolverAnalysis
from service.solver.hints import Pattern, SolverHint, Technique
from service.solver.review import JudgedMove, Loss
from service.solver.verdicts import Verdict
from service.web.schemas import Reply, open_string

_ReadBoard = Annotated[
    list[str],
    Field(
        description="This is the position as the server understood it. A digit is an open cell, "
        "`X` is an opened mine, and `*` is any other cell."
    ),
]


class Advice(Cell):
    """Advice names the best cell to reveal in a position, and explains why. Flags do not affect the
    choice."""

    mine_probability: float
    """This is the chance that the cell holds a mine. It is 0 unless `technique` is `guess`."""
    technique: Annotated[
        str, open_string("This is the simplest way to prove that the cell is safe.", Technique)
    ]
    evidence: list[Cell]
    """These are the open cells whose numbers the proof uses. A front end should highlight them."""
    explanation: str
    """This gives the reason in plain words, in the language that `Accept-Language` asks for."""
    pattern: Annotated[
        str | None,
        open_string(
            "This is the pattern that the explanation names, or null if it names none.", Pattern
        ),
    ]
    reduced: bool
    """This is true if `pattern` appears only after known mines are subtracted from the numbers."""
    win_chance: float | None
    """This is the exact chance of winning with perfect play. It is given only for a guess in a
    position that is small enough to search completely, and is otherwise null. The search assumes
    one life and mines that never move. So the chance is also null in a forgiving game, and while
    more than one life is left."""


class Hint(Advice):
    """A hint names the best cell to reveal next in a game. Flags do not affect the choice."""

    flagged: bool
    """This is true if the cell has a flag. `explanation` then begins by saying to remove it."""
    version: int
    """This is the game's version after the hint was logged."""


class PositionAdvice(Advice):
    """This is the advice for a position that you sent."""

    board: _ReadBoard


class Analysis(Reply):
    """An analysis gives the exact chance of a mine in each cell. It assumes that every layout of
    mines that fits the open cells is equally likely."""

    safe: list[Cell]
    """These unopened cells are certainly safe."""
    mines: list[Cell]
    """These cells are certainly mines. The list includes mines that were opened."""
    probabilities: list[list[float | None]]
    """`probabilities[row][col]` is the chance of a mine in that cell. It is null for an open safe
    cell, and 1 for an opened mine."""
    board: _ReadBoard


class GameAnalysis(Analysis):
    """This is the analysis of a game's current position."""

    version: int
    """This is the game's version after the analysis was logged."""


class _JudgedMove(Cell):
    mine_probability: float | None
    """This is the chance that the move opens at least one mine. It is null if `verdict` is
    `unknown`."""
    verdict: Annotated[
        str,
        open_string(
            "The verdict says how good the move was. A `needless_guess` took a risk although some "
            "cell was provably safe. A `forced_guess` was made when no cell was provably safe, or "
            "was a coin toss that no later number could settle. A `poor_guess` was also made when "
            "no cell was provably safe, but it was less than three quarters as likely to be safe "
            "as `best`, and it wins less often. A `blunder` was certain to open a mine. The "
            "verdict is `unknown` if judging the move exceeded the solver's work limit. If each "
            "provably safe cell can show only one number, opening those cells would give no "
            "information, so a guess is judged as if they were already open.",
            Verdict,
        ),
    ]
    technique: Annotated[
        str | None,
        open_string(
            "For a `safe` move, this is the simplest technique that proves the cell. For a chord, "
            "it is the hardest of the techniques that its cells need. It is null for any other "
            "verdict, and if finding it would exceed the work limit.",
            Technique,
        ),
    ]
    win_chance: float | None
    """For a guess, this is the exact chance of winning with perfect play, starting with this move.
    It is null for any other move, and under the same conditions as a hint's `win_chance`."""
    explanation: str | None
    """This says why the move got its verdict, in the language that `Accept-Language` asks for. It
    is null for a `safe` move."""
    evidence: list[Cell]
    """For a `blunder`, these are the open cells whose numbers prove the mine. A front end should
    highlight them. The list is empty for any other verdict. It is also empty if the proof needs
    only the total number of mines, or would exceed the work limit."""
    best: Advice | None
    """This is what a hint would have advised before this move. If a guess is judged as if the safe
    cells were open, this is the hint for the position with those cells open. It is null for a
    `safe` move. It is also null for moves that the review could not reach within its work limit,
    and such a move is never called a `poor_guess`."""


class ReviewedMove(_JudgedMove):
    """This is one reveal or chord, judged by what the player could know at the time."""

    version: int
    can_practise: bool
    """This is true if `POST /v1/puzzles` makes a puzzle from this move, when you send the game's id
    as `from_game` together with this `version`."""


class PositionVerdict(_JudgedMove):
    """This is the verdict on revealing one cell in a position, as a review would give it."""

    board: _ReadBoard


class Review(Reply):
    """A review judges each move of a finished game."""

    loss: Annotated[
        str | None,
        open_string(
            "A loss is `unlucky` if the losing move was a forced guess, and `avoidable` if it was "
            "a mistake. This is null if the game was not lost, or if that move's verdict is "
            "`unknown`.",
            Loss,
        ),
    ]
    zini: int | None
    """This is the board's greedy ZiNi, which estimates how many clicks a player who knew the mines
    would need to clear it with flags and chords. It is null while the mines are hidden, or if
    computing it would exceed the work limit."""
    islands: int | None
    """This is the number of islands. An island is a connected group of numbers that touch no zero,
    where diagonal neighbours count as connected. It is null while the mines are hidden, or if
    computing it would exceed the work limit."""
    moves: list[ReviewedMove]


def advice_fields(
    hint: SolverHint, language: Language, *, exploded_as_flags: bool = False
) -> dict[str, Any]:
    return {
        **hint._asdict(),
        **hint.point._asdict(),
        "evidence": cell_list(hint.evidence),
        "explanation": language.say(explain(hint, exploded_as_flags=exploded_as_flags)),
    }


def move_fields(move: JudgedMove, language: Language) -> dict[str, Any]:
    words = explain_move(move)
    return {
        "row": move.point.row,
        "col": move.point.col,
        "mine_probability": move.mine_probability,
        "verdict": move.verdict,
        "technique": move.technique,
        "win_chance": move.win_chance,
        "explanation": words and language.say(words),
        "evidence": cell_list(move.proof.evidence) if move.proof else [],
        "best": move.best and advice_fields(move.best, language),
    }


def position_verdict(view: View, move: JudgedMove, language: Language) -> PositionVerdict:
    return PositionVerdict(**move_fields(move, language), board=view.without_marks().board)


def analysis_fields(odds: SolverAnalysis) -> dict[str, Any]:
    return odds._asdict() | {"safe": cell_list(odds.safe), "mines": cell_list(odds.mines)}


def cell_list(points: list[Point]) -> list[Cell]:
    return [Cell(row=row, col=col) for row, col in points]
