"""The public list of games.

A public player's games carry a `listing`, and only those are in its index. So a page takes the same
time however many private games there are. A challenge's games join the list after it has closed.
Nothing runs at that moment, so those who read the list add them, a step at a time.
"""

from collections.abc import Collection
from functools import cache

from sqlalchemy import (
    ColumnElement,
    Connection,
    Executable,
    bindparam,
    case,
    null,
    select,
    union_all,
    update,
)

from service.db.revisions import mark_changed
from service.db.tables import challenges, entrants, games, players
from service.engine.options import PRESETS, GameOptions, Preset
from service.engine.state import GameState
from service.engine.status import Status
from service.features.games import rows
from service.features.players import repository as player_repository
from service.features.players.repository import PlayerRow
from service.runtime import clock

_CUSTOM = "custom"
_GAMES_PER_STEP = 500
_CHALLENGES_PER_STEP = 20
_AFTER_ALL_KEYS = 2**62

_NEWLY_CLOSED = (
    select(challenges.c.key, challenges.c.listed_to)
    .where(challenges.c.listed_to.is_not(None), challenges.c.closes_at <= bindparam("now"))
    .order_by(challenges.c.closes_at.desc())
    .limit(_CHALLENGES_PER_STEP)
)


def has_size_of(preset: Preset) -> ColumnElement[bool]:
    size = PRESETS[preset]
    return (
        (games.c.height == size.rows) & (games.c.width == size.cols) & (games.c.mines == size.mines)
    )


def is_unsealed(now: int) -> ColumnElement[bool]:
    return now >= rows.SEALED_UNTIL


def listing_of(options: GameOptions, owner: PlayerRow | None) -> str | None:
    return str(options.preset or _CUSTOM) if _is_listed(owner) else None


def relist_some(player_id: str, connection: Connection, before: int | None) -> int | None:
    """Brings some of a player's games in line with their profile, newest first.

    Returns the key to continue before, or None at the end. Each step reads the profile anew, so
    two changes that overlap still end in the later one's state.
    """
    is_listed = _is_listed(player_repository.lock_by_id(connection, player_id, shared=True))
    owned = select(games.c.key).where(
        games.c.player_id == player_id, games.c.key < (before or _AFTER_ALL_KEYS)
    )
    keys = list(connection.scalars(owned.order_by(games.c.key.desc()).limit(_GAMES_PER_STEP)))
    chosen = games.c.key.in_(keys)
    _set_listed(
        connection, chosen & is_unsealed(clock.now_ms()) if is_listed else chosen, is_listed
    )
    return keys[-1] if len(keys) == _GAMES_PER_STEP else None


def has_newly_unsealed(connection: Connection, now: int) -> bool:
    return connection.execute(_NEWLY_CLOSED, {"now": now}).first() is not None


def list_some_unsealed(connection: Connection, now: int) -> None:
    """Lists some games of challenges that have closed. Two nodes may take the same step."""
    room, public_ids = _GAMES_PER_STEP, []
    progress: dict[int, str | None] = {}
    for key, listed_to in connection.execute(_NEWLY_CLOSED, {"now": now}).all():
        found = connection.execute(
            select(entrants.c.player_id, entrants.c.game_id, players.c.public & ~players.c.banned)
            .join(players)
            .where(entrants.c.challenge_key == key, entrants.c.player_id > listed_to)
            .order_by(entrants.c.player_id)
            .limit(room)
        ).all()
        public_ids += [game_id for _, game_id, is_listed in found if is_listed]
        room -= len(found)
        progress[key] = None if room else found[-1].player_id
        if not room:
            break
    if progress:
        _set_listed(connection, games.c.id.in_(public_ids), True)
        listed_to = case(progress, value=challenges.c.key)
        mark_changed(connection, challenges.c.key.in_(progress), listed_to=listed_to)


def _set_listed(connection: Connection, chosen: ColumnElement[bool], is_listed: bool) -> None:
    listing = case(*((has_size_of(each), each.value) for each in Preset), else_=_CUSTOM)
    wrong = games.c.listing.is_(None) if is_listed else games.c.listing.is_not(None)
    locked = select(games.c.key).where(chosen, wrong)
    locked = locked.order_by(games.c.id).with_for_update(key_share=True)
    relisting = update(games).where(games.c.key.in_(locked))
    connection.execute(relisting.values(listing=listing if is_listed else null()))


def public_page(
    connection: Connection,
    statuses: Collection[Status],
    preset: Preset | None,
    before: int | None,
    limit: int,
) -> tuple[list[tuple[GameState, str | None]], int | None]:
    """Games with their players' names, newest first, and the key that the next page is before."""
    query = _page_query(frozenset(statuses or Status), preset)
    found = connection.execute(
        query, {"before": before or _AFTER_ALL_KEYS, "count": limit + 1}
    ).all()
    page = found[:limit]
    # A player who has just gone private is hidden at once, before `relist_some` gets to all games.
    listed = [(rows.game_from(row[3:]), row[0]) for row in page if row[1] and not row[2]]
    return listed, rows.key_of(page[-1]) if len(found) > limit else None


@cache
def _page_query(statuses: frozenset[Status], preset: Preset | None) -> Executable:
    # The index is in order only within one listing and one status, so take the newest of each.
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


def _is_listed(owner: PlayerRow | None) -> bool:
    return owner is not None and owner.public and not owner.banned
