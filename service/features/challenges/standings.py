"""Reads a challenge and its standings as a caller may see them. Nothing here reads a mine."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, Connection, Row, bindparam, select, tuple_

from service.db.connections import read_snapshot
from service.db.ranks import RankCounter
from service.db.tables import entrants, games, players
from service.engine.status import Status
from service.features.challenges import repository
from service.features.challenges.repository import ChallengeRow
from service.features.challenges.schemas import Challenge, Kind, Standing, Standings
from service.features.games.rows import unpack
from service.features.players.repository import League
from service.runtime import clock
from service.web.paging import BIGINT, CursorFormat

# The `time_ms` of an entrant without a rank. It sorts after every real time, and unlike null it can
# be compared in a cursor.
NO_TIME = 10**17


EVERYONE = (League.PEOPLE, League.BOTS)


class StandingKey(NamedTuple):
    """Standings are in this order. It is also a cursor's position."""

    time_ms: int
    # The challenge's revision at a ranked win, or else at the entry. No two are the same.
    sequence: int


class StandingsRequest(NamedTuple):
    bots: bool | None
    after: StandingKey | None
    limit: int
    player_id: str | None


CURSORS = CursorFormat("s", StandingKey, BIGINT, BIGINT)
_BEFORE_ALL = StandingKey(-1, 0)
_AFTER_ALL = StandingKey(NO_TIME + 1, 0)

ORDER = [entrants.c[name] for name in StandingKey._fields]
_OF_CHALLENGE = entrants.c.challenge_key == bindparam("challenge_key")
_IN_DIVISION = _OF_CHALLENGE & (entrants.c.division == bindparam("division"))
_RANKS = RankCounter(_IN_DIVISION, ORDER)
_ROWS = (
    select(
        *ORDER,
        *entrants.c["player_id", "game_id", "division", "outcome", "safe_left"],
        *players.c["name", "public"],
        *games.c["status", "opened"],
    )
    .join_from(entrants, players)
    # A game in progress is read as it is, so that a move writes nothing but the game.
    .outerjoin(games, (games.c.id == entrants.c.game_id) & entrants.c.outcome.is_(None))
)
_OF_PLAYER = _ROWS.where(_OF_CHALLENGE, entrants.c.player_id == bindparam("player_id"))
_AFTER = tuple_(*(bindparam(name, type_=BigInteger) for name in StandingKey._fields))
_FOLLOWING = (
    _ROWS.where(_IN_DIVISION, tuple_(*ORDER) > _AFTER).order_by(*ORDER).limit(bindparam("count"))
)

_EntrantRow = Row[*tuple[Any, ...]]


def describe(challenge: ChallengeRow, now: int, own_game_id: str | None = None) -> Challenge:
    options = challenge.options
    is_unstarted = challenge.opens_at is None and not challenge.is_closed(now)
    return Challenge.model_validate(
        challenge._asdict()
        | {
            "status": challenge.schedule.status(now),
            "preset": options.preset,
            "rows": challenge.height,
            "cols": challenge.width,
            "start": options.grid.point(challenge.start)._asdict(),
            "closes_at": None if is_unstarted else challenge.closes_at,
            "now": now,
            "entrants": challenge.entrant_count,
            "game_id": own_game_id,
        }
    )


def read_page(connection: Connection, challenge_id: str, request: StandingsRequest) -> Standings:
    # One snapshot, so that the page, the total and the caller's rank agree.
    with read_snapshot(connection):
        if not (challenge := repository.by_ids(connection, [challenge_id]).get(challenge_id)):
            raise repository.challenge_not_found()
        divisions = _divisions(challenge, request.bots)
        found = _following(connection, challenge, divisions, request.after, request.limit + 1)
        own = None
        if request.player_id is not None:
            of_player = {"challenge_key": challenge.key, "player_id": request.player_id}
            own = connection.execute(_OF_PLAYER, of_player).first()
        if own is not None and own.division not in divisions:
            own = None
        page = found[: request.limit]
        # Only winners have a rank, so only they need counting.
        winners = [_key(row) for row in (*page[:1], own) if row and row.time_ms != NO_TIME]
        ranks = _count_up_to(connection, challenge, divisions, [*winners, _AFTER_ALL])
    reader = _Reader(challenge, request.player_id, clock.now_ms())
    first_rank = ranks.get(_key(page[0]), 0) if page else 0
    last = _key(page[-1]) if len(found) > len(page) else None
    return Standings(
        items=[reader.standing(row, rank) for rank, row in enumerate(page, first_rank)],
        total=ranks[_AFTER_ALL],
        me=own and reader.standing(own, ranks.get(_key(own), 0)),
        next_cursor=CURSORS.encode(last),
    )


def leaders(
    connection: Connection, challenge: ChallengeRow, count: int, now: int
) -> list[Standing]:
    """The start of the default list, for a caller without a token."""
    found = _following(connection, challenge, _divisions(challenge, None), None, count)
    reader = _Reader(challenge, None, now)
    return [reader.standing(row, rank) for rank, row in enumerate(found, 1)]


def _divisions(challenge: ChallengeRow, bots: bool | None) -> Sequence[League]:
    if bots is None and challenge.kind != Kind.DAILY:
        return EVERYONE
    return [League.BOTS if bots else League.PEOPLE]


def _following(
    connection: Connection,
    challenge: ChallengeRow,
    divisions: Sequence[League],
    after: StandingKey | None,
    count: int,
) -> list[_EntrantRow]:
    # The index is in order only within one division, so take the first of each.
    bounds = (after or _BEFORE_ALL)._asdict() | {"challenge_key": challenge.key, "count": count}
    found: list[_EntrantRow] = []
    for division in divisions:
        found += connection.execute(_FOLLOWING, bounds | {"division": division.value}).all()
    return sorted(found, key=_key)[:count]


def _count_up_to(
    connection: Connection,
    challenge: ChallengeRow,
    divisions: Sequence[League],
    positions: list[StandingKey],
) -> dict[StandingKey, int]:
    counts = [
        _RANKS.count_up_to(
            connection, {"challenge_key": challenge.key, "division": division.value}, positions
        )
        for division in divisions
    ]
    return {position: sum(each[position] for each in counts) for position in positions}


def _key(row: _EntrantRow) -> StandingKey:
    return StandingKey(row[0], row[1])


class _Reader(NamedTuple):
    """Who reads the standings, and when. That decides which games they may look at."""

    challenge: ChallengeRow
    player_id: str | None
    now: int

    def standing(self, row: _EntrantRow, rank: int) -> Standing:
        time_ms, _, player_id, game_id, _, outcome, safe_left, name, public, status, opened = row
        challenge = self.challenge
        if outcome is None:
            safe_cells = challenge.height * challenge.width - challenge.mines
            safe_left = safe_cells - unpack(opened or b"").bit_count()
        shows_game = player_id == self.player_id or (public and challenge.is_closed(self.now))
        return Standing(
            rank=None if time_ms == NO_TIME else rank,
            time_ms=None if time_ms == NO_TIME else time_ms,
            player_id=player_id,
            name=name,
            # With neither, the player is being deleted, and their games have gone first.
            status=Status(outcome or status or Status.RESIGNED),
            safe_left=safe_left,
            game_id=game_id if shows_game else None,
        )
