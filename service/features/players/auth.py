"""Ids, tokens, and who may change a game."""

import hashlib
import re
import secrets

from sqlalchemy import Connection

from service.engine.state import Game
from service.errors import Code, Refusal
from service.features.context import Context
from service.features.games import repository as games
from service.features.players import repository as players
from service.features.players.repository import Player

ID_FORM = re.compile(r"[A-Za-z0-9_-]{22}")


def new_id() -> str:
    return secrets.token_urlsafe(16)


def new_token() -> str:
    # The prefix tells a token from an id, for people and for secret scanners.
    return "mst_" + secrets.token_urlsafe(32)


def hash_of(token: str) -> str:
    """A token holds 256 random bits, so it needs no salt and no slow hash."""
    return hashlib.sha256(token.encode()).hexdigest()


def well_formed(game_id: str) -> str:
    """Keeps odd text, which a database might refuse, away from it."""
    if not ID_FORM.fullmatch(game_id):
        raise games.not_found()
    return game_id


async def load_game(context: Context, game_id: str) -> Game:
    return await context.store.reader.read(games.get, well_formed(game_id))


async def load_own_game(context: Context, game_id: str, token: str | None) -> Game:
    """The game, if the caller may change it."""
    game = await load_game(context, game_id)
    if game.owner is not None:
        require_owner(game, (await require_player(context, token)).id)
    return game


def require_owner(game: Game, caller_id: str | None) -> None:
    if game.owner is None or game.owner.id == caller_id:
        return
    if caller_id is None:
        raise _unauthorized()
    raise Refusal(Code.FORBIDDEN, "This game belongs to another player. You may only watch it.")


async def find_player(context: Context, token: str | None) -> Player | None:
    if token is None:
        return None
    return await context.store.reader.read(players.by_token, hash_of(token))


async def require_player(context: Context, token: str | None) -> Player:
    player = await find_player(context, token)
    if player is None:
        raise _unauthorized()
    return player


def hold_player(connection: Connection, token: str | None, shared: bool = False) -> Player:
    """For a write: the caller, who stays valid until it is committed."""
    player = None if token is None else players.lock_by_token(connection, hash_of(token), shared)
    if player is None:
        raise _unauthorized()
    return player


def _unauthorized() -> Refusal:
    return Refusal(
        Code.UNAUTHORIZED,
        "The token is missing, unknown or revoked. Send a valid one as "
        "`Authorization: Bearer <token>`; POST /v1/players gives one.",
    )
