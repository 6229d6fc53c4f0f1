"""The leaderboards of the last day, week and month.

No index can hold each player's best of a period that keeps moving. So the whole order is computed
from the period's wins, and this process keeps it for as long as it is valid.
"""

import threading
import time
from array import array
from bisect import bisect_right
from collections import defaultdict
from contextlib import suppress

from sqlalchemy import Connection, bindparam, func, select

from service.db.connections import read_snapshot
from service.db.tables import results
from service.engine.state import MAX_CLOCK_SKEW_MS
from service.features.rankings.leaderboards import (
    Category,
    PageRequest,
    Ranking,
    SortKey,
    describe_page,
    in_category,
)
from service.runtime import clock

# Up to this many wins, each request checks that they are still the same. With more, the order is
# used without a check until it is `MAX_AGE_S` old.
MAX_CHECKED_WINS = 10_000
MAX_AGE_S = 10.0
_DAY_MS = 86_400_000

_IN_PERIOD = (
    in_category(results),
    results.c.ranked_ms.is_not(None),
    results.c.finished_at.between(bindparam("first"), bindparam("last")),
)
_ORDER = results.c["ranked_ms", "finished_at", "key"]
_SOME = select(*_ORDER).where(*_IN_PERIOD).limit(bindparam("count")).subquery()
# Changes whenever a win enters or leaves the period, by time, deletion, voiding or a ban.
_FINGERPRINT = select(func.count(), *(func.sum(column) for column in _SOME.c))
_NUMBERED = (
    select(
        *_ORDER,
        results.c.player_id,
        func.row_number().over(partition_by=results.c.player_id, order_by=list(_ORDER)).label("n"),
    )
    .where(*_IN_PERIOD)
    .subquery()
)
_BESTS = (
    select(*_NUMBERED.c["ranked_ms", "finished_at", "key", "player_id"])
    .where(_NUMBERED.c.n == 1)
    .order_by(*_NUMBERED.c["ranked_ms", "finished_at", "key"])
)


class _Order:
    """Each player's best win, fastest first. As arrays, 100,000 players take 3 MB."""

    def __init__(self, fingerprint: tuple[int, ...]) -> None:
        self.fingerprint = fingerprint
        self.read_at = time.monotonic()
        self._numbers = array("q")
        self._player_hashes = array("q")

    def append(self, ranked_ms: int, finished_at: int, key: int, player_id: str) -> None:
        self._numbers.extend((ranked_ms, finished_at, key))
        self._player_hashes.append(hash(player_id))

    def __len__(self) -> int:
        return len(self._player_hashes)

    def __getitem__(self, index: int) -> SortKey:
        return SortKey._make(self._numbers[3 * index : 3 * index + 3])

    def index_of(self, player_id: str | None) -> int | None:
        with suppress(ValueError):
            return None if player_id is None else self._player_hashes.index(hash(player_id))
        return None


class PeriodLeaderboards:
    """Its method runs on the reading threads."""

    def __init__(self) -> None:
        self._orders: dict[tuple[Category, int], _Order] = {}
        self._locks: defaultdict[tuple[Category, int], threading.Lock] = defaultdict(threading.Lock)

    def ranking(
        self, connection: Connection, category: Category, days: int, request: PageRequest
    ) -> Ranking:
        # Requests that need the same order wait for one computation of it.
        with self._locks[category, days]:
            order = self._current_order(connection, category, days)
        mine, start = order.index_of(request.player_id), 0
        if request.after is not None:
            start = bisect_right(order, request.after)
        elif request.around_player and mine is not None:
            start = mine // request.limit * request.limit
        page = [order[index] for index in range(start, min(start + request.limit, len(order)))]
        my_place = None if mine is None else (mine + 1, order[mine])
        return describe_page(connection, category, page, start + 1, len(order), my_place)

    def _current_order(self, connection: Connection, category: Category, days: int) -> _Order:
        # It ends now: a result from a clock that was wrong must not stay on the list for months.
        now = clock.now_ms()
        period = {"first": now - days * _DAY_MS + 1, "last": now + MAX_CLOCK_SKEW_MS}
        parameters = category.parameters | period
        with read_snapshot(connection):
            counted = connection.execute(_FINGERPRINT, parameters | {"count": MAX_CHECKED_WINS + 1})
            fingerprint = tuple(counted.one())
            order = self._orders.get((category, days))
            if order is None or not _is_valid(order, fingerprint):
                order = _Order(fingerprint)
                for row in connection.execute(_BESTS, parameters):
                    order.append(*row)
                self._orders[category, days] = order
        return order


def _is_valid(order: _Order, fingerprint: tuple[int, ...]) -> bool:
    if fingerprint[0] > MAX_CHECKED_WINS:
        return time.monotonic() < order.read_at + MAX_AGE_S
    return fingerprint == order.fingerprint
