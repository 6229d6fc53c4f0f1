"""Signing up and changing players, and managing their tokens."""

from collections.abc import Callable, Mapping, Sequence, Set
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection

from service.db.database import Database
from service.errors import Code, Refusal
from service.features.players import auth, repository, tokens
from service.features.players.auth import Caller
from service.features.players.names import BlockedNames
from service.features.players.repository import PlayerRow, TokenRow
from service.runtime import clock, ids
from service.wording import Message


class FollowUp(NamedTuple):
    """Updates a feature's copies of a player's columns, after their change is committed."""

    columns: Set[str]
    # Takes the player's id, and then is a step for `Database.write_in_steps`.
    step: Callable[[str, Connection, int | None], int | None]


class PlayerService:
    def __init__(
        self,
        database: Database,
        blocked_names: BlockedNames,
        *,
        change_listeners: Sequence[Callable[[Connection, PlayerRow, PlayerRow], None]],
        follow_ups: Sequence[FollowUp],
    ) -> None:
        """A listener gets the player before and after a change, inside its transaction."""
        self._database = database
        self._blocked_names = blocked_names
        self._change_listeners = change_listeners
        self._follow_ups = follow_ups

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
            first = TokenRow(tokens.hash_token(token), player.created_at)
            repository.add_token(connection, player.id, first)

        await self._database.write(add)
        return player, token

    async def profile(self, player_id: str) -> PlayerRow:
        player_id = ids.checked_id(player_id, player_not_found)
        player = await self._database.read(repository.by_id, player_id)
        if player is None or player.banned:
            raise player_not_found()
        return player

    async def require_visible(self, player_id: str, token_hash: str | None) -> bool:
        """Refuses unless the caller may see this player's games and statistics.

        Returns whether they are the caller's own.
        """
        caller = await auth.find_player(self._database, token_hash)
        is_own = caller is not None and caller.id == player_id
        if not is_own and not (await self.profile(player_id)).public:
            raise Refusal(Code.FORBIDDEN, Message("This player has not made their profile public."))
        return is_own

    async def update_own(self, caller: Caller, values: Mapping[str, object]) -> PlayerRow:
        if isinstance(name := values.get("name"), str):
            self._blocked_names.check(name)
        return await self.update(
            lambda connection: auth.lock_player(connection, caller.token_hash), values
        )

    async def update(
        self, lock: Callable[[Connection], PlayerRow], values: Mapping[str, object]
    ) -> PlayerRow:
        """Sets columns of the player that `lock` finds."""

        def change(connection: Connection) -> PlayerRow:
            before = lock(connection)
            if values:
                repository.change(connection, before.id, values)
            after = repository.by_id(connection, before.id) or before
            for listener in self._change_listeners:
                listener(connection, before, after)
            return after

        # A listener may rewrite all of the player's wins.
        player = await self._database.write_slowly(change)
        # Also if the value is the same, so that sending it again finishes what a 503 cut short.
        for columns, step in self._follow_ups:
            if columns & values.keys():
                await self._database.write_in_steps(partial(step, player.id))
        return player

    async def tokens_of(self, player_id: str) -> list[TokenRow]:
        return await self._database.read_slowly(repository.tokens_of, player_id)

    async def add_token(self, caller: Caller) -> str:
        token = tokens.new_token()

        def add(connection: Connection) -> None:
            player = auth.lock_player(connection, caller.token_hash)
            if len(repository.tokens_of(connection, player.id)) >= tokens.MAX_TOKENS:
                raise Refusal(
                    Code.TOKEN_LIMIT,
                    Message(
                        "A player has at most {most} tokens. "
                        "DELETE /v1/players/me/tokens revokes all but yours.",
                        most=tokens.MAX_TOKENS,
                    ),
                )
            tokens.issue_token(connection, player.id, token)

        await self._database.write_slowly(add)
        return token

    async def revoke_other_tokens(self, caller: Caller) -> None:
        await self._revoke(caller, lambda token_hash: token_hash != caller.token_hash)

    async def revoke_token(self, caller: Caller, token_id: str) -> None:
        wanted = tokens.token_id(caller.token_hash) if token_id.lower() == "current" else token_id
        if not await self._revoke(caller, lambda token_hash: tokens.token_id(token_hash) == wanted):
            raise Refusal(Code.NOT_FOUND, Message("You have no token with this id."))

    async def _revoke(self, caller: Caller, is_chosen: Callable[[str], bool]) -> int:
        def revoke(connection: Connection) -> int:
            player = auth.lock_player(connection, caller.token_hash, even_if_banned=True)
            own = repository.tokens_of(connection, player.id)
            chosen = [each.hash for each in own if is_chosen(each.hash)]
            repository.revoke_tokens(connection, chosen)
            return len(chosen)

        return await self._database.write_slowly(revoke)


def player_not_found() -> Refusal:
    return Refusal(Code.PLAYER_NOT_FOUND, Message("No player has this id."))
