"""Reads a player's personal bests, and their ranks on the all-time leaderboards."""

from collections import defaultdict
from itertools import product
from typing import Any

from sqlalchemy import Connection, Executable, Row, bindparam, func, select

from service.db.connections import read_snapshot
from service.db.tables import games, results
from service.engine.options import FirstClick, Preset
from service.features.players import repository as players
from service.features.players.repository import League
from service.features.progress.schemas import PersonalBest, PersonalRecord
from service.features.rankings.all_time import BESTS
from service.features.rankings.bests import CATEGORY
from service.features.rankings.leaderboards import Category, SortKey
from service.features.rankings.measures import RANKINGS, WIN_COLUMNS, Ranking, win_fields

MAX_HISTORY = 100


def _personal_bests_query(ranking: Ranking) -> Executable:
    # For each win, this is the best score among the player's earlier wins in the same category.
    best_before = func.min(ranking.score).over(
        partition_by=list(results.c[CATEGORY]),
        order_by=list(results.c["finished_at", "key"]),
        rows=(None, -1),
    )
    wins = (
        select(results.c.key, ranking.score.label("score"), best_before.label("best_before"))
        .where(results.c.player_id == bindparam("player_id"), ranking.score.is_not(None))
        .subquery()
    )
    return (
        select(*results.c[CATEGORY], *WIN_COLUMNS, wins.c.score, wins.c.key, games.c.id)
        .join_from(wins, results, results.c.key == wins.c.key)
        .outerjoin(games, games.c.id == results.c.game_id)
        .where(wins.c.best_before.is_(None) | (wins.c.score < wins.c.best_before))
        .order_by(wins.c.score)
    )


_PERSONAL_BESTS = {ranking: _personal_bests_query(ranking) for ranking in RANKINGS}


def records_of(connection: Connection, player_id: str, ranking: Ranking) -> list[PersonalRecord]:
    found = []
    with read_snapshot(connection):
        if (player := players.by_id(connection, player_id)) is None:
            return []
        is_listed = League.of(player, lists_guests=False) is not League.UNLISTED
        league = League.BOTS if player.bot else League.PEOPLE
        # Each category's personal bests are listed best first. That is also newest first,
        # because each personal best beat the one before it.
        histories: dict[tuple[Any, ...], list[Row[*tuple[Any, ...]]]] = defaultdict(list)
        for row in connection.execute(_PERSONAL_BESTS[ranking], {"player_id": player_id}):
            histories[row[: len(CATEGORY)]].append(row)
        for board in product(Preset, (False, True), FirstClick):
            if wins := histories[board][:MAX_HISTORY]:
                category = Category(*board, league)
                best = SortKey(wins[0].score, wins[0].finished_at, wins[0].key)
                place = best if is_listed else None
                parameters = category.parameters | ranking.columns
                rank, total = BESTS.rank_and_total(connection, parameters, place)
                history = [PersonalBest(game_id=win.id, **win_fields(win)) for win in wins]
                fields = category._asdict() | {"rank": rank, "total": total, "history": history}
                found.append(PersonalRecord.model_validate(fields))
    return found
