"""Defines what deleting and pruning mean for challenges."""

from sqlalchemy import ColumnElement, Connection, exists, select, update

from service.db.tables import challenges, entrants, players
from service.features.challenges.entrants import CHALLENGES_PER_STEP, record_deletions, withdraw
from service.features.challenges.locked import LockedChallenges
from service.features.wiring import RetentionRules


def is_empty(closed_before: int, leaving: ColumnElement[bool]) -> ColumnElement[bool]:
    """Returns SQL that is true for a challenge that closed before `closed_before` and is empty.

    A challenge is empty if it has no entrants. Players who match the condition `leaving` are about
    to be deleted, so they do not count as entrants.

    A rematch is kept while the previous challenge has entrants, so that the previous challenge's
    `next_id` still leads somewhere.
    """
    staying = select(entrants.c.player_id).join_from(entrants, players).where(~leaving)
    in_it, in_previous = (
        staying.where(entrants.c.challenge_key == key).exists()
        for key in challenges.c["key", "previous_key"]
    )
    return (challenges.c.closes_at < closed_before) & ~in_it & ~in_previous


def _erase_player(connection: Connection, player_id: str) -> bool:
    entered = select(entrants.c.challenge_key).where(entrants.c.player_id == player_id)
    oldest = entered.order_by(entrants.c.challenge_key).limit(CHALLENGES_PER_STEP)
    if keys := connection.scalars(oldest).all():
        locked = LockedChallenges(connection, challenges.c.key.in_(keys))
        withdraw(connection, locked, keys, player_id)
        locked.settle_and_save()
        return True
    hosted = select(challenges.c.key).where(challenges.c.host_id == player_id)
    if keys := connection.scalars(hosted.limit(CHALLENGES_PER_STEP)).all():
        chosen = challenges.c.key.in_(keys)
        locked = LockedChallenges(connection, chosen)
        connection.execute(update(challenges).where(chosen), {"host_id": None})
        for challenge in list(locked.by_id.values()):
            locked.change(challenge)
        locked.settle_and_save()
    return bool(keys)


def _was_active(since: int) -> ColumnElement[bool]:
    recent = exists().where(challenges.c.closes_at >= since).correlate(players)
    entered = (entrants.c.player_id == players.c.id) & (
        entrants.c.challenge_key == challenges.c.key
    )
    return recent.where(challenges.c.host_id == players.c.id) | recent.where(entered)


RULES = RetentionRules(
    erase_player=_erase_player,
    was_active=_was_active,
    games_deleted=record_deletions,
)
