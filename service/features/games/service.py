"""Reading, listing and deleting games."""

from collections.abc import Collection

from service.engine.status import Status
from service.engine.view import VisibleEntry, VisibleGame
from service.engine.visibility import show_log
from service.features.context import Context
from service.features.games import repository as games
from service.features.players.auth import load_game, load_own_game, require_player, well_formed


async def get_game(context: Context, game_id: str) -> VisibleGame:
    return context.show(await load_game(context, game_id))


async def get_log(
    context: Context, game_id: str, after: int, limit: int
) -> tuple[list[VisibleEntry], int | None]:
    """A page of the log, and the version that the next page comes after."""
    read = context.store.reader.read
    game, entries = await read(games.log_page, well_formed(game_id), after, limit)
    more = after + limit < game.version
    return show_log(game, entries, context.settings.show_mines), after + limit if more else None


async def list_games(
    context: Context,
    token: str | None,
    statuses: Collection[Status],
    before: int | None,
    limit: int,
) -> tuple[list[VisibleGame], int | None]:
    player = await require_player(context, token)
    read = context.store.reader.read
    found, next_before = await read(games.owned_page, player.id, statuses, before, limit)
    return [context.show(game) for game in found], next_before


async def delete_game(context: Context, game_id: str, token: str | None) -> None:
    await load_own_game(context, game_id, token)
    await context.store.writer.run(lambda connection: games.remove(connection, game_id))
