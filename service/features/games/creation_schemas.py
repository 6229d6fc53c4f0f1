"""The request for a new game, and the fields that it shares with one for a challenge."""

from typing import Annotated, NamedTuple

from pydantic import Field, StrictBool, StrictInt

from service.engine.grid import CellIndex, Grid, grid_of
from service.engine.log import MAX_LOG_ENTRIES
from service.engine.options import (
    MAX_LIVES,
    MAX_SEED,
    MAX_SIDE,
    PRESETS,
    BoardSource,
    Difficulty,
    FirstClick,
    GameOptions,
    Preset,
    Size,
    max_mines,
)
from service.features.games.fields import Col, LayoutRows, Row
from service.web.schemas import FieldCode, RequestBody, any_case
from service.web.validation import FieldFault, InvalidRequest
from service.wording import Plural

Side = Annotated[StrictInt, Field(ge=1, le=MAX_SIDE)]

_CUSTOM = ("rows", "cols", "mines")
_LOG_ENTRIES_PER_GAME = 100


class StartCell(RequestBody):
    """Where the first reveal must be."""

    row: Row
    col: Col


class Replay(NamedTuple):
    game_id: str
    at_version: int | None
    protect_flags: bool | None

    @property
    def cost_in_games(self) -> int:
        """One small request can copy a whole log, so the rate limit counts that too."""
        return 1 + min(self.at_version or 0, MAX_LOG_ENTRIES) // _LOG_ENTRIES_PER_GAME


class ChallengeReplay(NamedTuple):
    challenge_id: str
    protect_flags: bool


class BoardSize(RequestBody):
    preset: Annotated[Preset, any_case] | None = None
    """A standard size. Default: `beginner`."""
    rows: Side | None = None
    """A custom size takes `rows`, `cols` and `mines` together, and no `preset`."""
    cols: Side | None = None
    """Part of a custom size."""
    mines: Annotated[StrictInt, Field(ge=1, le=MAX_SIDE**2 - 1)] | None = None
    """Part of a custom size. It must leave one safe cell, or a 3x3 block with `opening`."""

    def size(self, first_click: FirstClick) -> Size:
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
            size = f"{self.rows}x{self.cols}"
            raise InvalidRequest.at(
                "/mines",
                Plural(
                    "A {size} board with the first click `{first_click}` holds at most {n} mine. "
                    "Use fewer mines or a larger board.",
                    "A {size} board with the first click `{first_click}` holds at most {n} mines. "
                    "Use fewer mines or a larger board.",
                    limit,
                    size=size,
                    first_click=first_click,
                ),
                FieldCode.OUT_OF_RANGE,
            )
        return Size(self.rows, self.cols, self.mines)

    def _forbid_together(self, given: str, *others: str) -> None:
        conflicts = [
            _error(name, FieldCode.INVALID, f"`{name}` cannot be used with `{given}`. Remove one.")
            for name in others
            if getattr(self, name) is not None
        ]
        if conflicts:
            raise InvalidRequest(conflicts)


