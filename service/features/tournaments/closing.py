"""After a tournament has closed, this job adds the games of public players to the public list."""

from sqlalchemy import Connection, select

from service.db import jobs
from service.db.jobs import JobKind
from service.db.tables import games, players, tournament_entrants, tournaments
from service.features.games.public import GAMES_PER_STEP, relist
from service.features.tournaments import repository
from service.runtime import clock


def _list_some(connection: Connection, tournament_id: str, position: str) -> str | None:
    """Runs one step of the job, which goes through the entrants in the order of their keys.

    `position` holds the key of the next entrant, and how many of that entrant's boards are done.
    """
    if not position:
        # The lock waits for a deal that began just before the close, so later steps see its games.
        tournament = repository.lock(connection, [tournament_id]).get(tournament_id)
        if tournament and not tournament.is_closed(clock.now_ms()):
            # The clock was set back, so the job must stay until it is due again.
            raise jobs.Overtaken
        return "0 0"
    key, done = map(int, position.split())
    entrant = connection.execute(
        select(*tournament_entrants.c["key", "player_id", "dealt"])
        .join_from(tournament_entrants, tournaments)
        .join(players, players.c.id == tournament_entrants.c.player_id)
        .where(
            tournaments.c.id == tournament_id, tournament_entrants.c.key >= key, players.c.public
        )
        .order_by(tournament_entrants.c.key)
        .limit(1)
    ).first()
    if entrant is None:
        return None
    first = done + 1 if entrant.key == key else 1
    last = first + GAMES_PER_STEP - 1
    theirs = (games.c.tournament_id == tournament_id) & (games.c.player_id == entrant.player_id)
    relist(connection, theirs & games.c.board_number.between(first, last))
    return f"{entrant.key} {last}" if last < entrant.dealt else f"{entrant.key + 1} 0"


LIST_GAMES_JOB = JobKind("list_tournament_games", _list_some)
