"""Moves, what they change, and the log."""

import re
from enum import StrEnum, auto
from typing import Annotated, Any

from pydantic import Field, GetJsonSchemaHandler, StrictInt
from pydantic_core import CoreSchema
from typing_extensions import TypedDict

from service.engine import view
from service.engine.log import Action
from service.errors import Code
from service.features.games.fields import Col, Row
from service.features.games.schemas import Game
from service.web.schemas import FieldCode, Milliseconds, Reply, RequestBody, open_string
from service.web.validation import InvalidRequest

MAX_BATCH = 1_000
MAX_NUMBERED_MOVES = 32

ExpectedVersion = Annotated[
    Annotated[StrictInt, Field(ge=0)] | None,
    Field(
        description="Apply only if the game is at this version, else answer `version_conflict`. "
        "It makes a retry safe. Default: apply at any version."
    ),
]


class MoveAction(StrEnum):
    """The five cell moves."""

    REVEAL = auto()
    CHORD = auto()
    FLAG = auto()
    QUESTION = auto()
    UNFLAG = auto()

    @classmethod
    def _missing_(cls, value: object) -> "MoveAction | None":
        # Any letter case, and spaces around. Unlike a validator, it costs the usual form nothing.
        word = value.strip() if isinstance(value, str) else ""
        return cls.__members__.get(word.upper()) if word.isascii() else None


class CellSymbol(StrEnum):
    """`*` hidden, `#` flagged, `?` question-marked, `0` to `8` open with that many mines around,
    `X` an opened mine. Only after a loss or a resignation: `M` an unflagged mine, `!` a flag on a
    safe cell."""

    HIDDEN = view.HIDDEN
    FLAG = view.FLAG
    QUESTION = view.QUESTION
    ZERO = "0"
    ONE = "1"
    TWO = "2"
    THREE = "3"
    FOUR = "4"
    FIVE = "5"
    SIX = "6"
    SEVEN = "7"
    EIGHT = "8"
    EXPLODED = view.EXPLODED
    MINE = view.MINE
    WRONG_FLAG = view.WRONG_FLAG

    @classmethod
    def __get_pydantic_json_schema__(cls, core: CoreSchema, handler: GetJsonSchemaHandler) -> Any:
        schema = handler(core)
        # Most symbols are not identifiers, so generators need to be told their names.
        handler.resolve_ref_schema(schema)["x-enum-varnames"] = [symbol.name for symbol in cls]
        return schema


class CellMove(RequestBody):
    """The cell to play."""

    row: Row
    col: Col
    expected_version: ExpectedVersion = None


class BatchMove(RequestBody):
    """One move of a batch."""

    action: MoveAction
    row: Row
    col: Col


class Batch(RequestBody):
    """Moves to play in order."""

    moves: Annotated[list[BatchMove], Field(min_length=1, max_length=MAX_BATCH, fail_fast=True)]
    """At most 32 with a `sender`: the oldest that are not confirmed yet."""
    expected_version: ExpectedVersion = None
    sender: Annotated[str, Field(pattern="^[A-Za-z0-9_-]{1,32}$")] | None = None
    """Pick a new one at random whenever you number from 1. It is never shown to anyone. It needs
    `seq`, and cannot be used with `expected_version`."""
    seq: Annotated[StrictInt, Field(ge=1)] | None = None
    """The number of the first of `moves`. A sender numbers its moves in each game from 1."""

    def numbering(self) -> tuple[str, int] | None:
        """The sender and the first number, checked against the other fields."""
        if self.sender is None and self.seq is None:
            return None
        if self.sender is None or self.seq is None:
            missing = "/seq" if self.seq is None else "/sender"
            raise InvalidRequest.at(missing, "Give both `sender` and `seq`.", FieldCode.MISSING)
        if self.expected_version is not None:
            detail = "`expected_version` cannot be used with `sender`. Remove one."
            raise InvalidRequest.at("/expected_version", detail)
        if len(self.moves) > MAX_NUMBERED_MOVES:
            detail = f"With a `sender`, give the oldest {MAX_NUMBERED_MOVES} moves at most."
            raise InvalidRequest.at("/moves", detail, FieldCode.OUT_OF_RANGE)
        return self.sender, self.seq

    @classmethod
    def problem_fields(cls, pointer: str) -> dict[str, object]:
        match = re.match(r"/moves/([0-9]+)", pointer)
        return {"move_index": int(match[1])} if match else {}


# Not a model: one reveal can change ten thousand cells, and dicts are several times cheaper.
class CellChange(TypedDict):
    """A cell and how it looks now."""

    row: int
    col: int
    symbol: CellSymbol


class MoveResult(Game):
    """The game after a move."""

    changed: list[CellChange]
    """Every cell that looks different now, in row order. Empty if the move changed nothing."""


_REFUSALS = (
    Code.OUT_OF_BOUNDS,
    Code.GAME_PAUSED,
    Code.START_REQUIRED,
    Code.MOVE_LIMIT,
    Code.CHALLENGE_NOT_OPEN,
)


class RefusedMove(Reply):
    """A numbered move that the rules refused. Its number is used up: do not send it again."""

    seq: int
    code: Annotated[str, open_string("Why.", _REFUSALS)]


class BatchResult(MoveResult):
    """The game after several moves. `changed` is their net change."""

    applied: int
    """How many moves were taken, idle and refused ones included. Repeats are not counted, nor
    moves after the end of the game."""
    last_seq: int | None
    """The highest number taken from this sender: all up to it are confirmed. If the game is over,
    drop the rest. Null without a `sender`."""
    refused: list[RefusedMove]
    """Those of the moves just taken that were not played. Empty without a `sender`."""


class LogEntry(Reply):
    """One change to a game."""

    version: int
    """The game's version after it."""
    action: Annotated[str, open_string("What was done.", Action)]
    row: int | None
    """Null unless it is a cell move."""
    col: int | None
    elapsed_ms: Milliseconds
    """The game's clock at that moment."""
    changed: list[CellChange]
    player_id: str | None
    """Who did it, joined or left. Null without `coop`, and for a player who was deleted."""


class LogPage(Reply):
    """Log entries, oldest first."""

    items: list[LogEntry]
    next_cursor: str | None
    """Pass it as `cursor` for the next page. Null on the last."""


def change_fields(changes: list[view.ChangedCell]) -> list[dict[str, object]]:
    return [{"row": row, "col": col, "symbol": symbol} for row, col, symbol in changes]


def entry_fields(entry: view.VisibleEntry) -> dict[str, object]:
    return entry._asdict() | {"changed": change_fields(entry.changed)}