class NewGame(BoardSize):
    """Every field is optional: `{}` is a beginner game."""

    first_click: Annotated[FirstClick, any_case] | None = None
    """Default: `safe`."""
    protect_flags: StrictBool | None = None
    """True: revealing a flagged cell does nothing. Default: false, which opens the cell."""
    seed: (
        Annotated[StrictInt, Field(ge=0, le=MAX_SEED, json_schema_extra={"format": "int64"})] | None
    ) = None
    """The same seed, size, `first_click` and first cell give the same board in every release.
    Add `start` to give everyone the same board."""
    layout: LayoutRows | None = None
    """Your own board, for tests and puzzles: one string per row, `1` for a mine and `0` for none.
    It sets the size and `unprotected`, and cannot go with other fields that choose a board.

    It may also be one string with line breaks, or rows that are arrays. Cells may have spaces or
    commas between them, and may be `*` or `x` with `.`. A header like `3 4`, a solved grid and MBF
    in hex work too."""
    no_guess: StrictBool | None = None
    """True: logic alone solves the board from `start`. It implies `opening`, and cannot be used
    with `seed` or `layout`. Default: false."""
    difficulty: Annotated[Difficulty, any_case] | None = None
    """With `no_guess` only. It makes the game unranked. Default: any board that needs no guess."""
    start: StartCell | None = None
    """Not with `unprotected`. In a `layout` it must be a safe cell, and makes the first click
    `safe`. Default: the middle with `no_guess`, and otherwise the player's choice."""
    lives: Annotated[StrictInt, Field(ge=1, le=MAX_LIVES)] | None = None
    """Each mine that you open costs one, and stays on the board as `X`. Default: 1. This and the
    next two make a game casual: it is unranked, and counts in no statistic."""
    forgiving: StrictBool | None = None
    """True: a guess that could not be avoided is always safe. Not with `no_guess`.
    Default: false."""
    coop: StrictBool | None = None
    """True: up to 8 players share the board. It needs a token. Default: false."""
    from_game: str | None = None
    """The `id` of a finished game whose mines are visible, to play its board again, unranked.
    It keeps that game's `lives`, and can be used with `at_version` and `protect_flags` only."""
    at_version: Annotated[StrictInt, Field(ge=0)] | None = None
    """With `from_game`: its moves up to this version are already played. One under the `version`
    of a lost game takes back the fatal click. Default: 0."""
    from_challenge: str | None = None
    """The `id` of a challenge that has closed, such as a daily that you missed, to play its board
    unranked. It can be used with `protect_flags` only."""

    def replay(self) -> Replay | ChallengeReplay | None:
        if self.from_challenge is not None:
            self._allow_only("from_challenge", "protect_flags")
            return ChallengeReplay(self.from_challenge, bool(self.protect_flags))
        if self.from_game is None:
            if self.at_version is not None:
                raise InvalidRequest.at("/at_version", "`at_version` needs `from_game`.")
            return None
        self._allow_only("from_game", "at_version", "protect_flags")
        return Replay(self.from_game, self.at_version, self.protect_flags)

    def options(self) -> GameOptions:
        """Checks that the fields fit together, and fills in the defaults."""
        source, first_click = self._source_and_first_click()
        require_no_guess_for(self.difficulty, bool(self.no_guess))
        size = self.size(first_click) if self.layout is None else _size_of(self.layout)
        grid = grid_of(size.rows, size.cols)
        return GameOptions(
            grid=grid,
            mines=size.mines,
            first_click=first_click,
            protect_flags=bool(self.protect_flags),
            no_guess=bool(self.no_guess),
            start=self._start(grid),
            source=source,
            difficulty=self.difficulty,
            lives=self.lives or 1,
            forgiving=bool(self.forgiving),
            coop=bool(self.coop),
        )

    def _allow_only(self, given: str, *allowed: str) -> None:
        others = (name for name in NewGame.model_fields if name not in (given, *allowed))
        self._forbid_together(given, *others)

    def _source_and_first_click(self) -> tuple[BoardSource, FirstClick]:
        if self.layout is not None:
            self._forbid_together("layout", "preset", *_CUSTOM, "first_click", "seed")
            if self.no_guess:
                self._forbid_together("layout", "no_guess")
            return BoardSource.LAYOUT, FirstClick.SAFE if self.start else FirstClick.UNPROTECTED
        if self.no_guess:
            self._forbid_together("no_guess", "seed")
            if self.forgiving:
                self._forbid_together("no_guess", "forgiving")
            if self.first_click not in (None, FirstClick.OPENING):
                raise InvalidRequest.at("/first_click", "A no-guess game always has `opening`.")
            return BoardSource.RANDOM, FirstClick.OPENING
        if self.start is not None and self.first_click is FirstClick.UNPROTECTED:
            raise InvalidRequest.at("/start", "`start` could be a mine with `unprotected`.")
        source = BoardSource.RANDOM if self.seed is None else BoardSource.SEED
        return source, self.first_click or FirstClick.SAFE

    def _start(self, grid: Grid) -> CellIndex | None:
        if self.start is None:
            return middle_of(grid) if self.no_guess else None
        cell = grid.cell(self.start.row, self.start.col)
        if self.layout is not None and self.layout[self.start.row][self.start.col] == "1":
            raise InvalidRequest.at("/start", "`start` is a mine in this layout. Pick a safe cell.")
        return cell


def middle_of(grid: Grid) -> CellIndex:
    """From there, the first opening has room on every side."""
    return grid.cell(grid.rows // 2, grid.cols // 2)


def require_no_guess_for(difficulty: Difficulty | None, no_guess: bool) -> None:
    if difficulty is not None and not no_guess:
        raise InvalidRequest.at("/difficulty", "`difficulty` needs `no_guess` to be true.")


def _error(field: str, code: FieldCode, detail: str) -> FieldFault:
    return FieldFault(f"/{field}", code, detail)


def _size_of(layout: list[str]) -> Size:
    return Size(len(layout), len(layout[0]), sum(row.count("1") for row in layout))
