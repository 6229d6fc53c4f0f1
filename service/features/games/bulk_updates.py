"""Changes many games for one request, on the writer's thread.

Such a request waits in the writer's queue as a single item, which is a list of updates. A
transaction may end in the middle of that list, because other writes must not wait long. The request
then queues the rest of its list again.
"""

from collections.abc import Callable, Sequence
from itertools import chain, islice
from typing import NamedTuple, TypeAlias

from sqlalchemy import Connection

from service.db.write_queue import Charged
from service.features.games.updates import UPDATES_PER_BATCH, GameUpdate, Outcome

# These are the outcomes of a request's updates that fitted in one transaction. The list is
# never empty.
PartialOutcomes: TypeAlias = list[Outcome | BaseException]


class BulkUpdate(NamedTuple):
    updates: Sequence[GameUpdate]
    # The transaction ends once its updates have cost this much.
    budget_s: float


def update_in_bulk(
    update_games: Callable[[Connection, list[GameUpdate], float], list[Charged[Outcome]]],
    connection: Connection,
    requests: list[BulkUpdate],
) -> list[Charged[PartialOutcomes]]:
    waiting = chain.from_iterable(request.updates for request in requests)
    budget_s = min(request.budget_s for request in requests)
    charged = iter(update_games(connection, list(islice(waiting, UPDATES_PER_BATCH)), budget_s))
    parts = (list(islice(charged, len(request.updates))) for request in requests)
    return [
        Charged([each.outcome for each in part], sum(each.cost_s for each in part))
        for part in parts
        if part
    ]
