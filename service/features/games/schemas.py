"""The request for a new game, and the Game as replies show it."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import Field, StrictBool, StrictInt
from pydantic.json_schema import SkipJsonSchema

from service.engine.grid import CellIndex, Grid, grid_of
from service.engine.options import (
    MAX_SEED,
    MAX_SIDE,
    PRESETS,
    BoardSource,
    FirstClick,
    GameOptions,
    Preset,
    Size,
    max_mines,
)
from service.engine.status import Status, UnrankedReason
from service.engine.view import VisibleGame
from service.errors import Code, Refusal
from service.features.games.fields import Cell, Col, LayoutRows, Row
from service.web.schemas import (
    BaseProblem,
    FieldCode,
    FieldError,
    Milliseconds,
    Reply,
    RequestBody,
    any_case,
    open_string,
)
from service.web.validation import InvalidRequest

Side = Annotated[StrictInt, Field(ge=1, le=MAX_SIDE)]

_CUSTOM = ("rows", "cols", "mines")


class StartCell(RequestBody):
    """Where a no-guess game begins."""

    row: Row
    col: Col


class NewGame(RequestBody):
    """Every field is optional: `{}` is a beginner game."""

    preset: Annotated[Preset, any_case] | None = None
    """A standard size. Default: `beginner`."""
    rows: Side | None = None
    """A custom size takes `rows`, `cols` and `mines` together, and no `preset`."""
    cols: Side | None = None
    """Part of a custom size."""
    mines: Annotated[StrictInt, Field(ge=1, le=MAX_SIDE**2 - 1)] | None = None
    """Part of a custom size. It must leave one safe cell, or a 3x3 block with `opening`."""
    first_click: Annotated[FirstClick, any_case] | None = None
    """Default: `safe`."""
    protect_flags: StrictBool | None = None
    """True: revealing a flagged cell does nothing. Default: false, which opens the cell."""
    seed: (
        Annotated[StrictInt, Field(ge=0, le=MAX_SEED, json_schema_extra={"format": "int64"})] | None
    ) = None
    """The same seed, size, `first_click` and first cell give the same board in every release."""
    layout: LayoutRows | None = None
    """Your own board, for tests and puzzles: one string per row, `1` for a mine and `0` for none.
    It sets the size and `unprotected`, and can be used with `protect_flags` only."""
    no_guess: StrictBool | None = None
    """True: logic alone solves the board from `start`. It implies `opening`, and cannot be used
    with `seed` or `layout`. Default: false."""
    start: StartCell | None = None
    """With `no_guess` only. Default: the server chooses."""

    def options(self) -> GameOptions:
        """Checks that the fields fit together, and fills in the defaults."""
        source, first_click = self._source_and_first_click()
        size = self._size(first_click) if self.layout is None else _size_of(self.layout)
        grid = grid_of(size.rows, size.cols)
        return GameOptions(
            grid=grid,
            mines=size.mines,
            first_click=first_click,
            protect_flags=bool(self.protect_flags),
            no_guess=bool(self.no_guess),
            start=self._start(grid),
            source=source,
        )

    def _source_and_first_click(self) -> tuple[BoardSource, FirstClick]:
        if self.layout is not None:
            self._forbid_together(
                "layout", "preset", *_CUSTOM, "first_click", "seed", "no_guess", "start"
            )
            return BoardSource.LAYOUT, FirstClick.UNPROTECTED
        if self.no_guess:
            self._forbid_together("no_guess", "seed")
            if self.first_click not in (None, FirstClick.OPENING):
                raise InvalidRequest.at("/first_click", "A no-guess game always has `opening`.")
            return BoardSource.RANDOM, FirstClick.OPENING
        if self.start is not None:
            raise InvalidRequest.at("/start", "`start` needs `no_guess` to be true.")
        source = BoardSource.RANDOM if self.seed is None else BoardSource.SEED
        return source, self.first_click or FirstClick.SAFE

    def _start(self, grid: Grid) -> CellIndex | None:
        if self.start is not None:
            return grid.cell(self.start.row, self.start.col)
        # From the middle, the first opening has room on every side.
        return grid.cell(grid.rows // 2, grid.cols // 2) if self.no_guess else None

    def _size(self, first_click: FirstClick) -> Size:
        if self.preset is not None:
            self._forbid_together("preset", *_CUSTOM)
        missing = [name for name in _CUSTOM if getattr(self, name) is None]
        if len(missing) == len(_CUSTOM):
            return PRESETS[self.preset or Preset.BEGINNER]
        if self.rows is None or self.cols is None or self.mines is None:
            detail = "A custom size needs `rows`, `cols` and `mines` together."
            raise InvalidRequest([_error(name, FieldCode.MISSING, detail) for name in missing])
        limit = max_mines(self.rows, self.cols, first_click)
        if self.mines > limit:
            raise InvalidRequest.at(
                "/mines",
                f"A {self.rows}x{self.cols} board with the first click `{first_click}` holds at "
                f"most {limit} mines. Use fewer mines or a larger board.",
                FieldCode.OUT_OF_RANGE,
            )
        return Size(self.rows, self.cols, self.mines)

    def _forbid_together(self, given: str, *others: str) -> None:
        conflicts = [
            _error(name, FieldCode.INVALID, f"`{name}` cannot be used with `{given}`. Remove one.")
            for name in others
            if (value := getattr(self, name)) is not None and value is not False
        ]
        if conflicts:
            raise InvalidRequest(conflicts)


def _error(field: str, code: FieldCode, detail: str) -> FieldError:
    return FieldError(pointer=f"/{field}", code=code, detail=detail)


def _size_of(layout: list[str]) -> Size:
    size = Size(len(layout), len(layout[0]), sum(row.count("1") for row in layout))
    if not 0 < size.mines < size.rows * size.cols:
        raise InvalidRequest.at("/layout", "A layout needs at least one mine and one safe cell.")
    return size


class Result(Reply):
    """How a finished game was played."""

    bbbv: int
    """The board's 3BV, the fewest reveals that clear it: its openings, plus the numbers that
    touch no zero."""
    solved_bbbv: int
    """The part of `bbbv` that was cleared."""
    openings: int
    """Connected areas of zeros."""
    clicks: int
    """Logged cell moves."""
    bbbv_per_second: float | None
    """`solved_bbbv` per second. Null when the game took 0 ms."""
    efficiency: float
    """`solved_bbbv` divided by `clicks`."""
    idle_clicks: Annotated[int, Field(json_schema_extra={"format": "int64"})] | None
    """Cell moves that changed nothing while the game was `playing`. Null if the game was started
    by a release that did not count them."""
    ioe: float | None
    """The index of efficiency, as players count it: `solved_bbbv` divided by `clicks` plus
    `idle_clicks`. Null when `idle_clicks` is."""


class _Head(Reply):
    id: str
    """Anyone who has the id may watch the game, and play it if it has no owner."""
    status: Status
    version: int
    """Starts at 0 and rises by one with each log entry. Keep the highest that you have seen."""


# A class of its own puts the board near the top of a reply, where a person looks for it.
class _Board(_Head):
    board: list[str]
    """One string per row; `board[row][col]` is a `CellSymbol`."""


class GameSummary(_Head):
    """A game without its board."""

    preset: Annotated[
        str | None, open_string("The preset with this size and mine count, else null.", Preset)
    ]
    rows: int
    cols: int
    mines: int
    first_click: Annotated[str, open_string("How the first reveal is protected.", FirstClick)]
    protect_flags: bool
    """Whether revealing a flagged cell does nothing."""
    no_guess: bool
    """Whether logic alone solves the board from `start`."""
    start: Cell | None
    """Where a no-guess game must begin. Null in other games."""
    flags: int
    """Flags on the board."""
    mines_left: int
    """`mines` minus `flags`. It may be negative."""
    safe_left: int
    """Safe cells that are not open yet."""
    elapsed_ms: Milliseconds
    """The clock at this reply: time since the first reveal, without pauses, until the end."""
    created_at: datetime
    started_at: datetime | None
    """The time of the first reveal."""
    finished_at: datetime | None
    player_id: str | None
    """The owner, who alone may change the game. Null if it has none."""
    ranked: bool
    """Whether a win would enter a leaderboard: true while `unranked_reason` is null."""
    unranked_reason: Annotated[
        str | None,
        open_string("The first reason that applied. Once set, it never changes.", UnrankedReason),
    ]
    hints: int
    """Logged hints and analyses."""
    result: Result | None
    """Null until the game is over. A server that hides mines gives it for wins only."""


class Game(GameSummary, _Board):
    """All that a player may see of a game."""


class GamePage(Reply):
    """A player's games, newest first."""

    items: list[GameSummary]
    next_cursor: str | None
    """Pass it as `cursor` for the next page. Null on the last."""


