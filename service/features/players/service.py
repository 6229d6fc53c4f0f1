"""Signing up, changing and deleting players, and managing their tokens."""

from collections.abc import Awaitable, Callable, Mapping, Set

from sqlalchemy import Connection

from service.db.database import Database
from service.db.deletion import WithdrawalListener, delete_part_of_player
from service.errors import Code, Refusal
from service.features.players import auth, repository, tokens
from service.features.players.auth import Caller
from service.features.players.names import BlockedNames
from service.features.players.repository import PlayerRow, TokenRow
from service.runtime import clock, ids
from service.runtime.fair_queue import FairQueue


class PlayerService:
    """`client` is always the address that asks."""

    def __init__(
        self, database: Database, heavy_writes: FairQueue, blocked_names: BlockedNames
    ) -> None:
        # Called with a player before and after a change, inside its transaction.
        self.change_listeners: list[Callable[[Connection, PlayerRow, PlayerRow], None]] = []
        # Called after that, with the player's id, the columns that were set and the client. They
        # may take many transactions.
        self.follow_ups: list[Callable[[str, Set[str], str], Awaitable[None]]] = []
        self.withdrawal_listeners: list[WithdrawalListener] = []
        self._database = database
        self._heavy_writes = heavy_writes
        self._blocked_names = blocked_names

    async def sign_up(
        self, name: str | None, bot: bool, public: bool, token_hash: str | None
    ) -> tuple[PlayerRow, str]:
        """Returns the player and their first token. `token_hash` matters only if it is banned."""
        self._blocked_names.check(name)
        if caller := await auth.find_player(self._database, token_hash):
            auth.refuse_if_banned(caller.banned)
        player = PlayerRow(ids.new_id(), name, bot, clock.now_ms(), public)
        token = tokens.new_token()

        def add(connection: Connection) -> None:
            repository.add(connection, player)
            tokens.issue_token(connection, player.id, token)

        await self._database.write(add)
        return player, token

    async def get(self, player_id: str) -> PlayerRow:
        player = (
            await self._database.read(repository.by_id, player_id) if ids.is_id(player_id) else None
        )
        if player is None:
            raise player_not_found()
        return player

    async def profile(self, player_id: str) -> PlayerRow:
        player = await self.get(player_id)
        if player.banned:
            raise player_not_found()
        return player

    async def require_visible(self, player_id: str, token_hash: str | None) -> bool:
        """Refuses unless the caller may see this player's games and statistics.

        Returns whether they are the caller's own.
        """
        caller = await auth.find_player(self._database, token_hash)
        is_own = caller is not None and caller.id == player_id
        if not is_own and not (await self.profile(player_id)).public:
            raise Refusal(Code.FORBIDDEN, "This player has not made their profile public.")
        return is_own

    async def update_own(
        self, caller: Caller, values: Mapping[str, object], client: str
    ) -> PlayerRow:
        if isinstance(name := values.get("name"), str):
            self._blocked_names.check(name)
        return await self.update(
            lambda connection: auth.lock_player(connection, caller.token_hash), values, client
        )

    async def update(
        self, lock: Callable[[Connection], PlayerRow], values: Mapping[str, object], client: str
    ) -> PlayerRow:
        """Sets columns of the player that `lock` finds."""

        def change(connection: Connection) -> PlayerRow:
            before = lock(connection)
            if values:
                repository.change(connection, before.id, values)
            after = repository.by_id(connection, before.id) or before
            for listener in self.change_listeners:
                listener(connection, before, after)
            return after

        # A listener may rewrite all of the player's wins.
        async with self._heavy_writes.turn(client):
            player = await self._database.write(change)
        # Also if the value is the same, so that sending it again finishes what a 503 cut short.
        for follow_up in self.follow_ups:
            await follow_up(player.id, values.keys(), client)
        return player

    async def delete(self, player_id: str, client: str) -> None:
        def delete_part(connection: Connection) -> bool:
            return delete_part_of_player(connection, player_id, self.withdrawal_listeners)

        # In small steps, with other players' moves in between.
        is_gone = False
        while not is_gone:
            async with self._heavy_writes.turn(client):
                is_gone = await self._database.write(delete_part)

    async def tokens_of(self, player_id: str) -> list[TokenRow]:
        return await self._database.read(repository.tokens_of, player_id)

    async def add_token(self, caller: Caller) -> str:
        token = tokens.new_token()

        def add(connection: Connection) -> None:
            player = auth.lock_player(connection, caller.token_hash)
            if len(repository.tokens_of(connection, player.id)) >= tokens.MAX_TOKENS:
                raise Refusal(
                    Code.TOKEN_LIMIT,
                    f"A player has at most {tokens.MAX_TOKENS} tokens. "
                    "DELETE /v1/players/me/tokens revokes all but yours.",
                )
            tokens.issue_token(connection, player.id, token)

        await self._database.write(add)
        return token

    async def revoke_other_tokens(self, caller: Caller) -> None:
        await self._revoke(caller, lambda token_hash: token_hash != caller.token_hash)

    async def revoke_token(self, caller: Caller, token_id: str) -> None:
        wanted = tokens.token_id(caller.token_hash) if token_id.lower() == "current" else token_id
        if not await self._revoke(caller, lambda token_hash: tokens.token_id(token_hash) == wanted):
            raise Refusal(Code.NOT_FOUND, "You have no token with this id.")

    async def _revoke(self, caller: Caller, is_chosen: Callable[[str], bool]) -> int:
        def revoke(connection: Connection) -> int:
            player = auth.lock_player(connection, caller.token_hash, even_if_banned=True)
            own = repository.tokens_of(connection, player.id)
            chosen = [each.hash for each in own if is_chosen(each.hash)]
            repository.revoke_tokens(connection, chosen)
            return len(chosen)

        return await self._database.write(revoke)


def player_not_found() -> Refusal:
    return Refusal(Code.PLAYER_NOT_FOUND, "No player has this id.")
