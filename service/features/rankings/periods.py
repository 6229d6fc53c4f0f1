"""Serves the leaderboards of the last day, week and month.

These periods are sliding windows, so no index can hold each player's best win in them. Instead, we
compute the whole *order*, which is the sorted list of each player's best win in the period. Each
process caches the order for as long as it is valid and there is room for it.
"""

import time
from array import array
from bisect import bisect_right
from collections import OrderedDict
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection, Executable, bindparam, func, select

from service.db.connections import read_snapshot
from service.db.database import Database
from service.db.ranks import PageRequest, RankedPage
from service.db.tables import results
from service.engine.state import MAX_CLOCK_SKEW_MS
from service.features.rankings.leaderboards import Category, SortKey, describe_page, in_category
from service.features.rankings.measures import RANKINGS, Ranking
from service.features.rankings.schemas import Leaderboard
from service.runtime import clock
from service.runtime.single_flight import SingleFlight

# If a period has at most this many wins, every request checks that the cached order is up to date.
# A period with more wins is *large*, and its cached order is used without that check.
MAX_CHECKED_WINS = 10_000
# A request that finds a large order this old still uses it, but starts to recompute it in the
# background. The age is counted from the start of the query that computed the order.
MAX_AGE_S = 10.0
# A large order expires this long after its query ended. Requests then wait for a new order.
_MAX_STALE_S = 60.0
# This deadline is much longer than a request may wait. A slow computation must still finish and
# fill the cache, so that later requests can be answered.
_COMPUTE_DEADLINE_S = 120
# The cached orders have at most this many entries in all, which take 64 MB. The newest order is
# kept even if it is larger.
MAX_CACHED_ENTRIES = 2_000_000
_DAY_MS = 86_400_000
_HASH_BYTES = 8

_IN_PERIOD = (
    in_category(results),
    results.c.ranked_ms.is_not(None),
    results.c.finished_at.between(bindparam("first"), bindparam("last")),
)
_SOME = (
    select(*results.c["ranked_ms", "finished_at", "key"])
    .where(*_IN_PERIOD)
    .limit(bindparam("count"))
    .subquery()
)
# The fingerprint is a count and checksums of the period's wins. It changes whenever a win is added,
# becomes too old, is deleted or is voided, and when a winner is banned. All rankings use the same
# fingerprint, because finding enough wins without flags could mean reading the whole period.
_FINGERPRINT = select(func.count(), *(func.sum(column) for column in _SOME.c))


def _bests_query(ranking: Ranking) -> Executable:
    order = [ranking.score.label("score"), results.c.finished_at, results.c.key]
    place = func.row_number().over(partition_by=results.c.player_id, order_by=order)
    wins = select(*order, results.c.player_id, place.label("place"))
    numbered = wins.where(*_IN_PERIOD, ranking.score.is_not(None)).subquery()
    key = numbered.c["score", "finished_at", "key"]
    return select(*key, numbered.c.player_id).where(numbered.c.place == 1).order_by(*key)


_BESTS = {ranking: _bests_query(ranking) for ranking in RANKINGS}


class _Board(NamedTuple):
    """These values identify the leaderboard of one period."""

    category: Category
    ranking: Ranking
    days: int


class _Order:
    """An order lists each player's best win in a period, best first.

    It is stored in arrays to save memory. An order of 100,000 players takes 3 MB.
    """

    def __init__(self) -> None:
        self.fingerprint: tuple[int, ...] = ()
        self.read_at = self.completed_at = time.monotonic()
        self._numbers = array("q")
        # Searching bytes is many times faster than searching an array of numbers.
        self._player_hashes = bytearray()

    def append(self, score: int, finished_at: int, key: int, player_id: str) -> None:
        self._numbers.extend((score, finished_at, key))
        self._player_hashes += _hash_of(player_id)

    def __len__(self) -> int:
        return len(self._player_hashes) // _HASH_BYTES

    def __getitem__(self, index: int) -> SortKey:
        return SortKey._make(self._numbers[3 * index : 3 * index + 3])

    def index_of(self, player_id: str | None) -> int | None:
        offset = -1 if player_id is None else self._player_hashes.find(_hash_of(player_id))
        return None if offset < 0 else offset // _HASH_BYTES