class PublicGame(GameSummary):
    """A game in the public list."""

    player_name: str | None
    """Null for a guest. It is text from a user: escape it before you put it in a page."""
    updated_at: datetime
    """The time of the last logged change. It tells a game being played from one that was left."""


class PublicGamePage(Reply):
    """The games of public players, newest first."""

    items: list[PublicGame]
    next_cursor: str | None
    """Pass it as `cursor` for the next page. Null on the last."""


class Problem(BaseProblem):
    """An error, in the format of RFC 9457. A 4xx changes nothing."""

    game: Game | SkipJsonSchema[None] = None
    """Only with a 409 about a game: its current state, for you to redraw."""
    move_index: int | SkipJsonSchema[None] = None
    """Only when one move made a batch fail: its index, from 0."""


def game_not_found() -> Refusal:
    return Refusal(Code.GAME_NOT_FOUND, "No game has this id. It may have been deleted.")


def game_fields(game: VisibleGame) -> dict[str, Any]:
    """The fields of `Game`, for it and for the replies that extend it."""
    options = game.options
    return {
        "id": game.id,
        "status": game.status,
        "version": game.version,
        "preset": options.preset,
        "rows": options.grid.rows,
        "cols": options.grid.cols,
        "mines": options.mines,
        "first_click": options.first_click,
        "protect_flags": options.protect_flags,
        "no_guess": options.no_guess,
        "start": None if options.start is None else options.grid.point(options.start)._asdict(),
        "flags": game.flags,
        "mines_left": options.mines - game.flags,
        "safe_left": game.safe_left,
        "elapsed_ms": game.elapsed_ms,
        "created_at": game.created_at,
        "started_at": game.started_at,
        "finished_at": game.finished_at,
        "player_id": game.player_id,
        "ranked": game.unranked_reason is None,
        "unranked_reason": game.unranked_reason,
        "hints": game.hints,
        "result": _result(game),
        "board": game.view.board,
    }


def game_reply(game: VisibleGame) -> Game:
    return Game.model_validate(game_fields(game))


def _result(game: VisibleGame) -> Result | None:
    if game.score is None:
        return None
    solved = game.score.solved_bbbv
    return Result(
        bbbv=game.score.bbbv,
        solved_bbbv=solved,
        openings=game.score.openings,
        clicks=game.clicks,
        bbbv_per_second=solved * 1000 / game.elapsed_ms if game.elapsed_ms else None,
        efficiency=solved / game.clicks,
        idle_clicks=game.idle_clicks,
        ioe=None if game.idle_clicks is None else solved / (game.clicks + game.idle_clicks),
    )
