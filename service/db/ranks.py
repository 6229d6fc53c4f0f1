"""Computes ranks and pages for ordered lists, such as leaderboards, from a database index.

A list is sorted by a tuple of integers, which is called a row's *key*. The lowest key has rank 1.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Executable,
    bindparam,
    func,
    select,
    tuple_,
)

# A key starts with a score that is not negative, such as a time. Its other values break ties.
Key = TypeVar("Key", bound=tuple[int, ...])

_PAST_ALL_SCORES = 2**62


class PageRequest(NamedTuple, Generic[Key]):
    limit: int
    after: Key | None
    player_id: str | None
    # If this is true and `after` is None, the page that holds the player is returned. A player who
    # is not in the list gets the first page.
    around_player: bool


class RankedPage(NamedTuple, Generic[Key]):
    keys: list[Key]
    first_rank: int
    total: int
    # The rank and key of the requested player, or None if the player is not in the list.
    mine: tuple[int, Key] | None

    @property
    def next_after(self) -> Key | None:
        return (
            self.keys[-1] if self.keys and self.first_rank + len(self.keys) <= self.total else None
        )


class RankCounter:
    """Finds ranks by counting the rows that match `condition`, sorted by `order`.

    The table needs an index on the columns of `condition`, followed by the columns of `order`.
    """

    def __init__(self, condition: ColumnElement[bool], order: Sequence[ColumnElement[int]]) -> None:
        score, *tie_breakers = order
        self._names = [f"at_{index}" for index in range(len(order))]
        self._position = [bindparam(name, type_=BigInteger) for name in self._names]
        at_score, *at_rest = self._position
        count = select(func.count()).where(condition)
        # Comparing whole keys takes several times as long as comparing scores. So one query counts
        # the better scores, and another compares the rest of the key only among rows that tie.
        from_score = bindparam("from_score", type_=BigInteger)
        self._better = count.where(score >= from_score, score < at_score)
        self._tied = count.where(score == at_score, tuple_(*tie_breakers) <= tuple_(*at_rest))

    def count_up_to(
        self, connection: Connection, parameters: Mapping[str, object], positions: Iterable[Key]
    ) -> dict[Key, int]:
        """Returns, for each key in `positions`, the number of rows at or before that key.

        Each count continues from the previous one, so the index is scanned only once in all.
        """
        counts = {}
        better = from_score = 0
        for position in sorted(set(positions)):
            bound = {**parameters, **self._at(position), "from_score": from_score}
            better += connection.execute(self._better, bound).scalar_one()
            counts[position] = better + connection.execute(self._tied, bound).scalar_one()
            from_score = position[0]
        return counts

    def _at(self, position: Sequence[int]) -> dict[str, int]:
        return dict(zip(self._names, position, strict=True))


class RankedList(RankCounter, Generic[Key]):
    """A ranked list with one row for each player. Call its methods inside `read_snapshot`."""

    def __init__(
        self,
        condition: ColumnElement[bool],
        order: Sequence[ColumnElement[int]],
        player_id: ColumnElement[str],
        make_key: Callable[[Iterable[int]], Key],
    ) -> None:
        super().__init__(condition, order)
        self._make_key = make_key
        self._before_all, self._after_all = (
            make_key([score] + [0] * (len(order) - 1)) for score in (-1, _PAST_ALL_SCORES)
        )
        keys, key, position = (
            select(*order).where(condition),
            tuple_(*order),
            tuple_(*self._position),
        )
        self._of_player = keys.where(player_id == bindparam("player_id"))
        some = keys.limit(bindparam("count"))
        self._following = some.where(key > position).order_by(*order)
        self._preceding = some.where(key < position).order_by(*(each.desc() for each in order))

    def page(
        self, connection: Connection, parameters: Mapping[str, object], request: PageRequest[Key]
    ) -> RankedPage[Key]:
        def keys(query: Executable, **more: object) -> list[Key]:
            return list(map(self._make_key, connection.execute(query, {**parameters, **more})))

        limit, after = request.limit, request.after or self._before_all
        own = keys(self._of_player, player_id=request.player_id) if request.player_id else []
        positions = filter(None, (*own, request.after, self._after_all))
        ranks = self.count_up_to(connection, parameters, positions) | {self._before_all: 0}
        mine = (ranks[own[0]], own[0]) if own else None
        skipped = ranks[after]
        if request.after is None and request.around_player and mine and mine[0] > limit:
            skipped = (mine[0] - 1) // limit * limit
            # Walk back from the player's row to the last row of the previous page.
            after = keys(self._preceding, count=mine[0] - skipped, **self._at(mine[1]))[-1]
        page = keys(self._following, count=limit, **self._at(after))
        return RankedPage(page, skipped + 1, ranks[self._after_all], mine)

    def rank_and_total(
        self, connection: Connection, parameters: Mapping[str, object], key: Key | None
    ) -> tuple[int | None, int]:
        ranks = self.count_up_to(connection, parameters, filter(None, (key, self._after_all)))
        return None if key is None else ranks[key], ranks[self._after_all]
