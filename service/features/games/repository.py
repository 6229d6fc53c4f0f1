"""Holds the queries on games and their logs. The SQL that saves a move is in `update_sql`."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    bindparam,
    delete,
    func,
    insert,
    literal,
    select,
    update,
)

from service.db.list_parameter import one_of
from service.db.locks import locking
from service.db.tables import games, moves, seats
from service.engine.grid import CellIndex
from service.engine.log import Action, Entry
from service.engine.state import GameState, Owner, Transition
from service.engine.status import UnrankedReason
from service.features.games import rows, update_sql
from service.features.games.listing import GameFilter, has_size_of, is_listable
from service.features.games.schemas import game_not_found
from service.runtime import clock

_GAMES = select(*rows.GAME_COLUMNS)
_BY_ID = _GAMES.where(games.c.id == bindparam("id"))
_BY_IDS = _GAMES.where(one_of(games.c.id, "ids"))
_ENTRIES = select(*moves.c[rows.ENTRY_COLUMNS]).order_by(moves.c.version)
_INSERT = insert(games).inline()


class LogSlice(NamedTuple):
    entries: list[Entry]
    # For a co-op game, this maps the entries' seats to player ids. Deleted players are left out.
    seats: dict[int, str]


def add_games(connection: Connection, new: Sequence[GameState], listing: str | None = None) -> None:
    values = [
        rows.fixed_columns(game)._asdict()
        | rows.option_columns(game.options)._asdict()
        | rows.changing_columns(game)._asdict()
        for game in new
    ]
    connection.execute(_INSERT, [each | {"listing": listing} for each in values])


def append_entries(connection: Connection, game_id: str, entries: Sequence[Entry]) -> None:
    """Adds entries to a game's log, and leaves the game itself as it is."""
    key = rows.key_of(_row(connection, game_id))
    update_sql.save(connection, {}, rows.entry_rows(key, entries))


def set_owner(connection: Connection, game_id: str, owner: Owner) -> None:
    owning = update(games).where(games.c.id == game_id)
    connection.execute(owning, {"player_id": owner.id, "bot": owner.bot})


def rows_by_id(connection: Connection, ids: list[str]) -> dict[str, Sequence[Any]]:
    """Returns the games' raw rows by id. `rows.game_from` turns such a row into a game."""
    return {rows.id_of(row): row for row in connection.execute(_BY_IDS, {"ids": ids}).all()}


def load_games(connection: Connection, ids: list[str]) -> dict[str, GameState]:
    return {game_id: rows.game_from(row) for game_id, row in rows_by_id(connection, ids).items()}


def lock_games(connection: Connection, ids: list[str]) -> list[rows.StoredGame]:
    return [rows.stored_game(row) for row in update_sql.lock(connection, ids)]


def save_game(connection: Connection, key: int, transition: Transition) -> GameState:
    """Saves a change to a locked game. Moves are saved in batches instead, by `updates.py`."""
    game, entries = transition
    update_sql.save(connection, {key: rows.changing_columns(game)}, rows.entry_rows(key, entries))
    return game


def log_page(
    connection: Connection, game_id: str, after: int, limit: int
) -> tuple[GameState, LogSlice]:
    row = _row(connection, game_id)
    game = rows.game_from(row)
    return game, entries_after(connection, rows.key_of(row), game, after, limit)


def entries_after(
    connection: Connection, game_key: int, game: GameState, after: int, limit: int
) -> LogSlice:
    # The log only grows, so the entries up to `game.version` match `game`, even if another request
    # has added more since `game` was loaded.
    in_page = moves.c.version.between(after + 1, min(after + limit, game.version))
    entries = _entries(connection, game_key, in_page)
    if not game.members:
        return LogSlice(entries, {})
    taken = select(*seats.c["seat", "player_id"]).where(
        seats.c.game_key == game_key, seats.c.seat.in_({entry.seat for entry in entries})
    )
    owner = game.members[0]
    return LogSlice(entries, {owner.seat: owner.player_id, **dict(connection.execute(taken).all())})


def reveals_and_chords(connection: Connection, game_id: str) -> list[Entry]:
    opens_cells = moves.c.action.in_([Action.REVEAL.value, Action.CHORD.value])
    return _entries(connection, rows.key_of(_row(connection, game_id)), opens_cells)


