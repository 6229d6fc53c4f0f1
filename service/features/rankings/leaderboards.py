"""Has the code that the all-time leaderboard shares with the daily, weekly and monthly ones.

A leaderboard lists the best ranked win of every player who has a name. It is identified by a
`Category`, a `Ranking` and a period.
"""

from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, and_, bindparam, select

from service.db.ranks import RankedPage
from service.db.tables import games, players, results
from service.engine.options import FirstClick, Preset
from service.features.players.repository import League
from service.features.rankings.measures import RANKINGS, WIN_COLUMNS, Measure, Ranking, win_fields
from service.features.rankings.results import record_id
from service.features.rankings.schemas import Leaderboard, LeaderboardEntry
from service.web.paging import BIGINT, CursorFormat


class Category(NamedTuple):
    """A category is a group of wins that compete with each other on a leaderboard."""

    preset: Preset
    no_guess: bool
    first_click: FirstClick
    league: League

    @property
    def parameters(self) -> dict[str, object]:
        """Returns the bind parameters for a query that uses `in_category`."""
        return {
            "preset": self.preset.value,
            "no_guess": self.no_guess,
            "first_click": self.first_click.value,
            "league": self.league.value,
        }


class SortKey(NamedTuple):
    """Wins are ranked by these fields, in this order. A paging cursor holds one of these keys."""

    score: int
    finished_at: int
    result_key: int


# A score means nothing by another measure, so each measure's cursors have their own letter.
CURSORS = {
    measure: CursorFormat(letter, SortKey, BIGINT, BIGINT, BIGINT)
    for measure, letter in {Measure.TIME: "r", Measure.SPEED: "v", Measure.EFFICIENCY: "f"}.items()
}

_DETAILS = {
    ranking: select(
        ranking.score.label("score"),
        *WIN_COLUMNS,
        *results.c["key", "game_id", "player_id", "league"],
        *players.c["name", "public"],
        games.c.id,
    )
    .join_from(results, players)
    .outerjoin(games, games.c.id == results.c.game_id)
    .where(results.c.key.in_(bindparam("keys", expanding=True)))
    for ranking in RANKINGS
}


def in_category(table: Table) -> ColumnElement[bool]:
    return and_(*(table.c[name] == bindparam(name) for name in Category._fields))


def describe_page(
    connection: Connection,
    category: Category,
    ranking: Ranking,
    page: RankedPage[SortKey],
    caller_id: str | None,
) -> Leaderboard:
    """Builds the reply for a page of wins, by adding each win's player and game.

    Anyone who has a game's id can watch the game, so a private player's game id is shown only to
    that player. The players are read afresh for each page, even if the order of the wins is cached.
    """
    ranked, mine = list(enumerate(page.keys, page.first_rank)), page.mine
    wins = [*ranked, mine] if mine else ranked
    by_key = {win.result_key: (rank, win) for rank, win in wins}
    places: dict[int, LeaderboardEntry] = {}
    for row in connection.execute(_DETAILS[ranking], {"keys": list(by_key)}).all():
        rank, win = by_key[row.key]
        # The wins may come from a cache, so any win that is no longer ranked is left out.
        if (row.score, row.finished_at, row.key) == win and row.league == category.league:
            places[rank] = LeaderboardEntry(
                rank=rank,
                player_id=row.player_id,
                name=row.name,
                public=row.public,
                game_id=row.id if row.public or row.player_id == caller_id else None,
                bbbv=row.bbbv,
                record_id=record_id(row.key, row.game_id),
                **win_fields(row),
            )
    return Leaderboard(
        items=[places[rank] for rank, _ in ranked if rank in places],
        total=page.total,
        me=places.get(mine[0]) if mine else None,
        next_cursor=CURSORS[ranking.measure].encode(page.next_after),
    )
