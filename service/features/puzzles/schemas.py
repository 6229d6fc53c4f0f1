"""Defines the request and reply models for puzzles and training."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import Field, StrictInt

from service.engine.view import EXPLODED
from service.features.coach.schemas import (
    Advice,
    PositionVerdict,
    advice_fields,
    cell_list,
    position_verdict,
)
from service.features.games.fields import Cell, Col, Row
from service.features.puzzles.puzzle import PuzzleStatus, VisiblePuzzle
from service.features.puzzles.training import ThemeRecord, next_theme
from service.languages import Language
from service.solver.puzzles import Theme
from service.solver.review import JudgedMove
from service.web.schemas import Reply, RequestBody, any_case, open_string
from service.web.validation import InvalidRequest


class NewPuzzle(RequestBody):
    """These options choose a puzzle. With `{}`, the theme is the `next_theme` of your training, or
    a random theme if you send no token."""

    theme: Annotated[Theme, any_case] | None = None
    from_game: str | None = None
    """Give the `id` of a finished game to get the position just before one of its mistakes. Such a
    puzzle does not count in your training. This field cannot be used with `theme`."""
    version: Annotated[StrictInt, Field(ge=0)] | None = None
    """This selects the mistake in `from_game`. Give the `version` of a move that has
    `can_practise` in the game's review. The default is the last such move."""

    def check(self) -> None:
        if self.from_game is None and self.version is not None:
            raise InvalidRequest.at("/version", "`version` needs `from_game`.")
        if self.from_game is not None and self.theme is not None:
            detail = "`theme` cannot be used with `from_game`. Remove one."
            raise InvalidRequest.at("/theme", detail)


class PuzzleAnswer(RequestBody):
    """An answer names the cell that you would open."""

    row: Row
    col: Col


class Puzzle(Reply):
    """A puzzle shows a position, and asks which cell you would open."""

    id: str
    player_id: str | None
    """This is the owner's id. It is null if the puzzle has no owner, in which case anyone who has
    the puzzle's `id` may answer it."""
    theme: Annotated[str, open_string("The theme is the technique to practise.", Theme)]
    rows: int
    cols: int
    mines: int
    """This is the total number of mines on the board, including flagged and opened ones."""
    board: list[str]
    """The board has one string for each row. A digit is an open cell, and `*` is a closed cell. An
    `X` is a mine that was opened in the game that the puzzle came from. A `#` is a flag on a mine
    that can be proved from one number alone. Puzzles of the theme `single` have no flags."""
    status: Annotated[str, open_string("A puzzle is `open` until it is answered.", PuzzleStatus)]
    created_at: datetime
    answer: Cell | None
    """This is the first answer that was given. It is null while the puzzle is open."""
    answer_verdict: PositionVerdict | None
    """This is what `POST /v1/verdict` says about `answer`. It is null while the puzzle is open."""
    right_cells: list[Cell] | None
    """These are the correct answers, which are all the provably safe cells. In the theme `guess`,
    they are the cells with the best chance of winning. This is null while the puzzle is open."""
    advice: Advice | None
    """This names one of the correct cells, and explains why. It is null while the puzzle is
    open."""


class ThemeProgress(Reply):
    """This summarises your answers in one theme."""

    theme: Annotated[str, open_string("The theme is the technique to practise.", Theme)]
    attempts: int
    solved: int
    recent: list[bool]
    """These are your last five answers in this theme, oldest first. A right answer is true. The
    list is shorter if you have answered fewer than five."""
    mastered: bool
    """This is true if at least four of your last five answers in this theme were right."""


class Training(Reply):
    """Your training is your progress through the puzzle themes."""

    next_theme: Annotated[
        str,
        open_string(
            "This is the first theme that you have not mastered. If you have mastered them all, it "
            "is the theme that you answered longest ago.",
            Theme,
        ),
    ]
    items: list[ThemeProgress]
    """There is one item for every theme, in teaching order."""


def puzzle_fields(
    puzzle: VisiblePuzzle, verdict: JudgedMove | None, language: Language
) -> dict[str, Any]:
    view = puzzle.view
    fields: dict[str, Any] = {
        "id": puzzle.id,
        "player_id": puzzle.player_id,
        "theme": puzzle.theme,
        "rows": view.grid.rows,
        "cols": view.grid.cols,
        "mines": view.mines,
        "board": view.board,
        "status": puzzle.status,
        "created_at": puzzle.created_at,
        "answer_verdict": verdict and position_verdict(view, verdict, language),
        **dict.fromkeys(["answer", "right_cells", "advice"]),
    }
    if puzzle.answer is not None and puzzle.solution is not None:
        right_cells, advice = puzzle.solution
        fields["answer"] = puzzle.answer._asdict()
        fields["right_cells"] = cell_list(view.grid.points(right_cells))
        # A puzzle that an earlier release stored may show its opened mines only as flags.
        as_flags = EXPLODED not in view.symbols
        fields["advice"] = advice_fields(advice, language, exploded_as_flags=as_flags)
    return fields


def training_fields(records: list[ThemeRecord]) -> dict[str, Any]:
    items = [
        ThemeProgress(
            theme=record.theme,
            attempts=record.attempts,
            solved=record.solved,
            recent=record.recent_answers,
            mastered=record.mastered,
        )
        for record in records
    ]
    return {"next_theme": next_theme(records), "items": items}
