"""Players and their tokens."""

from sqlalchemy import Connection

from service.errors import Code, Refusal
from service.features.context import Context
from service.features.players import repository as players
from service.features.players.auth import hash_of, hold_player, new_id, new_token, require_player
from service.features.players.names import folded
from service.features.players.repository import Player
from service.runtime.clock import now_ms

MAX_TOKENS = 20


async def sign_up(context: Context, name: str | None, bot: bool) -> tuple[Player, str]:
    player, token = Player(new_id(), name, bot, now_ms()), new_token()

    def add(connection: Connection) -> None:
        players.add(connection, player, None if name is None else folded(name), hash_of(token))

    await context.store.writer.run(add)
    return player, token


async def rename(context: Context, token: str | None, name: str) -> Player:
    def set_name(connection: Connection) -> Player:
        player = hold_player(connection, token)
        players.rename(connection, player.id, name, folded(name))
        return player._replace(name=name)

    return await context.store.writer.run(set_name)


async def remove_player(context: Context, token: str | None) -> None:
    player = await require_player(context, token)
    gone = False
    while not gone:
        # In small pieces, with other players' moves in between.
        gone = await context.store.writer.run(
            lambda connection: players.remove_some(connection, player.id)
        )


async def add_token(context: Context, token: str | None) -> str:
    added = new_token()

    def add(connection: Connection) -> None:
        player = hold_player(connection, token)
        if players.count_tokens(connection, player.id) >= MAX_TOKENS:
            raise Refusal(
                Code.TOKEN_LIMIT,
                f"A player has at most {MAX_TOKENS} tokens. "
                "DELETE /v1/players/me/tokens revokes all but yours.",
            )
        players.add_token(connection, player.id, hash_of(added))

    await context.store.writer.run(add)
    return added


async def revoke_other_tokens(context: Context, token: str | None) -> None:
    def revoke(connection: Connection) -> None:
        player = hold_player(connection, token)
        players.revoke_others(connection, player.id, hash_of(token or ""))

    await context.store.writer.run(revoke)
