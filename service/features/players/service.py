"""Signing up, renaming and deleting players, and managing their tokens."""

from sqlalchemy import Connection

from service.db.database import Database
from service.db.deletion import delete_part_of_player
from service.errors import Code, Refusal
from service.features.players import auth, repository
from service.features.players.auth import Caller
from service.features.players.names import folded
from service.features.players.repository import PlayerRow
from service.runtime import clock, ids
from service.runtime.fair_queue import FairQueue

MAX_TOKENS = 20


class PlayerService:
    def __init__(self, database: Database, heavy_writes: FairQueue) -> None:
        self._database = database
        self._heavy_writes = heavy_writes

    async def sign_up(self, name: str | None, bot: bool) -> tuple[PlayerRow, str]:
        """Returns the player and their first token."""
        player, token = PlayerRow(ids.new_id(), name, bot, clock.now_ms()), auth.new_token()

        def add(connection: Connection) -> None:
            repository.add(connection, player, None if name is None else folded(name))
            repository.add_token(connection, player.id, auth.hash_token(token))

        await self._database.write(add)
        return player, token

    async def rename(self, caller: Caller, name: str) -> PlayerRow:
        def set_name(connection: Connection) -> PlayerRow:
            player = auth.lock_player(connection, caller.token_hash)
            repository.rename(connection, player.id, name, folded(name))
            return player._replace(name=name)

        return await self._database.write(set_name)

    async def delete(self, player_id: str, client: str) -> None:
        def delete_part(connection: Connection) -> bool:
            return delete_part_of_player(connection, player_id)

        # In small steps, with other players' moves in between.
        is_gone = False
        while not is_gone:
            async with self._heavy_writes.turn(client):
                is_gone = await self._database.write(delete_part)

    async def add_token(self, caller: Caller) -> str:
        token = auth.new_token()

        def add(connection: Connection) -> None:
            player = auth.lock_player(connection, caller.token_hash)
            if repository.count_tokens(connection, player.id) >= MAX_TOKENS:
                raise Refusal(
                    Code.TOKEN_LIMIT,
                    f"A player has at most {MAX_TOKENS} tokens. "
                    "DELETE /v1/players/me/tokens revokes all but yours.",
                )
            repository.add_token(connection, player.id, auth.hash_token(token))

        await self._database.write(add)
        return token

    async def revoke_other_tokens(self, caller: Caller) -> None:
        def revoke(connection: Connection) -> None:
            player = auth.lock_player(connection, caller.token_hash)
            repository.revoke_other_tokens(connection, player.id, caller.token_hash)

        await self._database.write(revoke)
