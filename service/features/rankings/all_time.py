"""Reads the all-time leaderboards from the `bests` table, which has each player's best wins."""

from sqlalchemy import Connection, and_, bindparam

from service.db.connections import read_snapshot
from service.db.ranks import PageRequest, RankedList
from service.db.tables import bests
from service.features.rankings.leaderboards import Category, SortKey, describe_page, in_category
from service.features.rankings.measures import Ranking
from service.features.rankings.schemas import Leaderboard

# The parameters of this list are a category's `parameters` and a ranking's `columns`.
BESTS = RankedList(
    and_(in_category(bests), *(bests.c[name] == bindparam(name) for name in Ranking._fields)),
    list(bests.c[SortKey._fields]),
    bests.c.player_id,
    SortKey._make,
)


def leaderboard(
    connection: Connection, category: Category, ranking: Ranking, request: PageRequest[SortKey]
) -> Leaderboard:
    # All the queries read one snapshot, so that the page, the total and the caller's rank agree.
    with read_snapshot(connection):
        page = BESTS.page(connection, category.parameters | ranking.columns, request)
        return describe_page(connection, category, ranking, page, request.player_id)
