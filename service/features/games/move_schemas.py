"""Defines the requests that play moves, their replies, and the entries of a game's log."""

import re
from enum import StrEnum, auto
from typing import Annotated, Any

from pydantic import Field, GetJsonSchemaHandler, StrictInt, with_config
from pydantic_core import CoreSchema
from typing_extensions import TypedDict

from service.engine import view
from service.engine.log import Action, Move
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
        description="If the game is not at this version, the request is refused with "
        "`version_conflict`. This makes it safe to retry. By default, any version is accepted."
    ),
]


class MoveAction(StrEnum):
    """These are the five moves that can be made on a cell."""

    REVEAL = auto()
    CHORD = auto()
    FLAG = auto()
    QUESTION = auto()
    UNFLAG = auto()

    @classmethod
    def _missing_(cls, value: object) -> "MoveAction | None":
        # This accepts any letter case and surrounding spaces. Unlike a validator, it runs only when
        # the exact spelling does not match, so it does not slow ordinary requests.
        word = value.strip() if isinstance(value, str) else ""
        return cls.__members__.get(word.upper()) if word.isascii() else None


class CellSymbol(StrEnum):
    """A symbol shows the state of one cell.

    - `*` is a hidden cell.
    - `#` is a flag.
    - `?` is a question mark.
    - `0` to `8` is an open cell with that many mines around it.
    - `X` is a mine that was opened.
    - `M` is an unflagged mine. It appears only after a loss or a resignation.
    - `!` is a flag on a safe cell. It appears only after a loss or a resignation.
    """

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
        # Most symbols are not valid identifiers, so client generators need a name for each one.
        handler.resolve_ref_schema(schema)["x-enum-varnames"] = [symbol.name for symbol in cls]
        return schema


class CellMove(RequestBody):
    """This names the cell to play."""

    row: Row
    col: Col
    expected_version: ExpectedVersion = None


# This is a dict rather than a Pydantic model, because one request can have thousands of moves, and
# dicts are cheaper.
@with_config(RequestBody.model_config)
class BatchMove(TypedDict):
    """This is one of several moves in a request."""

    action: MoveAction
    row: Row
    col: Col


class Batch(RequestBody):
    """This request holds several moves, which are played in order."""

    moves: Annotated[list[BatchMove], Field(min_length=1, max_length=MAX_BATCH, fail_fast=True)]
    """The moves to play. With a `sender`, give your oldest unconfirmed moves, 32 at most."""
    expected_version: ExpectedVersion = None
    sender: Annotated[str, Field(pattern="^[A-Za-z0-9_-]{1,32}$")] | None = None
    """A name for your sequence of numbered moves. Pick a new random name whenever you start
    numbering from 1. The name is never shown to anyone. It requires `seq`, and cannot be combined
    with `expected_version`."""
    seq: Annotated[StrictInt, Field(ge=1)] | None = None
    """The number of the first move in `moves`. In each game, a sender numbers its moves from 1."""

    def numbering(self) -> tuple[str, int] | None:
        """Returns `sender` and `seq`, or None for a plain batch. Refuses fields that conflict."""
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


# This is a dict rather than a Pydantic model, because one reveal can change ten thousand cells, and
# dicts are several times cheaper.
class CellChange(TypedDict):
    """This is a cell that has changed, with its new symbol."""

    row: int
    col: int
    symbol: CellSymbol


class MoveResult(Game):
    """This is the game after a move."""

    changed: list[CellChange]
    """Lists every cell that looks different now, in row order. It is empty after an idle move,
    which is a move that changed nothing."""


_REFUSALS = (
    Code.OUT_OF_BOUNDS,
    Code.GAME_PAUSED,
    Code.START_REQUIRED,
    Code.MOVE_LIMIT,
    Code.CHALLENGE_NOT_OPEN,
)


class RefusedMove(Reply):
    """The rules refused this numbered move. Its number is used up, so do not send it again."""

    seq: int
    code: Annotated[str, open_string("The reason why the move was refused.", _REFUSALS)]


class BatchResult(MoveResult):
    """This is the game after several moves. `changed` is the net change of all of them."""

    applied: int
    """The number of moves that the server processed, including moves that changed nothing and
    refused moves. Moves that were already received, and moves after the end of the game, do not
    count."""
    last_seq: int | None
    """The highest move number that the server has processed from this sender. All moves up to it
    are confirmed. If the game is over, drop your later moves. It is null without a `sender`."""
    refused: list[RefusedMove]
    """Lists the moves of this request that the rules refused. It is empty without a `sender`."""


class LogEntry(Reply):
    """A log entry records one change to a game."""

    version: int
    """The game's version after this change."""
    action: Annotated[str, open_string("The kind of change.", Action)]
    row: int | None
    """The row of the cell that was played. `row` and `col` are null if the entry is not a move on a
    cell."""
    col: int | None
    elapsed_ms: Milliseconds
    """The time on the game's clock when the change was made."""
    changed: list[CellChange]
    player_id: str | None
    """In a co-op game, this is the player who acted, joined or left. It is null in other games, and
    if that player has been deleted."""


class LogPage(Reply):
    """This is a page of log entries, oldest first."""

    items: list[LogEntry]
    next_cursor: str | None
    """Pass this as `cursor` to get the next page. It is null on the last page."""


_ACTIONS = {action: Action(action) for action in MoveAction}


def moves_of(sent: list[BatchMove]) -> list[Move]:
    return [Move(_ACTIONS[move["action"]], move["row"], move["col"]) for move in sent]


def change_fields(changes: list[view.ChangedCell]) -> list[dict[str, object]]:
    return [{"row": row, "col": col, "symbol": symbol} for row, col, symbol in changes]


def entry_fields(entry: view.VisibleEntry) -> dict[str, object]:
    return entry._asdict() | {"changed": change_fields(entry.changed)}
