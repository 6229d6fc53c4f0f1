"""Defines the routes that play one move, play several moves, and read a game's log."""

from typing import Annotated

from fastapi import APIRouter

from service.engine.log import Action, Move
from service.errors import Code
from service.features.games.move_schemas import (
    Batch,
    BatchResult,
    CellMove,
    LogPage,
    MoveResult,
    change_fields,
    entry_fields,
    moves_of,
)
from service.features.games.routes import PLAY_ERRORS, READ_ERRORS, GameId, Games
from service.features.games.schemas import game_fields
from service.features.games.updates import GameRequest
from service.features.players.auth import OptionalToken
from service.web.fast_path import on_fast_path
from service.web.paging import CURSOR, CursorFormat, page_limit
from service.web.routing import JsonRoute, examples, problems

router = APIRouter(prefix="/v1/games", tags=["Moves"], route_class=JsonRoute)

_MOVE_ERRORS = (*PLAY_ERRORS, Code.OUT_OF_BOUNDS, Code.VERSION_CONFLICT, Code.CHALLENGE_NOT_OPEN)
_CURSORS = CursorFormat("m", int, "[0-9]{1,9}")
_BATCHES = examples(
    {
        "A flag and a reveal": {
            "moves": [
                {"action": "flag", "row": 0, "col": 1},
                {"action": "reveal", "row": 0, "col": 0},
            ]
        },
        "A numbered move": {
            "sender": "k3J9x2Lq",
            "seq": 1,
            "moves": [{"action": "reveal", "row": 0, "col": 0}],
        },
    }
)


def _add_move_route(
    action: Action, summary: str, description: str, example_col: int, *codes: Code
) -> None:
    cell = {"row": 0, "col": example_col}
    bodies = examples({"A cell": cell, "Safe to send twice": cell | {"expected_version": 1}})

    @router.post(
        f"/{{id}}/{action}",
        operation_id=action.value,
        summary=summary,
        description=description,
        responses=problems(*_MOVE_ERRORS, *codes),
    )
    @on_fast_path
    async def play(
        game_id: GameId,
        body: Annotated[CellMove, bodies],
        games: Games,
        token: OptionalToken,
    ) -> MoveResult:
        request, move = GameRequest(game_id, token), Move(action, body.row, body.col)
        game, changed, _ = await games.play(request, move, body.expected_version)
        fields = game_fields(game)
        fields["changed"] = change_fields(changed)
        return MoveResult.model_validate(fields)


_add_move_route(
    Action.REVEAL,
    "Reveal a cell",
    "Opens a cell. Opening a mine costs a life, and opening the last safe cell wins the game. "
    "A zero also opens its unflagged neighbours, and so does each zero among them.",
    0,
    Code.START_REQUIRED,
)
_add_move_route(
    Action.FLAG,
    "Flag a cell",
    "Puts a flag on an unopened cell. You may do so before the first reveal. This is not a "
    "toggle, so flagging a flagged cell changes nothing. You do not need flags to win.",
    1,
)
_add_move_route(
    Action.CHORD,
    "Reveal around a number",
    "Reveals all the unflagged neighbours of an open number that has as many flags around it as "
    "it shows. If one of those flags is wrong, this opens a mine. On any other cell, the move "
    "changes nothing.",
    0,
)
_add_move_route(Action.UNFLAG, "Clear a mark", "Takes a flag or a question mark off a cell.", 1)
_add_move_route(
    Action.QUESTION,
    "Question-mark a cell",
    "Puts a question mark on an unopened cell, in place of any flag. It is only a note: all "
    "other moves treat the cell as unmarked.",
    1,
)


@router.post(
    "/{id}/moves",
    operation_id="playMoves",
    summary="Play numbered moves, or a batch",
    responses=problems(*_MOVE_ERRORS, Code.START_REQUIRED, Code.SEQUENCE_GAP),
)
@on_fast_path
async def play_moves(
    game_id: GameId,
    body: Annotated[Batch, _BATCHES],
    games: Games,
    token: OptionalToken,
) -> BatchResult:
    """Plays several moves in order, and stops when the game ends.

    **Numbered moves** are sent with `sender` and `seq`, and are how a front end should play. Number
    your moves from 1. In each request, send all the moves that no reply has confirmed yet, up to
    32. The server plays each number once, however often and in whatever order the requests arrive.
    The reply's `last_seq` confirms all moves up to that number. If the rules refuse a move, it is
    listed in `refused`, and the other moves are still played. The game stays ranked.

    **A batch** is sent without `sender` and `seq`, and has up to 1,000 moves. If one move is
    refused, none is played, and the error's `move_index` says which move it was. Unless the game's
    owner is a bot, a batch makes the game unranked, and its win does not count in a challenge or a
    tournament.

    A request is normally saved in one transaction. In a `forgiving` game, a request that might
    contain a guess is saved one move at a time. Such a batch stops after 10 seconds, or when
    another request, such as a pause, interrupts it. `applied` then says how many moves were played.
    """
    moves = moves_of(body.moves)
    request = GameRequest(game_id, token)
    if numbering := body.numbering():
        game, changed, receipt = await games.play_numbered(request, moves, *numbering)
    else:
        game, changed, receipt = await games.play_batch(request, moves, body.expected_version)
    fields = game_fields(game)
    fields["changed"] = change_fields(changed)
    fields["applied"], fields["last_seq"] = receipt.applied, receipt.last_seq
    fields["refused"] = [{"seq": seq, "code": code} for seq, code in receipt.refused]
    return BatchResult.model_validate(fields)


@router.get(
    "/{id}/moves",
    operation_id="listMoves",
    summary="Read the log",
    responses=problems(*READ_ERRORS),
)
async def list_moves(
    game_id: GameId,
    games: Games,
    limit: Annotated[int, page_limit(100, maximum=1_000)] = 100,
    cursor: Annotated[str | None, CURSOR, _CURSORS.validator] = None,
) -> LogPage:
    """Lists everything that changed the game, oldest first. To replay the game, start from a hidden
    board and apply each entry's `changed`."""
    entries, next_after = await games.log_page(game_id, _CURSORS.decode(cursor) or 0, limit)
    items = [entry_fields(entry) for entry in entries]
    return LogPage.model_validate({"items": items, "next_cursor": _CURSORS.encode(next_after)})
