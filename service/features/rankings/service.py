"""Statistics and leaderboards."""

from service.engine.options import FirstClick, Preset
from service.features.context import Context
from service.features.players.auth import find_player, require_player
from service.features.rankings import leaderboards
from service.features.rankings import repository as results
from service.features.rankings.leaderboards import Board, Ranking
from service.features.rankings.repository import Record
from service.runtime.clock import now_ms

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
