"""Keeps each entrant's totals up to date as their games are dealt, finished and deleted."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pydantic_core import from_json, to_json
from sqlalchemy import Connection, bindparam, insert, select, update

from service.db.bitsets import pack, unpack
from service.db.tables import tournament_entrants
from service.engine.state import GameState
from service.engine.status import OVER, Status
from service.errors import Code, Refusal
from service.features.tournaments import repository
from service.features.tournaments.repository import TournamentRow
from service.runtime import clock
from service.wording import Message


class Entrant(NamedTuple):
    """An entrant is one player's progress in a tournament. `db/tables.py` explains the fields."""

    key: int
    dealt: int
    won: int
    time_ms: int
    # Bit n of this number is set while board n is dealt but not finished.
    unfinished: int
    fastest: list[int]

    def next_boards(self, count: int) -> range:
        return range(self.dealt + 1, self.dealt + 1 + count)

    def with_dealt(self, count: int) -> "Entrant":
        new_bits = ((1 << count) - 1) << (self.dealt + 1)
        return self._replace(dealt=self.dealt + count, unfinished=self.unfinished | new_bits)

    def with_finished(self, games: Sequence[GameState]) -> "Entrant":
        finished = sum(1 << (game.board_number or 0) for game in games)
        return self._replace(unfinished=self.unfinished & ~finished)

    def with_wins(self, times_ms: Sequence[int], tournament: TournamentRow) -> "Entrant":
        won = self.won + len(times_ms)
        if tournament.counted == tournament.boards:
            return self._replace(won=won, time_ms=self.time_ms + sum(times_ms))
        fastest = sorted([*self.fastest, *times_ms])[: tournament.counted]
        return self._replace(won=won, time_ms=sum(fastest), fastest=fastest)


_OF_PLAYER = select(*tournament_entrants.c[Entrant._fields]).where(
    tournament_entrants.c.tournament_key == bindparam("tournament_key"),
    tournament_entrants.c.player_id == bindparam("player_id"),
)
_SAVE = update(tournament_entrants).where(tournament_entrants.c.key == bindparam("old_key"))


def find(connection: Connection, tournament: TournamentRow, player_id: str) -> Entrant | None:
    wanted = {"tournament_key": tournament.key, "player_id": player_id}
    if (row := connection.execute(_OF_PLAYER, wanted).first()) is None:
        return None
    stored = Entrant._make(row)
    return stored._replace(unfinished=unpack(row.unfinished), fastest=from_json(row.fastest))


def require(connection: Connection, tournament: TournamentRow, caller_id: str) -> Entrant:
    if (entrant := find(connection, tournament, caller_id)) is None:
        raise Refusal(Code.FORBIDDEN, Message("You are not in this tournament. Enter it first."))
    return entrant


def add(connection: Connection, tournament: TournamentRow, player_id: str) -> None:
    new = _columns(tournament, Entrant(key=0, dealt=0, won=0, time_ms=0, unfinished=0, fastest=[]))
    whose = {"tournament_key": tournament.key, "player_id": player_id}
    connection.execute(insert(tournament_entrants), new | whose)


def save(connection: Connection, tournament: TournamentRow, entrant: Entrant) -> None:
    connection.execute(_SAVE, _columns(tournament, entrant) | {"old_key": entrant.key})


def record_finishes(connection: Connection, games: Sequence[GameState]) -> None:
    # The listener is also told of an unfinished game's first move after the close.
    over = [game for game in games if game.status in OVER]
    for tournament, entrant, theirs in _lock_entrants(connection, over):
        entrant = entrant.with_finished(theirs)
        if not tournament.is_closed(clock.now_ms()):
            wins = [game for game in theirs if _is_fair_win(game, tournament)]
            entrant = entrant.with_wins([game.elapsed_ms for game in wins], tournament)
        save(connection, tournament, entrant)


def record_deletions(connection: Connection, games: Sequence[GameState]) -> None:
    """Counts deleted games as finished. Their boards are not dealt again, and a win stays."""
    unfinished = [game for game in games if game.status not in OVER]
    for tournament, entrant, theirs in _lock_entrants(connection, unfinished):
        save(connection, tournament, entrant.with_finished(theirs))


def _is_fair_win(game: GameState, tournament: TournamentRow) -> bool:
    # A moderator may have marked the owner as a bot, which exempts their games from most fouls.
    is_unwanted_bot = game.owner is not None and game.owner.bot and not tournament.bots
    return game.status is Status.WON and not game.fouls and not is_unwanted_bot


def _lock_entrants(
    connection: Connection, games: Sequence[GameState]
) -> Iterator[tuple[TournamentRow, Entrant, list[GameState]]]:
    """Locks the tournaments of these games, and yields each entrant with their own games."""
    by_entrant = defaultdict(list)
    for game in games:
        if game.tournament_id and game.owner:
            by_entrant[game.tournament_id, game.owner.id].append(game)
    if by_entrant:
        locked = repository.lock(connection, {tournament_id for tournament_id, _ in by_entrant})
        for (tournament_id, player_id), theirs in by_entrant.items():
            entrant = find(connection, locked[tournament_id], player_id)
            # A player's games are deleted before their entry is.
            assert entrant is not None
            yield locked[tournament_id], entrant, theirs


def _columns(tournament: TournamentRow, entrant: Entrant) -> dict[str, object]:
    return {
        "dealt": entrant.dealt,
        "won": entrant.won,
        "wins_missing": max(0, tournament.counted - entrant.won),
        "time_ms": entrant.time_ms,
        "unfinished": pack(entrant.unfinished),
        "fastest": to_json(entrant.fastest).decode(),
    }