def first_reveal(connection: Connection, game_id: str) -> CellIndex:
    """Returns the cell of the game's first reveal. The game must have started."""
    reveals = select(moves.c.cell).where(_in_log_of(game_id), moves.c.action == Action.REVEAL.value)
    cell: CellIndex | None = connection.scalar(reveals.order_by(moves.c.version).limit(1))
    if cell is None:
        raise game_not_found()
    return cell


def cell_moves(connection: Connection, game_id: str, up_to: int) -> Iterator[Entry]:
    return map(rows.entry_from, connection.execute(_ENTRIES.where(_is_cell_move(game_id, up_to))))


def copy_cell_moves(connection: Connection, source_id: str, up_to: int, game: GameState) -> None:
    """Copies the source game's cell moves up to version `up_to` into the log of the new `game`.

    The copies are renumbered from 1. The database copies them itself, without sending them here.
    """
    key = connection.execute(select(games.c.key).where(games.c.id == game.id)).scalar_one()
    copied = moves.c["action", "cell", "elapsed_ms", "opened"]
    numbered = select(literal(key), func.row_number().over(order_by=moves.c.version), *copied)
    copying = insert(moves).from_select(
        [moves.c.game_key, moves.c.version, *copied],
        numbered.where(_is_cell_move(source_id, up_to)),
    )
    connection.execute(copying)
    # If the source game was deleted after the caller read it, the copied log does not match `game`.
    if not rows_by_id(connection, [source_id]):
        raise game_not_found()


class Whose(NamedTuple):
    """Holds a query for one player's games, and the indexed column that sorts them by age."""

    query: Select[*tuple[Any, ...]]
    key: ColumnElement[int]

    @classmethod
    def owned_by(cls, player_id: str, *, for_strangers: bool) -> "Whose":
        query = _GAMES.where(games.c.player_id == player_id)
        return cls(
            query.where(is_listable(clock.now_ms())) if for_strangers else query, games.c.key
        )

    @classmethod
    def joined_by(cls, player_id: str) -> "Whose":
        is_in = (seats.c.player_id == player_id) & seats.c.left_as.is_(None)
        return cls(_GAMES.join_from(games, seats).where(is_in), seats.c.game_key)


def page_of(
    connection: Connection, whose: Whose, wanted: GameFilter
) -> tuple[list[GameState], int | None]:
    """Returns a page of games, newest first, and the next page's `before` or None at the end."""
    query, key = whose
    statuses, preset, before, limit = wanted
    if statuses:
        query = query.where(games.c.status.in_(sorted({status.value for status in statuses})))
    if preset is not None:
        query = query.where(has_size_of(preset))
    if before is not None:
        query = query.where(key < before)
    found = connection.execute(query.order_by(key.desc()).limit(limit + 1)).all()
    page = found[:limit]
    next_before = rows.key_of(page[-1]) if len(found) > limit else None
    return [rows.game_from(row) for row in page], next_before


def remove(connection: Connection, chosen: ColumnElement[bool]) -> list[GameState]:
    """Deletes the `chosen` games, and returns their last states."""
    found = connection.execute(locking(_GAMES.where(chosen), games)).all()
    connection.execute(delete(games).where(games.c.key.in_([rows.key_of(row) for row in found])))
    return [rows.game_from(row) for row in found]


def mark_voided(connection: Connection, game_id: str) -> None:
    voiding = update(games).where(games.c.id == game_id)
    connection.execute(voiding, {"unranked_reason": UnrankedReason.VOIDED.value})


def _row(connection: Connection, game_id: str) -> Sequence[Any]:
    row = connection.execute(_BY_ID, {"id": game_id}).first()
    if row is None:
        raise game_not_found()
    return row


def _in_log_of(game_id: str) -> ColumnElement[bool]:
    return moves.c.game_key == select(games.c.key).where(games.c.id == game_id).scalar_subquery()


def _is_cell_move(game_id: str, up_to: int) -> ColumnElement[bool]:
    return _in_log_of(game_id) & moves.c.cell.is_not(None) & (moves.c.version <= up_to)


def _entries(connection: Connection, game_key: int, condition: ColumnElement[bool]) -> list[Entry]:
    query = _ENTRIES.where(moves.c.game_key == game_key, condition)
    return [rows.entry_from(row) for row in connection.execute(query).all()]
