"""Statistics and leaderboards."""

from service.clock import now_ms
from service.engine.rules import FirstClick, Preset
from service.store import leaderboards, results
from service.store.leaderboards import Board, Ranking
from service.store.results import Record
from service.usecases.access import find_player, require_player
from service.usecases.context import Context

_DAY_MS = 86_400_000


async def records_of(context: Context, token: str | None) -> list[Record]:
    player = await require_player(context, token)
    return await context.store.reader.read(results.records, player.id)


async def leaderboard(
    context: Context,
    token: str | None,
    preset: Preset,
    *,
    no_guess: bool,
    first_click: FirstClick | None,
    bots: bool,
    days: int | None,
    limit: int,
) -> Ranking:
    player = await find_player(context, token)
    usual = FirstClick.OPENING if no_guess else FirstClick.SAFE
    board = Board(preset, no_guess, first_click or usual, bots)
    since = None if days is None else now_ms() - days * _DAY_MS
    player_id = None if player is None else player.id
    return await context.store.reader.read(leaderboards.ranking, board, since, limit, player_id)
