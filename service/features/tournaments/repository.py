"""Holds the queries on tournaments. Nothing here reads a board or the key that boards come from."""

import secrets
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, insert, select, union, update

from service.db.list_parameter import one_of
from service.db.locks import locking
from service.db.tables import tournament_entrants, tournaments
from service.engine.grid import grid_of
from service.engine.options import BoardSource, FirstClick, GameOptions
from service.errors import Code, Refusal
from service.features.players.repository import PlayerRow
from service.features.tournaments.creation_schemas import Plan
from service.features.tournaments.schemas import TournamentStatus
from service.wording import Message


class TournamentRow(NamedTuple):
    key: int
    id: str
    host_id: str | None
    name: str | None
    height: int
    width: int
    mines: int
    first_click: str
    no_guess: bool
    start: int | None
    boards: int
    counted: int
    same_boards: bool
    seats: int | None
    bots: bool
    opens_at: int
    closes_at: int
    closed_early: bool

    @property
    def options(self) -> GameOptions:
        return GameOptions(
            grid=grid_of(self.height, self.width),
            mines=self.mines,
            first_click=FirstClick(self.first_click),
            no_guess=self.no_guess,
            start=self.start,
            source=BoardSource.TOURNAMENT,
        )

    def is_closed(self, now: int) -> bool:
        return self.closed_early or now >= self.closes_at

    def status(self, now: int) -> TournamentStatus:
        if self.is_closed(now):
            return TournamentStatus.CLOSED
        return TournamentStatus.WAITING if now < self.opens_at else TournamentStatus.OPEN

    def require_not_closed(self, now: int) -> None:
        if self.is_closed(now):
            raise Refusal(Code.TOURNAMENT_CLOSED, Message("This tournament has closed."))

    def require_open(self, now: int) -> None:
        self.require_not_closed(now)
        if now < self.opens_at:
            detail = Message("This tournament has not opened yet. Wait until its `opens_at`.")
            raise Refusal(Code.TOURNAMENT_NOT_OPEN, detail)

    def require_admitted(self, player: PlayerRow) -> None:
        if player.bot and not self.bots:
            raise Refusal(Code.FORBIDDEN, Message("This tournament is not open to bots."))


_TOURNAMENTS = select(*tournaments.c[TournamentRow._fields])
_BY_ID = _TOURNAMENTS.where(tournaments.c.id == bindparam("id"))
_LOCK = locking(_TOURNAMENTS.where(one_of(tournaments.c.id, "ids")), tournaments)


def add(
    connection: Connection, tournament_id: str, host_id: str, plan: Plan, now: int
) -> TournamentRow:
    options, opens_at = plan.options, plan.opens_at or now
    values = {
        "id": tournament_id,
        "host_id": host_id,
        "name": plan.name,
        "height": options.grid.rows,
        "width": options.grid.cols,
        "mines": options.mines,
        "first_click": options.first_click.value,
        "no_guess": options.no_guess,
        "start": options.start,
        "boards": plan.boards,
        "counted": plan.counted,
        "same_boards": plan.same_boards,
        "secret": secrets.token_bytes(32),
        "seats": plan.seats,
        "bots": plan.bots,
        "opens_at": opens_at,
        "closes_at": opens_at + plan.duration_ms,
        "closed_early": False,
    }
    adding = insert(tournaments).returning(*_TOURNAMENTS.selected_columns)
    return TournamentRow._make(connection.execute(adding, values).one())


def require(connection: Connection, tournament_id: str) -> TournamentRow:
    if (row := connection.execute(_BY_ID, {"id": tournament_id}).first()) is None:
        raise tournament_not_found()
    return TournamentRow._make(row)


def lock(connection: Connection, ids: Collection[str]) -> dict[str, TournamentRow]:
    """Locks these tournaments, and returns those that exist by id.

    Every change to a tournament or its entrants takes this lock, and reads the clock only after
    that. So once the host's close is saved, no win can be added and no board dealt on any node.
    """
    found = connection.execute(_LOCK, {"ids": list(ids)}).all()
    return {row.id: TournamentRow._make(row) for row in found}


def lock_one(connection: Connection, tournament_id: str) -> TournamentRow:
    if (tournament := lock(connection, [tournament_id]).get(tournament_id)) is None:
        raise tournament_not_found()
    return tournament


def close(connection: Connection, tournament: TournamentRow, now: int) -> None:
    times = {"opens_at": min(tournament.opens_at, now), "closes_at": min(tournament.closes_at, now)}
    closing = update(tournaments).where(tournaments.c.key == tournament.key)
    connection.execute(closing, times | {"closed_early": True})


def of_player(
    connection: Connection, player_id: str, before: int | None, limit: int
) -> list[TournamentRow]:
    """Returns the player's newest tournaments, hosted or entered, with keys below `before`."""
    # Each of the two queries reads only one page of its index.
    newest_of_each = [
        select(key.label("key"))
        .where(player == player_id, *([] if before is None else [key < before]))
        .order_by(key.desc())
        .limit(limit)
        .subquery()
        .select()
        for player, key in (
            tournaments.c["host_id", "key"],
            tournament_entrants.c["player_id", "tournament_key"],
        )
    ]
    query = _TOURNAMENTS.where(tournaments.c.key.in_(union(*newest_of_each)))
    found = connection.execute(query.order_by(tournaments.c.key.desc()).limit(limit)).all()
    return [TournamentRow._make(row) for row in found]


def tournament_not_found() -> Refusal:
    return Refusal(Code.TOURNAMENT_NOT_FOUND, Message("No tournament has this id."))
