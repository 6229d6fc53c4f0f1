"""Defines what deleting a player and pruning mean for tournaments."""

from sqlalchemy import ColumnElement, Connection, delete, exists, select, update

from service.db.tables import players, tournament_entrants, tournaments
from service.features.tournaments import repository
from service.features.tournaments.entrants import record_deletions
from service.features.wiring import RetentionRules

_TOURNAMENTS_PER_STEP = 100


def is_empty(closed_before: int, leaving: ColumnElement[bool]) -> ColumnElement[bool]:
    """Returns SQL that is true for a tournament that closed before `closed_before` and is empty.

    A tournament is empty if it has no entrants. Players who match the condition `leaving` are about
    to be deleted, so they do not count as entrants.
    """
    staying = select(tournament_entrants.c.key).join_from(tournament_entrants, players)
    staying = staying.where(tournament_entrants.c.tournament_key == tournaments.c.key, ~leaving)
    return (tournaments.c.closes_at < closed_before) & ~staying.exists()


def _erase_player(connection: Connection, player_id: str) -> bool:
    found = repository.of_player(connection, player_id, None, _TOURNAMENTS_PER_STEP)
    if keys := [each.key for each in found]:
        repository.lock(connection, [each.id for each in found])
        entered = delete(tournament_entrants).filter_by(player_id=player_id)
        connection.execute(entered.where(tournament_entrants.c.tournament_key.in_(keys)))
        hosted = update(tournaments).filter_by(host_id=player_id).where(tournaments.c.key.in_(keys))
        connection.execute(hosted.values(host_id=None))
    return bool(keys)


def _was_active(since: int) -> ColumnElement[bool]:
    recent = exists().where(tournaments.c.closes_at >= since).correlate(players)
    entered = (tournament_entrants.c.player_id == players.c.id) & (
        tournament_entrants.c.tournament_key == tournaments.c.key
    )
    return recent.where(tournaments.c.host_id == players.c.id) | recent.where(entered)


RULES = RetentionRules(
    erase_player=_erase_player, was_active=_was_active, games_deleted=record_deletions
)
