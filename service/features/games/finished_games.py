"""Stores a game that was played elsewhere, together with its whole log."""

from collections.abc import Iterable
from functools import partial

from sqlalchemy import Connection

from service.db.database import Database
from service.db.idempotency import Attempt, KeyTaken
from service.db.tables import games
from service.engine.log import Entry
from service.engine.state import GameState, Owner
from service.errors import Refusal
from service.features.games import repository
from service.features.players.auth import lock_player
from service.runtime import metrics


async def add_finished_game(
    database: Database,
    game: GameState,
    log_pages: Iterable[list[Entry]],
    token_hash: str | None,
    attempt: Attempt,
) -> GameState:
    """Stores the game, and returns it with its owner. It is put in no public list.

    Each page of the log is a write of its own, so that a long log does not hold up the writer.
    Until the last page is saved, the game has no owner and nobody knows its id, so nobody can see
    it. If the server or its database fails before then, `prune` later removes the game like any
    other that has no owner.
    """

    def save(page: list[Entry], connection: Connection) -> Owner | None:
        if page[0].version == 1:
            repository.add_games(connection, [game])
        repository.append_entries(connection, game.id, page)
        if page[-1].version < game.version:
            return None
        owner = None
        if token_hash is not None:
            player = lock_player(connection, token_hash, shared=True)
            owner = Owner(player.id, player.bot)
            repository.set_owner(connection, game.id, owner)
        attempt.record(connection, game.id)
        return owner

    owner = None
    try:
        for page in log_pages:
            owner = await database.write(partial(save, page))
    except (KeyTaken, Refusal) as error:
        # After a 503, the last write may have been saved, and a repeat must then find the game.
        if isinstance(error, KeyTaken) or error.code.status < 500:
            await database.write(partial(repository.remove, chosen=games.c.id == game.id))
        raise
    metrics.games_created.inc()
    return game._replace(owner=owner)
