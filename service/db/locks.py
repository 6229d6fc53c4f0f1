"""Defines the lock order, which keeps transactions on PostgreSQL from deadlocking.

A write takes its locks in this order: the match queue, used ID tokens, games, players, challenges,
ratings, tournaments, puzzles. It locks all the rows that it needs from one table in a single
statement, which `locking` builds.

Some locks cover other tables too. The lock on a player covers their tokens, results and training.
The lock on a game covers its log and its seats. The lock on a challenge covers its entrants.
The lock on a tournament covers its entrants, invitations and boards.

Jobs and idempotency keys come last. A transaction that has locked one of their rows must not wait
for any other table.

PostgreSQL itself takes one lock out of order. When a transaction updates the same row twice,
PostgreSQL checks the row's foreign keys again. For example, settling a match updates an entrant
twice, which takes a `FOR KEY SHARE` lock on the entrant's player. Only renaming a player and
deleting a player's row conflict with that lock. So those two writes must never wait for a
challenge, a rating or a tournament.

In a batch of unrelated writes, only the first write may wait for a lock. See `operations.py`.
"""

from typing import Any, TypeVar

from sqlalchemy import Select, Table

Query = TypeVar("Query", bound=Select[*tuple[Any, ...]])


def locking(query: Query, table: Table, *, shared: bool = False) -> Query:
    """Makes the query lock its rows of `table` in the order of their ids.

    Always let the database sort the ids, because Python's order can differ from the collation's.
    """
    return query.order_by(table.c.id).with_for_update(of=table, read=shared, key_share=not shared)
