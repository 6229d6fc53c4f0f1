"""Exports a player's data as JSON lines.

The export runs in small steps, each of which is one call to a database reader. However much data
the player has, a step uses little memory and occupies its reader thread only briefly.
"""

from collections.abc import AsyncGenerator
from typing import NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import Connection, RowMapping, select

from service.db.database import Database
from service.db.tables import games, results
from service.engine import visibility
from service.engine.state import GameState
from service.features.coop import repository as coop
from service.features.export import schemas
from service.features.games.move_schemas import LogEntry, entry_fields
from service.features.games.public import (
    GAME_COLUMNS,
    GameStore,
    LogSlice,
    entries_after,
    stored_game,
)
from service.features.games.schemas import game_fields, member_fields
from service.features.players.repository import PlayerRow
from service.features.progress.history import HistoryRequest, read_history
from service.features.puzzles import repository as puzzles
from service.features.puzzles.puzzle import VisiblePuzzle
from service.features.puzzles.schemas import puzzle_fields, training_fields
from service.features.puzzles.service import PuzzleService
from service.features.ratings import repository as ratings
from service.features.tournaments import repository as tournaments
from service.features.tournaments.standings import describe, totals_of
from service.languages import Language
from service.settings import Settings
from service.web.schemas import Reply

_RESULTS_PER_STEP = 500
_GAMES_PER_STEP = 50
_TOURNAMENTS_PER_STEP = 20
# A step ends once it has done this many units of work. A game costs one unit for each log entry and
# one for every ten cells. A puzzle costs one unit for every four cells.
_WORK_PER_STEP = 1_000

_ENTRIES = TypeAdapter(list[LogEntry])


class _LogPart(NamedTuple):
    """This is the part of a game's log that one step exports. A long log has several parts."""

    key: int
    game: GameState
    # The part begins with the first entry after this version. It is 0 for a game's first part.
    after: int
    log: LogSlice

    @property
    def is_last(self) -> bool:
        # No entries are left if the game was deleted between two steps.
        return not self.log.entries or self.log.entries[-1].version == self.game.version


class ExportService:
    def __init__(
        self, database: Database, store: GameStore, puzzles: PuzzleService, settings: Settings
    ) -> None:
        self._database = database
        self._store = store
        self._puzzles = puzzles
        self._show_mines = settings.show_mines

    async def lines(self, player: PlayerRow, language: Language) -> AsyncGenerator[bytes]:
        """Yields the export in chunks. The line of a game with a long log spans several chunks."""
        yield _line(schemas.ExportedPlayer(**player._asdict(), type="player"))
        read, key, last = self._database.read, 0, None
        while step := await read(self._next_results, player.id, key):
            key, text = step
            yield text
        while game_step := await read(self._next_games, player.id, last):
            last, text = game_step
            yield text
        key = 0
        while step := await read(_next_memberships, player.id, key):
            key, text = step
            yield text
        wanted: HistoryRequest | None = HistoryRequest(player.id, player.id, _GAMES_PER_STEP)
        while wanted:
            wanted, text = await read(_next_challenges, wanted)
            yield text
        before = None
        while tournament_step := await read(_next_tournaments, player.id, before):
            before, text = tournament_step
            yield text
        for rating in await read(ratings.shown_for, player.id):
            yield _line(schemas.ExportedRating(**dict(rating), type="rating"))
        after = (0, "")
        while some_puzzles := await read(_next_puzzles, player.id, after):
            for puzzle in some_puzzles:
                fields = puzzle_fields(puzzle, await self._puzzles.judge_answer(puzzle), language)
                yield _line(schemas.ExportedPuzzle(**fields, type="puzzle"))
                after = puzzle.created_at, puzzle.id
        records = await read(puzzles.records_of, player.id)
        if any(record.attempts for record in records):
            yield _line(schemas.ExportedTraining(**training_fields(records), type="training"))

    def _next_results(
        self, connection: Connection, player_id: str, key: int
    ) -> tuple[int, bytes] | None:
        query = select(results).where(results.c.player_id == player_id, results.c.key > key)
        query = query.order_by(results.c.key).limit(_RESULTS_PER_STEP)
        found = connection.execute(query).mappings().all()
        return (found[-1]["key"], b"".join(map(self._result_line, found))) if found else None

    def _next_games(
        self, connection: Connection, player_id: str, last: _LogPart | None
    ) -> tuple[_LogPart, bytes] | None:
        parts = _next_parts(connection, player_id, last)
        return (parts[-1], b"".join(map(self._game_text, parts))) if parts else None

    def _result_line(self, result: RowMapping) -> bytes:
        shows_score = visibility.mines_are_visible(won=result["won"], show_mines=self._show_mines)
        bbbv = result["bbbv"] if shows_score else None
        fields = {**result, "type": "result", "bbbv": bbbv}
        return _line(schemas.ExportedResult.model_validate(fields))

    def _game_text(self, part: _LogPart) -> bytes:
        """Returns one part of a game's line. Only the first part has the game's other fields."""
        shown = self._store.show_log(part.game, part.log)
        entries = _ENTRIES.dump_json(_ENTRIES.validate_python(list(map(entry_fields, shown))))[1:-1]
        if part.after:
            text = b"," + entries if entries else b""
        else:
            fields = game_fields(self._store.show(part.game)) | {"type": "game", "moves": []}
            # `moves` is the last field, so the JSON ends with `]}`. Removing those two characters
            # leaves the array open for the entries. The game's last part closes it again.
            empty = schemas.ExportedGame.model_validate(fields).model_dump_json().encode()
            text = empty.removesuffix(b"]}") + entries
        return text + b"]}\n" if part.is_last else text


