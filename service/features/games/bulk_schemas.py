"""Defines the request that plays many games at once, and its reply."""

from typing import Annotated

from pydantic import Field

from service.engine.status import Status
from service.errors import Code
from service.features.games.move_schemas import MAX_BATCH, BatchMove, ExpectedVersion
from service.web.schemas import FieldCode, Reply, RequestBody, open_string
from service.web.validation import InvalidRequest

MAX_BULK_GAMES = 256
MAX_BULK_MOVES = 4_000

_REFUSALS = (
    *(Code.GAME_NOT_FOUND, Code.UNAUTHORIZED, Code.FORBIDDEN, Code.BANNED, Code.NOT_CLASSIC),
    *(Code.OUT_OF_BOUNDS, Code.GAME_OVER, Code.GAME_PAUSED, Code.CHALLENGE_NOT_OPEN),
    *(Code.VERSION_CONFLICT, Code.START_REQUIRED, Code.MOVE_LIMIT),
)


class GameMoves(RequestBody):
    """This is a batch of moves for one game."""

    id: Annotated[str, Field(max_length=100)]
    """The `id` of the game."""
    moves: Annotated[list[BatchMove], Field(min_length=1, max_length=MAX_BATCH, fail_fast=True)]
    """The moves to play, in order. If one of them is refused, none of them is played."""
    expected_version: ExpectedVersion = None


class BulkMoves(RequestBody):
    """This request holds a batch of moves for each of several games."""

    # Each game and each move has three fields. The spare ones let a request that is slightly too
    # large get an error that names its cause.
    max_fields = 3 * (MAX_BULK_GAMES + MAX_BULK_MOVES) + 200

    games: Annotated[
        list[GameMoves], Field(min_length=1, max_length=MAX_BULK_GAMES, fail_fast=True)
    ]
    """Each game may appear only once. The batches may hold up to 4,000 moves in all."""

    def check(self) -> None:
        if (total := sum(len(game.moves) for game in self.games)) > MAX_BULK_MOVES:
            detail = f"These games have {total:,} moves in all. Send {MAX_BULK_MOVES:,} at most."
            raise InvalidRequest.at("/games", detail, FieldCode.OUT_OF_RANGE)
        first_index: dict[str, int] = {}
        for index, game in enumerate(self.games):
            if (first := first_index.setdefault(game.id, index)) != index:
                detail = f"/games/{first} is the same game. Put all its moves in one batch."
                raise InvalidRequest.at(f"/games/{index}/id", detail)


class GameBrief(Reply):
    """This is the part of a game that a program needs to choose its next moves."""

    id: str
    status: Status
    version: int
    """The version starts at 0, and rises by one with each log entry."""
    board: list[str]
    """The board has one string per row. `board[row][col]` is a `CellSymbol`."""
    mines: int
    safe_left: int
    """The number of safe cells that are not open yet."""
    lives_left: int


class BatchError(Reply):
    """This says why a game's batch was refused. None of its moves was played."""

    code: Annotated[str, open_string("The error code that the batch would get alone.", _REFUSALS)]
    detail: str
    """What went wrong, and how to fix it. Its language follows `Accept-Language`."""
    move_index: int | None
    """The index of the move that is at fault, counted from 0 within this game's batch. It is null
    if no one move is at fault."""


class BulkItem(Reply):
    """This is what happened to one game's batch."""

    id: str
    applied: int
    """The number of moves that were played, including those that changed nothing. Moves after the
    end of the game do not count. It is 0 if the batch was refused."""
    error: BatchError | None
    """This is null if the batch was played."""
    game: GameBrief | None
    """The game as it is now, even if the batch was refused. It is null only if no game has this
    id."""


class BulkResult(Reply):
    """This reply has one item for each game, in the order of the request."""

    items: list[BulkItem]
