"""Reads tournaments and their standings as replies. Nothing here reads a game."""

import math
from collections.abc import Iterator
from statistics import NormalDist
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, bindparam, func, select

from service.db.bitsets import unpack
from service.db.connections import read_snapshot
from service.db.ranks import PageRequest, RankedList
from service.db.tables import players, tournament_entrants
from service.features.tournaments import entrants, repository
from service.features.tournaments.repository import TournamentRow
from service.features.tournaments.schemas import (
    Tournament,
    TournamentStanding,
    TournamentStandings,
    TournamentTotals,
)
from service.runtime import clock
from service.web.paging import BIGINT, CursorFormat

# This is the multiple of the standard deviation that gives a 95% confidence interval.
_Z = NormalDist().inv_cdf(0.975)


class EntrantKey(NamedTuple):
    """Standings are sorted by these columns of an entrant. A cursor holds them as its position."""

    wins_missing: int
    time_ms: int
    key: int


CURSORS = CursorFormat("e", EntrantKey, BIGINT, BIGINT, BIGINT)

_ORDER = list(tournament_entrants.c[EntrantKey._fields])
# A ban is read from the player's own row rather than copied to the entrant, so it needs no job.
_IS_LISTED = (
    (tournament_entrants.c.tournament_key == bindparam("tournament_key"))
    & (players.c.id == tournament_entrants.c.player_id)
    & ~players.c.banned
    & players.c.deleted_at.is_(None)
)
_RANKED = RankedList(_IS_LISTED, _ORDER, tournament_entrants.c.player_id, EntrantKey._make)
_COUNT = select(func.count()).where(_IS_LISTED)
_ROWS = select(
    *tournament_entrants.c["key", "player_id", "dealt", "won", "time_ms", "unfinished"],
    *players.c["name", "bot"],
).where(_IS_LISTED)


def describe(connection: Connection, tournament: TournamentRow) -> Tournament:
    options, now = tournament.options, clock.now_ms()
    start = None if options.start is None else options.grid.point(options.start)._asdict()
    return Tournament.model_validate(
        tournament._asdict()
        | {
            "status": tournament.status(now),
            "preset": options.preset,
            "rows": tournament.height,
            "cols": tournament.width,
            "start": start,
            "now": now,
            "entrants": connection.scalar(_COUNT, {"tournament_key": tournament.key}),
        }
    )


def read_tournament(connection: Connection, tournament_id: str) -> Tournament:
    return describe(connection, repository.require(connection, tournament_id))


def read_page(
    connection: Connection, tournament_id: str, request: PageRequest[EntrantKey]
) -> TournamentStandings:
    # All queries read one snapshot, so that the page, the total and the caller's rank agree.
    with read_snapshot(connection):
        which = {"tournament_key": repository.require(connection, tournament_id).key}
        page = _RANKED.page(connection, which, request)
        ranked = list(enumerate(page.keys, page.first_rank))
        keys = [each.key for _, each in filter(None, [*ranked, page.mine])]
        found = connection.execute(_ROWS.where(tournament_entrants.c.key.in_(keys)), which)
        rows = {row.key: row for row in found}
    return TournamentStandings(
        items=[_standing(rank, rows[each.key]) for rank, each in ranked],
        total=page.total,
        me=page.mine and _standing(page.mine[0], rows[page.mine[1].key]),
        next_cursor=CURSORS.encode(page.next_after),
    )


def read_all(connection: Connection, tournament_id: str) -> Iterator[TournamentStanding]:
    which = {"tournament_key": repository.require(connection, tournament_id).key}
    found = connection.execute(_ROWS.order_by(*_ORDER), which).all()
    return (_standing(rank, row) for rank, row in enumerate(found, 1))


def totals_of(
    connection: Connection, tournament: TournamentRow, player_id: str
) -> TournamentTotals | None:
    """Returns the player's totals, even if they are banned, or None if they have not entered."""
    if (entrant := entrants.find(connection, tournament, player_id)) is None:
        return None
    totals = _totals(entrant.dealt, entrant.unfinished, entrant.won, entrant.time_ms)
    return TournamentTotals.model_validate(totals)


def wilson_interval(won: int, dealt: int) -> tuple[float, float]:
    """Returns the bounds of the 95% Wilson score interval of a win rate.

    >>> [round(bound, 4) for bound in wilson_interval(41, 100)]
    [0.3187, 0.508]
    """
    centre = won + _Z**2 / 2
    margin = _Z * math.sqrt(won * (dealt - won) / dealt + _Z**2 / 4)
    low, high = ((centre + each) / (dealt + _Z**2) for each in (-margin, margin))
    # At the two extremes a bound is exactly 0 or 1, which rounding errors could spoil.
    return (low if won else 0.0), (high if won < dealt else 1.0)


def _standing(rank: int, row: Row[*tuple[Any, ...]]) -> TournamentStanding:
    place = {"rank": rank, "player_id": row.player_id, "name": row.name, "bot": row.bot}
    totals = _totals(row.dealt, unpack(row.unfinished), row.won, row.time_ms)
    return TournamentStanding.model_validate(place | totals)


def _totals(dealt: int, unfinished: int, won: int, time_ms: int) -> dict[str, object]:
    low, high = wilson_interval(won, dealt) if dealt else (None, None)
    return {
        "dealt": dealt,
        "finished": dealt - unfinished.bit_count(),
        "won": won,
        "win_rate": won / dealt if dealt else None,
        "win_rate_low": low,
        "win_rate_high": high,
        "time_ms": time_ms,
    }
