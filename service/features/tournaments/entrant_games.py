"""Reads an entrant's games in a tournament. It returns only what a player may see."""

from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, select

from service.db.connections import read_snapshot
from service.db.tables import games
from service.engine.grid import each_cell
from service.engine.view import VisibleGame
from service.errors import Code, Refusal
from service.features.games.public import GAME_COLUMNS, GameStore, stored_game
from service.features.games.schemas import game_reply
from service.features.tournaments import entrants, repository
from service.features.tournaments.dealing import DealRequest
from service.features.tournaments.schemas import DealtGames
from service.runtime import clock
from service.runtime.ids import is_id
from service.wording import Message


class GamesRequest(NamedTuple):
    tournament_id: str
    caller_id: str
    # This is the entrant whose games the host asks for. It is None for the caller's own games.
    player_id: str | None
    # The page has only games whose board number is lower than this. It is None for the first page.
    before: int | None
    limit: int


def oldest_unfinished(
    connection: Connection, store: GameStore, request: DealRequest
) -> DealtGames | None:
    """Returns the reply to a deal, or None if the caller needs another board first."""
    player_id = request.caller.player.id
    with read_snapshot(connection):
        tournament = repository.require(connection, request.tournament_id)
        entrant = entrants.require(connection, tournament, player_id)
        if not entrant.unfinished and entrant.dealt < tournament.boards:
            return None
        numbers = list(islice(each_cell(entrant.unfinished), request.wanted))
        query = _games_of(tournament.id, player_id).where(games.c.board_number.in_(numbers))
        found = connection.execute(query.order_by(games.c.board_number)).all()
    items = [game_reply(store.show(stored_game(row).state)) for row in found]
    return DealtGames(items=items, remaining=tournament.boards - entrant.dealt)


def page(
    connection: Connection, store: GameStore, request: GamesRequest
) -> tuple[list[VisibleGame], int | None]:
    """Returns a page of games, newest first, and the next page's `before` or None at the end."""
    tournament = repository.require(connection, request.tournament_id)
    if (player_id := request.player_id) is None:
        player_id = request.caller_id
    elif tournament.host_id != request.caller_id or not tournament.is_closed(clock.now_ms()):
        detail = Message(
            "Only the host may list an entrant's games, and only after the tournament has closed."
        )
        raise Refusal(Code.FORBIDDEN, detail)
    elif not (is_id(player_id) and entrants.find(connection, tournament, player_id)):
        raise Refusal(Code.PLAYER_NOT_FOUND, Message("That player is not in this tournament."))
    query = _games_of(tournament.id, player_id).order_by(games.c.board_number.desc())
    if request.before is not None:
        query = query.where(games.c.board_number < request.before)
    found = connection.execute(query.limit(request.limit + 1)).all()
    shown = [store.show(stored_game(row).state) for row in found[: request.limit]]
    return shown, shown[-1].board_number if len(found) > request.limit else None


def _games_of(tournament_id: str, player_id: str) -> Select[*tuple[Any, ...]]:
    return select(*GAME_COLUMNS).where(
        games.c.tournament_id == tournament_id, games.c.player_id == player_id
    )