def _line(content: Reply) -> bytes:
    return content.model_dump_json().encode() + b"\n"


def _next_memberships(connection: Connection, player_id: str, key: int) -> tuple[int, bytes] | None:
    lines = []
    for seat in coop.seats_of(connection, player_id, key, _GAMES_PER_STEP):
        fields = member_fields(visibility.show_member(seat.member, seat.game.options.grid))
        fields |= {"game_id": seat.game.id, "has_left": seat.has_left}
        lines.append(_line(schemas.ExportedMembership(**fields, type="membership")))
        key = seat.game_key
    return (key, b"".join(lines)) if lines else None


def _next_challenges(
    connection: Connection, wanted: HistoryRequest
) -> tuple[HistoryRequest | None, bytes]:
    played, before = read_history(connection, wanted)
    lines = (_line(schemas.ExportedChallenge(**dict(each), type="challenge")) for each in played)
    return None if before is None else wanted._replace(before=before), b"".join(lines)


def _next_tournaments(
    connection: Connection, player_id: str, before: int | None
) -> tuple[int, bytes] | None:
    found = tournaments.of_player(connection, player_id, before, _TOURNAMENTS_PER_STEP)
    lines = (
        schemas.ExportedTournament(
            **dict(describe(connection, each)),
            totals=totals_of(connection, each, player_id),
            type="tournament",
        )
        for each in found
    )
    return (found[-1].key, b"".join(map(_line, lines))) if found else None


def _next_puzzles(
    connection: Connection, player_id: str, after: tuple[int, str]
) -> list[VisiblePuzzle]:
    found, work = [], 0
    for puzzle in puzzles.of_player(connection, player_id, after, _GAMES_PER_STEP):
        found.append(puzzle.shown())
        work += puzzle.exercise.view.grid.area // 4
        if work >= _WORK_PER_STEP:
            break
    return found


def _next_parts(connection: Connection, player_id: str, last: _LogPart | None) -> list[_LogPart]:
    if last is not None and not last.is_last:
        return [_part(connection, last.key, last.game, last.log.entries[-1].version)]
    query = select(*GAME_COLUMNS).where(
        games.c.player_id == player_id, games.c.key > (last.key if last else 0)
    )
    parts, work = [], 0
    for row in connection.execute(query.order_by(games.c.key).limit(_GAMES_PER_STEP)).all():
        key, game = stored_game(row)
        parts.append(_part(connection, key, game, 0))
        work += game.version + game.options.grid.area // 10
        if work >= _WORK_PER_STEP:
            break
    return parts


def _part(connection: Connection, key: int, game: GameState, after: int) -> _LogPart:
    log = entries_after(connection, key, game, after, _WORK_PER_STEP)
    return _LogPart(key, game, after, log)
