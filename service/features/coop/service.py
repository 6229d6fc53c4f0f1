"""Invites players to a co-op game, and lets them join and leave."""

from sqlalchemy import Connection

from service.db.database import Database
from service.db.idempotency import Attempt
from service.engine import coop
from service.engine.state import GameState
from service.engine.view import VisibleGame
from service.errors import Code, Refusal
from service.features.coop import repository
from service.features.games.public import GameStore, require_access, save_game
from service.features.games.schemas import game_not_found
from service.features.players.auth import bare_credential, lock_player
from service.features.players.tokens import hash_token, new_invitation_code
from service.runtime import clock
from service.runtime.ids import checked_id
from service.wording import Message


class CoopService:
    """A write here always locks the game before the player, as `db/locks.py` requires."""

    def __init__(self, database: Database, store: GameStore) -> None:
        self._database = database
        self._store = store

    async def invite(self, game_id: str, token_hash: str | None, attempt: Attempt) -> str:
        game = await self._store.load_to_change(game_id, token_hash, owner_only=True)
        if not game.options.coop:
            detail = Message("Only a game that was created with `coop` can have other players.")
            raise self._store.with_game(Refusal(Code.NOT_COOP, detail), game)
        code = new_invitation_code(attempt)

        def replace_invitation(connection: Connection) -> None:
            key, _ = repository.lock_game(connection, game_id)
            repository.set_invitation(connection, key, hash_token(code))
            attempt.record(connection, game_id)

        await self._database.write(replace_invitation)
        return code

    async def invitation_again(self, game_id: str, first: Attempt) -> str:
        """Returns the original invitation code to a request that repeats an idempotency key."""
        code = new_invitation_code(first)
        if hash_token(code) != await self._database.read_by_key(repository.invitation_of, game_id):
            raise Refusal(
                Code.NOT_FOUND, Message("The invitation from this request is no longer valid.")
            )
        return code

    async def join(self, game_id: str, code: str, token_hash: str) -> VisibleGame:
        checked_id(game_id, game_not_found)
        code_hash = hash_token(bare_credential(code.strip()))

        def join(connection: Connection) -> tuple[GameState, GameState]:
            key, game = repository.lock_game(connection, game_id)
            player = lock_player(connection, token_hash, shared=True)
            if game.member(player.id):
                return game, game
            if code_hash != repository.invitation_of(connection, game_id):
                detail = Message(
                    "This invitation is wrong or no longer valid. Ask the game's owner for a new "
                    "one."
                )
                raise Refusal(Code.FORBIDDEN, detail)
            former = repository.former_member(connection, key, player.id)
            with self._store.refusing_with(game):
                joined = coop.join(game, player.id, former, clock.now_ms())
            after = save_game(connection, key, joined)
            repository.save_seat(connection, key, after.members[-1], has_left=False)
            return game, after

        before, after = await self._database.write(join)
        self._store.announce(before, after)
        return self._store.show(after)

    async def remove(self, game_id: str, player_id: str, token_hash: str) -> None:
        """Removes a member from a game. Only the owner may remove someone other than themselves."""
        checked_id(game_id, game_not_found)

        def remove(connection: Connection) -> tuple[GameState, GameState]:
            key, game = repository.lock_game(connection, game_id)
            caller = lock_player(connection, token_hash, shared=True)
            if caller.id != player_id:
                require_access(game, caller, owner_only=True)
            elif game.owner and game.owner.id == player_id:
                detail = Message("The owner cannot leave a game. Resign it, or delete it.")
                raise Refusal(Code.FORBIDDEN, detail)
            if (member := game.member(player_id)) is None:
                raise Refusal(Code.PLAYER_NOT_FOUND, Message("That player is not in this game."))
            if caller.id != player_id:
                # Cancel the invitation, so that the removed player cannot use it to join again.
                repository.set_invitation(connection, key, None)
            repository.save_seat(connection, key, member, has_left=True)
            return game, save_game(connection, key, coop.leave(game, member, clock.now_ms()))

        self._store.announce(*await self._database.write(remove))