def _hash_of(player_id: str) -> bytes:
    return hash(player_id).to_bytes(_HASH_BYTES, signed=True)


class PeriodLeaderboards:
    def __init__(self, database: Database) -> None:
        self._database = database
        # The order that was used least recently comes first.
        self._orders = OrderedDict[_Board, _Order]()
        self._computing = SingleFlight[_Order]()
        self._last_refreshed: _Board | None = None

    async def leaderboard(
        self, category: Category, ranking: Ranking, days: int, request: PageRequest[SortKey]
    ) -> Leaderboard:
        board = _Board(category, ranking, days)
        order = await self._current_order(board)
        return await self._database.read(_page, board, order, request)

    async def _current_order(self, board: _Board) -> _Order:
        asked_at = time.monotonic()
        fingerprint = await self._database.read(_fingerprint, board)
        is_large = fingerprint[0] > MAX_CHECKED_WINS
        # The readers' fair queue treats all large orders as one client, so that together they
        # occupy only one of the threads for slow queries. The small orders of a period also share
        # a client, or else asking for every ranking would get a caller six times the share.
        period = (board.category, board.days)
        client = "large leaderboards" if is_large else f"leaderboard {period}"
        compute = partial(self._computing.start, board, client, partial(self._compute, board))
        if (order := self._orders.get(board)) is not None:
            self._orders.move_to_end(board)
        while True:
            if order is not None:
                age_s = asked_at - order.read_at
                if age_s <= 0 or (not is_large and order.fingerprint == fingerprint):
                    return order
                if is_large and asked_at - order.completed_at < _MAX_STALE_S:
                    # Only one order is refreshed in the background at a time. Otherwise a request
                    # that has no order to use could wait behind many refreshes.
                    if age_s >= MAX_AGE_S and not self._computing.is_running(self._last_refreshed):
                        self._last_refreshed = board
                        compute()
                    return order
            compute()
            order = await self._computing.result(board)

    async def _compute(self, board: _Board) -> _Order:
        order = await self._database.read(_read_order, board, deadline_s=_COMPUTE_DEADLINE_S)
        order.completed_at = time.monotonic()
        self._orders[board] = order
        self._orders.move_to_end(board)
        excess = sum(map(len, self._orders.values())) - MAX_CACHED_ENTRIES
        while excess > 0 and len(self._orders) > 1:
            _, dropped = self._orders.popitem(last=False)
            excess -= len(dropped)
        return order


def _wins_of(board: _Board) -> dict[str, object]:
    # The period has an end as well as a start. Otherwise a result that a wrong clock dated in the
    # future could stay on the leaderboard for months.
    now = clock.now_ms()
    period = {"first": now - board.days * _DAY_MS + 1, "last": now + MAX_CLOCK_SKEW_MS}
    return board.category.parameters | period | {"count": MAX_CHECKED_WINS + 1}


def _fingerprint(connection: Connection, board: _Board) -> tuple[int, ...]:
    return tuple(connection.execute(_FINGERPRINT, _wins_of(board)).one())


def _read_order(connection: Connection, board: _Board) -> _Order:
    order, wins = _Order(), _wins_of(board)
    with read_snapshot(connection):
        if connection.dialect.name == "postgresql":
            connection.exec_driver_sql("SET LOCAL statement_timeout = 0")
        order.fingerprint = tuple(connection.execute(_FINGERPRINT, wins).one())
        for row in connection.execute(_BESTS[board.ranking], wins):
            order.append(*row)
    return order


def _page(
    connection: Connection, board: _Board, order: _Order, request: PageRequest[SortKey]
) -> Leaderboard:
    mine, start = order.index_of(request.player_id), 0
    if request.after is not None:
        start = bisect_right(order, request.after)
    elif request.around_player and mine is not None:
        start = mine // request.limit * request.limit
    page = [order[index] for index in range(start, min(start + request.limit, len(order)))]
    my_place = None if mine is None else (mine + 1, order[mine])
    ranked = RankedPage(page, start + 1, len(order), my_place)
    return describe_page(connection, board.category, board.ranking, ranked, request.player_id)
