"""Changes many games for one request, on the writer's thread.

Such a request waits in the writer's queue as a single item, which is a list of updates. A batch may
end in the middle of that list, because other clients' writes must not wait long. The request then
queues the rest of its list again.
"""

from collections.abc import Callable, Sequence
from itertools import chain, islice
from typing import TypeAlias

from sqlalchemy import Connection

from service.db.write_queue import Charged
from service.features.games.updates import UPDATES_PER_BATCH, GameUpdate, Outcome

# These are the outcomes of the first updates of a request's list. There is at least one.
Outcomes: TypeAlias = list[Outcome | BaseException]


def update_in_bulk(
    update_games: Callable[[Connection, list[GameUpdate]], list[Charged[Outcome]]],
    connection: Connection,
    requests: list[Sequence[GameUpdate]],
) -> list[Charged[Outcomes]]:
    updates = list(islice(chain.from_iterable(requests), UPDATES_PER_BATCH))
    charged = iter(update_games(connection, updates))
    parts = (list(islice(charged, len(request))) for request in requests)
    return [
        Charged([each.outcome for each in part], sum(each.cost_s for each in part))
        for part in parts
        if part
    ]
