"""The five cell moves, batches of them, and the log."""

from typing import Annotated

from fastapi import Request

from service.engine.log import Action, Move
from service.errors import Code
from service.features.games import move_service as playing
from service.features.games import service as games
from service.features.games.move_schemas import (
    Batch,
    BatchResult,
    CellMove,
    LogPage,
    MoveResult,
    change_fields,
)
from service.features.games.schemas import game_fields
from service.web.client_address import context_of, token_of
from service.web.paging import CURSOR, Cursors, limit_of
from service.web.routing import PLAYS_GAME, READS_GAME, Auth, GameId, Router

router = Router("/v1/games", "Moves")

_MOVES = (*PLAYS_GAME, Code.OUT_OF_BOUNDS, Code.VERSION_CONFLICT)
_LOG_CURSORS = Cursors("m", most_digits=9)


def _declare(
    action: Action, summary: str, description: str, cell: tuple[int, int], *codes: Code
) -> None:
    async def move(request: Request, body: CellMove, game_id: GameId) -> MoveResult:
        game, changed = await playing.play(
            context_of(request),
            game_id,
            token_of(request),
            Move(action, body.row, body.col),
            body.expected_version,
        )
        fields = game_fields(game)
        fields["changed"] = change_fields(changed)
        return MoveResult.model_validate(fields)

    example = {"row": cell[0], "col": cell[1]}
    router.operation(
        f"POST /{{id}}/{action}",
        action.value,
        summary,
        *_MOVES,
        *codes,
        auth=Auth.OPTIONAL,
        description=description,
        examples={"A cell": example, "Safe to send twice": example | {"expected_version": 1}},
    )(move)


_declare(
    Action.REVEAL,
    "Reveal a cell",
    "Opens a cell. A mine loses the game, and opening the last safe cell wins it. A zero opens "
    "its neighbours too, and so on; that spread leaves flagged cells shut.",
    (0, 0),
    Code.START_REQUIRED,
)
_declare(
    Action.FLAG,
    "Flag a cell",
    "Puts a flag on an unopened cell, also before the first reveal. It is no toggle: sending it "
    "again changes nothing. Flags play no part in winning.",
    (0, 1),
)
_declare(
    Action.CHORD,
    "Reveal around a number",
    "On an open cell with as many flags around it as its number, reveals all its unflagged "
    "neighbours; a wrong flag then loses the game. Anywhere else it changes nothing.",
    (0, 0),
)
_declare(Action.UNFLAG, "Clear a mark", "Takes a flag or a question mark off a cell.", (0, 1))
_declare(
    Action.QUESTION,
    "Question-mark a cell",
    "Puts a question mark on an unopened cell, in place of any flag. It is only a note: reveals, "
    "chords and spreads treat the cell as unmarked.",
    (0, 1),
)


@router.operation(
    "POST /{id}/moves",
    "playMoves",
    "Play a batch of moves",
    *_MOVES,
    Code.START_REQUIRED,
    auth=Auth.OPTIONAL,
    examples={
        "A flag and a reveal": {
            "moves": [
                {"action": "flag", "row": 0, "col": 1},
                {"action": "reveal", "row": 0, "col": 0},
            ]
        }
    },
)
async def play_moves(request: Request, body: Batch, game_id: GameId) -> BatchResult:
    """Plays up to 1,000 moves in order, in one transaction, and stops when the game ends. If one
    move is refused none is played, and the error has its `move_index`.

    A batch makes the game unranked, unless its owner is a bot.
    """
    moves = [Move(Action(move.action), move.row, move.col) for move in body.moves]
    (game, changed), applied = await playing.play_batch(
        context_of(request), game_id, token_of(request), moves, body.expected_version
    )
    more = {"changed": change_fields(changed), "applied": applied}
    return BatchResult.model_validate(game_fields(game) | more)


@router.operation("GET /{id}/moves", "listMoves", "Read the log", *READS_GAME, Code.INVALID_REQUEST)
async def list_moves(
    request: Request,
    game_id: GameId,
    limit: Annotated[int, limit_of(100, most=1_000)] = 100,
    cursor: Annotated[str | None, CURSOR] = None,
) -> LogPage:
    """Everything that changed the game, oldest first. To replay it, start from a hidden board and
    apply each entry's `changed`."""
    after = _LOG_CURSORS.read(cursor) or 0
    entries, next_after = await games.get_log(context_of(request), game_id, after, limit)
    items = [entry._asdict() | {"changed": change_fields(entry.changed)} for entry in entries]
    return LogPage.model_validate({"items": items, "next_cursor": _LOG_CURSORS.write(next_after)})
