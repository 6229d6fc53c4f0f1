"""Counts the rows that come before given positions in a list that is sorted by a time."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from sqlalchemy import BigInteger, ColumnElement, Connection, bindparam, func, select, tuple_

# A time, and the values that break a tie.
Key = TypeVar("Key", bound=tuple[int, ...])


class RankCounter:
    """An index must hold the columns of `condition`, and then those of `order`."""

    def __init__(self, condition: ColumnElement[bool], order: Sequence[ColumnElement[int]]) -> None:
        time, *tie_breakers = order
        self._names = [f"up_to_{index}" for index in range(len(order))]
        up_to_time, *up_to_rest = (bindparam(name, type_=BigInteger) for name in self._names)
        count = select(func.count()).where(condition)
        # Comparing whole keys would take several times as long, so only ties are compared that way.
        self._faster = count.where(time >= bindparam("from_ms"), time < up_to_time)
        self._tied = count.where(time == up_to_time, tuple_(*tie_breakers) <= tuple_(*up_to_rest))

    def count_up_to(
        self, connection: Connection, parameters: Mapping[str, object], positions: Iterable[Key]
    ) -> dict[Key, int]:
        """For each position, the rows at or before it. Together they read the index once."""
        counts = {}
        faster = from_ms = 0
        for position in sorted(set(positions)):
            bound = {**parameters, **dict(zip(self._names, position, strict=True))}
            faster += connection.execute(self._faster, bound | {"from_ms": from_ms}).scalar_one()
            counts[position] = faster + connection.execute(self._tied, bound).scalar_one()
            from_ms = position[0]
        return counts
