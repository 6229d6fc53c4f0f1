"""Defines how deleting a player and pruning treat results and leaderboards."""

from sqlalchemy import ColumnElement, Connection, delete, exists, select

from service.db.tables import bests, games, players, results
from service.features.players import repository as player_repository
from service.features.rankings.results import record_deletions
from service.features.wiring import RetentionRules

_RESULTS_PER_STEP = 2_000


def _erase_player(connection: Connection, player_id: str) -> bool:
    """Deletes one step's worth of the player's results, and returns True.

    If no more than `_RESULTS_PER_STEP` are left, this deletes nothing and returns False. Those
    results are deleted together with the player's row.
    """
    theirs = results.c.player_id == player_id
    cut = select(results.c.key).where(theirs).order_by(results.c.key).offset(_RESULTS_PER_STEP)
    if (key := connection.scalar(cut.limit(1))) is not None:
        player_repository.lock(connection, [player_id])
        connection.execute(delete(results).where(theirs, results.c.key < key))
    return key is not None


def _was_active(since: int) -> ColumnElement[bool]:
    return exists().where(results.c.player_id == players.c.id, results.c.finished_at >= since)


def _is_on_a_leaderboard(_now: int) -> ColumnElement[bool]:
    """Returns an SQL condition that is true for a game that is a named player's best win.

    The win may be their best in any ranking. This includes the wins of banned players, because
    lifting a ban puts them back on the leaderboards.
    """
    return exists().where(
        bests.c.player_id == games.c.player_id,
        results.c.key == bests.c.result_key,
        results.c.game_id == games.c.id,
        players.c.id == bests.c.player_id,
        players.c.name.is_not(None),
    )


RULES = RetentionRules(
    erase_player=_erase_player,
    was_active=_was_active,
    keeps_game=_is_on_a_leaderboard,
    games_deleted=record_deletions,
)
