"""Maintains and reads the public list of games.

A game is in the list if its `listing` column is set, and the list's index holds only those games.
So reading a page takes the same time however many private games there are. A sealed game, which is
a game in a challenge or a tournament that has not closed, joins the list after the close.
"""

from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Executable,
    bindparam,
    case,
    select,
    union_all,
    update,
)

from service.db import jobs
from service.db.jobs import JobKind
from service.db.locks import locking
from service.db.tables import games, players
from service.engine.options import PRESETS, GameKind, Preset
from service.engine.state import GameState
from service.engine.status import Status
from service.features.games import rows
from service.features.players.repository import PlayerRow
from service.runtime import clock

_CUSTOM = "custom"
GAMES_PER_STEP = 500
_AFTER_ALL_KEYS = 2**62
_UNLISTED_KINDS = (GameKind.COOP.value, GameKind.IMPORTED.value)


class GameFilter(NamedTuple):
    # An empty collection allows every status.
    statuses: Collection[Status]
    preset: Preset | None
    # The page has only games whose key is lower than this. It is None for the first page.
    before: int | None
    limit: int


def has_size_of(preset: Preset) -> ColumnElement[bool]:
    size = PRESETS[preset]
    return (
        (games.c.height == size.rows) & (games.c.width == size.cols) & (games.c.mines == size.mines)
    )


def is_unsealed(now: int) -> ColumnElement[bool]:
    return now >= rows.SEALED_UNTIL


def is_listable(now: int) -> ColumnElement[bool]:
    """Returns the condition for games that strangers may see in a list.

    Anyone who has a game's id can read its board. The board of a sealed game is only for its
    entrant, and the board of a co-op game is only for its members. An imported game may have
    been played by anyone.
    """
    return is_unsealed(now) & games.c.kind.not_in(_UNLISTED_KINDS)


def listing_of(game: GameState, owner: PlayerRow | None) -> str | None:
    is_listed = owner is not None and _shows_games(owner) and game.kind not in _UNLISTED_KINDS
    return str(game.options.preset or _CUSTOM) if is_listed else None


def on_player_change(connection: Connection, before: PlayerRow, after: PlayerRow) -> None:
    if _shows_games(before) != _shows_games(after):
        jobs.enqueue(connection, RELIST_JOB.name, after.id)


def _shows_games(player: PlayerRow) -> bool:
    return player.public and not player.banned


def _relist_some(connection: Connection, player_id: str, before: str) -> str | None:
    """Runs one step of the job that lists or unlists a player's games, newest first.

    `before` is the job's position: the step handles only games with a lower key. The result is the
    next position, or None when the job is done.
    """
    owned = select(games.c.key).where(
        games.c.player_id == player_id, games.c.key < int(before or _AFTER_ALL_KEYS)
    )
    keys = list(connection.scalars(owned.order_by(games.c.key.desc()).limit(GAMES_PER_STEP)))
    relist(connection, games.c.key.in_(keys))
    return str(keys[-1]) if len(keys) == GAMES_PER_STEP else None


def relist(connection: Connection, chosen: ColumnElement[bool]) -> None:
    """Recomputes whether each of the `chosen` games is in the public list.

    That depends on the owner's profile, and on `is_listable`. The profiles are read after the games
    are locked. So if two changes to a profile overlap, the later change wins.
    """
    keys = connection.scalars(locking(select(games.c.key).where(chosen), games)).all()
    is_public = select(players.c.public & ~players.c.banned).where(
        players.c.id == games.c.player_id
    )
    is_listed = is_public.scalar_subquery() & is_listable(clock.now_ms())
    listing = case(*((has_size_of(each), each.value) for each in Preset), else_=_CUSTOM)
    wanted = case((is_listed, listing))
    wrong = update(games).where(games.c.key.in_(keys), games.c.listing.is_distinct_from(wanted))
    connection.execute(wrong.values(listing=wanted))


def public_page(
    connection: Connection, wanted: GameFilter
) -> tuple[list[tuple[GameState, str | None]], int | None]:
    """Returns a page of the public list, and the next page's `before` or None at the end.

    The page has the newest game first, and pairs each game with its owner's name.
    """
    statuses, preset, before, limit = wanted
    query = _page_query(frozenset(statuses or Status), preset)
    found = connection.execute(
        query, {"before": before or _AFTER_ALL_KEYS, "count": limit + 1}
    ).all()
    page = found[:limit]
    # The games of a player who has just become private or been banned are hidden at once, even if
    # the job has not unlisted them all yet. A row starts with `name`, `public` and `banned`.
    listed = [(rows.game_from(row[3:]), row[0]) for row in page if row[1] and not row[2]]
    return listed, rows.key_of(page[-1]) if len(found) > limit else None


@cache
def _page_query(statuses: frozenset[Status], preset: Preset | None) -> Executable:
    # The index is sorted by key only within one listing and one status. So the query takes the
    # newest games of each such pair, and merges them.
    newest_of_each = [
        select(games.c.key)
        .where(games.c.listing == str(listing), games.c.listing.is_not(None))
        .where(games.c.status == status.value, games.c.key < bindparam("before"))
        .order_by(games.c.key.desc())
        .limit(bindparam("count"))
        .subquery()
        .select()
        for listing in ([preset] if preset else [*Preset, _CUSTOM])
        for status in statuses
    ]
    merged = union_all(*newest_of_each).subquery()
    newest = select(merged.c.key).order_by(merged.c.key.desc()).limit(bindparam("count"))
    return (
        select(*players.c["name", "public", "banned"], *rows.GAME_COLUMNS)
        .join_from(games, players)
        .where(games.c.key.in_(newest))
        .order_by(games.c.key.desc())
    )


RELIST_JOB = JobKind("relist_games", _relist_some)
