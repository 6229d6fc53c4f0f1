"""Changes many games for one request, on the writer's thread.

Such a request waits in the writer's queue as a single item, which is a list of updates. A batch may
end in the middle of that list, because other clients' writes must not wait long. The request then
queues the rest of its list again.
"""

from collections.abc import Callable, Sequence
from itertools import chain, islice
from typing import NamedTuple, Self, TypeAlias

from sqlalchemy import Connection

from service.db.write_queue import BATCH_BUDGET_S, Charged
from service.features.games.updates import UPDATES_PER_BATCH, GameUpdate, Outcome
from service.runtime.request_context import current_context

# These are the outcomes of the first updates of a request's list. There is at least one.
Outcomes: TypeAlias = list[Outcome | BaseException]

# While no other client is playing, a batch may take this long. That is enough for a whole request
# with expert games, which saves several commits.
_LONE_BUDGET_S = 5 * BATCH_BUDGET_S


class BulkUpdate(NamedTuple):
    updates: Sequence[GameUpdate]
    budget_s: float

    @classmethod
    def of(cls, updates: Sequence[GameUpdate]) -> Self:
        return cls(updates, _LONE_BUDGET_S if current_context().is_alone else BATCH_BUDGET_S)


def update_in_bulk(
    update_games: Callable[[Connection, list[GameUpdate], float], list[Charged[Outcome]]],
    connection: Connection,
    requests: list[BulkUpdate],
) -> list[Charged[Outcomes]]:
    waiting = chain.from_iterable(request.updates for request in requests)
    budget_s = min(request.budget_s for request in requests)
    charged = iter(update_games(connection, list(islice(waiting, UPDATES_PER_BATCH)), budget_s))
    parts = (list(islice(charged, len(request.updates))) for request in requests)
    return [
        Charged([each.outcome for each in part], sum(each.cost_s for each in part))
        for part in parts
        if part
    ]
