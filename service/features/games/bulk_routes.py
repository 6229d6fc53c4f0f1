"""Defines the route that plays many games in one request."""

from typing import Annotated

from fastapi import APIRouter

from service.errors import Code
from service.features.games.bulk_schemas import BulkItem, BulkMoves, BulkResult
from service.features.games.bulk_service import BulkService, GameBatch, PlayedBatch
from service.features.games.move_schemas import moves_of
from service.features.players.auth import OptionalToken
from service.languages import Language
from service.web.language import ReplyLanguage
from service.web.routing import JsonRoute, examples, long_running, problems, provide

router = APIRouter(prefix="/v1", tags=["Moves"], route_class=JsonRoute)

_BULKS = examples(
    {
        "One game, whose id you fill in": {
            "games": [
                {"id": "paste-a-game-id", "moves": [{"action": "reveal", "row": 0, "col": 0}]}
            ]
        }
    }
)


@router.post(
    "/moves",
    operation_id="playBulkMoves",
    summary="Play many games at once",
    responses=problems(Code.UNAVAILABLE),
)
@long_running
async def play_bulk_moves(
    body: Annotated[BulkMoves, _BULKS],
    bulk: Annotated[BulkService, provide(BulkService)],
    token: OptionalToken,
    language: ReplyLanguage,
) -> BulkResult:
    """Plays a batch of moves in each of up to 256 games. This is the fastest way for a bot to play.

    Each game's moves follow the rules of a batch in *Play numbered moves, or a batch*. So unless
    the game's owner is a bot, the game becomes unranked, and a win does not count in a challenge or
    a tournament. A `forgiving` game is refused as `not_classic`.

    The answer is 200 even if some batches are refused, so check the `error` of each item. One
    game's refusal does not affect the others.

    The request is not one transaction. After a 503 or a lost reply, some games may have been
    played. If you give each game its `expected_version`, you can safely send the request again. A
    game that the first request changed then gets `version_conflict` or `game_over`, and its item
    shows the game as it is now.
    """
    body.check()
    batches = [
        GameBatch(each.id, moves_of(each.moves), each.expected_version) for each in body.games
    ]
    return BulkResult(items=[_item(each, language) async for each in bulk.play(batches, token)])


def _item(played: PlayedBatch, language: Language) -> BulkItem:
    game_id, game, applied, refusal = played
    error = refusal and {
        "code": refusal.code,
        "detail": language.say(refusal.detail),
        "move_index": refusal.extra.get("move_index"),
    }
    brief = game and {
        "id": game.id,
        "status": game.status,
        "version": game.version,
        "board": game.view.board,
        "mines": game.options.mines,
        "safe_left": game.safe_left,
        "lives_left": game.lives_left,
    }
    return BulkItem.model_validate(
        {"id": game_id, "applied": applied, "error": error, "game": brief}
    )
