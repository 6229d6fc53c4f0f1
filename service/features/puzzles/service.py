"""Creates puzzles, and records their answers."""

import secrets

from sqlalchemy import Connection

from service.db.database import Database
from service.db.idempotency import Attempt
from service.engine.grid import Point
from service.errors import Code, Refusal
from service.features.coach.service import CoachService, closed_cell
from service.features.players import auth
from service.features.puzzles import repository, training
from service.features.puzzles.puzzle import PuzzleStatus, StoredPuzzle, VisiblePuzzle
from service.features.puzzles.training import ThemeRecord
from service.generator.puzzles import find_exercise
from service.runtime import clock, ids
from service.runtime.process_pool import ProcessPool
from service.solver.puzzles import Exercise, Theme
from service.solver.review import JudgedMove
from service.wording import Message

_NOT_YOURS = Message("This puzzle belongs to another player. You may only look at it.")


class PuzzleService:
    def __init__(self, database: Database, coach: CoachService, pool: ProcessPool) -> None:
        self._database = database
        self._coach = coach
        self._pool = pool

    async def create(
        self, theme: Theme | None, token_hash: str | None, attempt: Attempt
    ) -> VisiblePuzzle:
        player = await auth.check_early(self._database, token_hash)
        if theme is None and player:
            theme = training.next_theme(await self.records_of(player.id))
        theme = theme or secrets.choice(list(Theme))
        exercise = await self._pool.run(find_exercise, theme, secrets.token_bytes(32))
        return await self._add(exercise, token_hash, attempt, from_game=False)

    async def create_from_game(
        self, game_id: str, version: int | None, token_hash: str | None, attempt: Attempt
    ) -> VisiblePuzzle:
        await auth.check_early(self._database, token_hash)
        exercise = await self._coach.mistake(game_id, version)
        return await self._add(exercise, token_hash, attempt, from_game=True)

    async def get(self, puzzle_id: str) -> VisiblePuzzle:
        return (await self._load(puzzle_id)).shown()

    async def answer(self, puzzle_id: str, point: Point, token_hash: str | None) -> VisiblePuzzle:
        """Records the first answer to a puzzle. A later answer returns the puzzle unchanged."""
        puzzle = await self._load(puzzle_id)
        caller = await auth.find_player(self._database, token_hash)
        auth.require_owner_or_none(puzzle.player_id, caller, _NOT_YOURS)
        if puzzle.answer is not None:
            return puzzle.shown()
        theme, view, _ = puzzle.exercise
        cell = closed_cell(view, point)
        answered = puzzle._replace(answer=point)

        def save(connection: Connection) -> bool:
            owner = None
            if puzzle.player_id and token_hash:
                owner = auth.lock_player(connection, token_hash)
            is_first = repository.set_first_answer(connection, puzzle.id, cell, clock.now_ms())
            if is_first and owner and not puzzle.from_game:
                records = repository.records_of(connection, owner.id)
                is_right = answered.status is PuzzleStatus.SOLVED
                record = training.after_answer(records, theme, is_right)
                repository.save_record(connection, owner.id, record)
            return is_first

        return answered.shown() if await self._database.write(save) else await self.get(puzzle_id)

    async def judge_answer(self, puzzle: VisiblePuzzle) -> JudgedMove | None:
        """Returns the verdict on the puzzle's answer, or None while the puzzle is open.

        The verdict is not stored, because the same position and cell always give the same one.
        """
        return puzzle.answer and await self._coach.judge_reveal(puzzle.view, puzzle.answer)

    async def records_of(self, player_id: str) -> list[ThemeRecord]:
        return await self._database.read(repository.records_of, player_id)

    async def _load(self, puzzle_id: str) -> StoredPuzzle:
        puzzle_id = ids.checked_id(puzzle_id, _puzzle_not_found)
        # The reply for a large puzzle is costly to build. So this uses `read`, which, unlike
        # `read_by_key`, charges the client for the rest of the request, including the reply.
        if puzzle := await self._database.read(repository.by_id, puzzle_id):
            return puzzle
        raise _puzzle_not_found()

    async def _add(
        self, exercise: Exercise, token_hash: str | None, attempt: Attempt, *, from_game: bool
    ) -> VisiblePuzzle:
        puzzle_id = ids.new_id()

        def add(connection: Connection) -> StoredPuzzle:
            owner_id = None
            if token_hash is not None:
                owner_id = auth.lock_player(connection, token_hash, shared=True).id
            puzzle = StoredPuzzle(puzzle_id, owner_id, exercise, from_game, clock.now_ms())
            repository.add(connection, puzzle)
            attempt.record(connection, puzzle_id)
            return puzzle

        return (await self._database.write(add)).shown()


def _puzzle_not_found() -> Refusal:
    detail = Message("No puzzle has this id. It may have been deleted.")
    return Refusal(Code.PUZZLE_NOT_FOUND, detail)
