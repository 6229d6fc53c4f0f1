"""The all-time leaderboard, read from the index of each player's best win."""

from sqlalchemy import BigInteger, Connection, Executable, bindparam, select, tuple_

from service.db.connections import read_snapshot
from service.db.ranks import RankCounter
from service.db.tables import bests
from service.features.rankings.leaderboards import (
    Category,
    PageRequest,
    Ranking,
    SortKey,
    describe_page,
    in_category,
)

_BEFORE_ALL = SortKey(-1, 0, 0)
_AFTER_ALL = SortKey(2**62, 0, 0)

_ORDER = [bests.c[name] for name in SortKey._fields]
_LOW, _HIGH = (
    tuple_(*(bindparam(f"{end}_{name}", type_=BigInteger) for name in SortKey._fields))
    for end in ("low", "high")
)
_WINS = select(*_ORDER).where(in_category(bests))
_OF_PLAYER = _WINS.where(bests.c.player_id == bindparam("player_id"))
_FOLLOWING = _WINS.where(tuple_(*_ORDER) > _LOW).order_by(*_ORDER).limit(bindparam("count"))
_PRECEDING = (
    _WINS.where(tuple_(*_ORDER) < _HIGH)
    .order_by(*(column.desc() for column in _ORDER))
    .limit(bindparam("count"))
)
_RANKS = RankCounter(in_category(bests), _ORDER)


def ranking(connection: Connection, category: Category, request: PageRequest) -> Ranking:
    def wins(query: Executable, **parameters: object) -> list[SortKey]:
        found = connection.execute(query, category.parameters | parameters).all()
        return [SortKey._make(row) for row in found]

    # One snapshot, so that the page, the total and the caller's rank agree.
    with read_snapshot(connection):
        own = wins(_OF_PLAYER, player_id=request.player_id) if request.player_id else []
        mine = own[0] if own else None
        positions = filter(None, (mine, request.after, _AFTER_ALL))
        ranks = _RANKS.count_up_to(connection, category.parameters, positions) | {_BEFORE_ALL: 0}
        after, skipped = request.after or _BEFORE_ALL, ranks[request.after or _BEFORE_ALL]
        if request.after is None and request.around_player and mine and ranks[mine] > request.limit:
            skipped = (ranks[mine] - 1) // request.limit * request.limit
            # Walk back from the caller to the last win of the page before.
            after = wins(_PRECEDING, count=ranks[mine] - skipped, **_bound("high", mine))[-1]
        page = wins(_FOLLOWING, count=request.limit, **_bound("low", after))
        my_place = (ranks[mine], mine) if mine else None
        return describe_page(connection, category, page, skipped + 1, ranks[_AFTER_ALL], my_place)


def _bound(end: str, position: SortKey) -> dict[str, int]:
    return {f"{end}_{name}": value for name, value in position._asdict().items()}
