"""The query for a leaderboard: each named player's fastest ranked win."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Subquery, Table, func, select

from service.db.tables import bests, games, players, results
from service.engine.options import FirstClick, Preset


class Category(NamedTuple):
    """Which wins compete with each other."""

    preset: Preset
    no_guess: bool
    first_click: FirstClick
    bots: bool


class Place(NamedTuple):
    rank: int
    player_id: str
    name: str
    game_id: str | None
    elapsed_ms: int
    bbbv: int
    finished_at: int


class Ranking(NamedTuple):
    items: list[Place]
    total: int
    me: Place | None


def ranking(
    connection: Connection,
    category: Category,
    period: range | None,
    limit: int,
    player_id: str | None,
) -> Ranking:
    """One statement, so that the top, the total and the caller's place agree."""
    wins = _all_time_bests(category) if period is None else _bests_within(category, period)
    order = (wins.c.ranked_ms, wins.c.finished_at, wins.c.result_key)
    ranked = (
        select(
            func.row_number().over(order_by=order).label("rank"),
            wins.c.player_id,
            wins.c.result_key,
        )
        .join(players, players.c.id == wins.c.player_id)
        .where(players.c.name.is_not(None), players.c.bot == category.bots)
        .cte("ranked")
    )
    query = (
        select(
            select(func.count()).select_from(ranked).scalar_subquery(),
            ranked.c.rank,
            ranked.c.player_id,
            players.c.name,
            games.c.id,
            *results.c["ranked_ms", "bbbv", "finished_at"],
        )
        .join_from(ranked, results, results.c.key == ranked.c.result_key)
        .join(players, players.c.id == ranked.c.player_id)
        .outerjoin(games, games.c.id == results.c.game_id)
        .where((ranked.c.rank <= limit) | (ranked.c.player_id == player_id))
        .order_by(ranked.c.rank)
    )
    found = connection.execute(query).all()
    places = [Place(*row[1:]) for row in found]
    me = next((place for place in places if place.player_id == player_id), None)
    return Ranking(places[:limit], found[0][0] if found else 0, me)


def _in_category(table: Table, category: Category) -> ColumnElement[bool]:
    return (
        (table.c.preset == category.preset.value)
        & (table.c.no_guess == category.no_guess)
        & (table.c.first_click == category.first_click.value)
    )


def _all_time_bests(category: Category) -> Subquery:
    return select(bests).where(_in_category(bests, category)).subquery()


def _bests_within(category: Category, period: range) -> Subquery:
    place = func.row_number().over(
        partition_by=results.c.player_id,
        order_by=(results.c.ranked_ms, results.c.finished_at, results.c.key),
    )
    wins = (
        select(
            *results.c["player_id", "ranked_ms", "finished_at"],
            results.c.key.label("result_key"),
            place.label("place"),
        )
        .where(
            _in_category(results, category),
            results.c.ranked_ms.is_not(None),
            results.c.finished_at.between(period.start, period.stop - 1),
        )
        .subquery()
    )
    return select(wins).where(wins.c.place == 1).subquery()
