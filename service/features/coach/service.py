"""Computes hints, analyses and reviews. The solver sees only the player's view of a game."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple, TypeVar

from service.db.database import Database
from service.engine.controls import take_hint
from service.engine.grid import CellIndex, Point
from service.engine.log import Entry
from service.engine.options import GameOptions
from service.engine.state import GameState, Transition
from service.engine.status import OVER
from service.engine.view import EXPLODED, NUMBERS, View
from service.engine.visibility import solver_view
from service.errors import Code, Refusal
from service.features.games.public import GameRequest, GameStore, reveals_and_chords
from service.generator.zini_and_islands import BoardFigures, board_figures
from service.runtime import clock
from service.runtime.process_pool import ProcessPool
from service.solver.analysis import SolverAnalysis, analyse
from service.solver.hints import SolverHint, hint, position_hint
from service.solver.puzzles import Exercise
from service.solver.review import (
    JudgedMove,
    SolverReview,
    exercise_from_mistake,
    review,
    review_reveal,
)
from service.web.validation import InvalidRequest
from service.wording import Message

T = TypeVar("T")

_MAX_ATTEMPTS = 5


class LoggedHint(NamedTuple):
    advice: SolverHint
    # This is True if the player has a flag on the suggested cell.
    flagged: bool
    # This is True if the hint is a guess in a forgiving game, so following it cannot hit a mine.
    is_forgiven: bool
    version: int


class CoachService:
    def __init__(self, database: Database, store: GameStore, pool: ProcessPool) -> None:
        self._database = database
        self._store = store
        self._pool = pool

    async def hint(self, game_id: str, token_hash: str | None) -> LoggedHint:
        def solve(game: GameState) -> Awaitable[SolverHint]:
            return self._pool.run(hint, solver_view(game), game.options)

        answer, game = await self._solve_and_log(game_id, token_hash, solve, needs_start=False)
        # The player may have changed flags while the solver ran, so read them from the state of the
        # game in which the hint was logged.
        flagged = game.flags >> game.options.grid.cell(*answer.point) & 1
        is_forgiven = game.options.forgiving and answer.mine_probability > 0
        return LoggedHint(answer, bool(flagged), is_forgiven, game.version)

    async def hint_position(self, view: View) -> SolverHint:
        answer = await self._pool.run(position_hint, view)
        if answer is None:
            detail = Message("Nothing is left to open: every unopened cell is a mine.")
            raise InvalidRequest.at("/board", detail)
        return answer

    async def analyse_game(
        self, game_id: str, token_hash: str | None
    ) -> tuple[SolverAnalysis, int]:
        def solve(game: GameState) -> Awaitable[SolverAnalysis]:
            return self._pool.run(analyse, solver_view(game))

        answer, game = await self._solve_and_log(game_id, token_hash, solve, needs_start=True)
        return answer, game.version

    async def analyse_position(self, view: View) -> SolverAnalysis:
        return await self._pool.run(analyse, view)

    async def judge_reveal(self, view: View, point: Point) -> JudgedMove:
        return await self._pool.run(review_reveal, view, closed_cell(view, point))

    async def review(self, game_id: str) -> tuple[SolverReview, BoardFigures]:
        game = await self._store.load(game_id)
        with self._store.refusing_with(game):
            _require_over(game)
        verdicts = await self._pool.load_and_run(review, partial(self._load_moves, game))
        if game.is_sealed(clock.now_ms()):
            # `mistake` refuses a game until its challenge or tournament has closed.
            moves = [move._replace(can_practise=False) for move in verdicts.moves]
            verdicts = verdicts._replace(moves=moves)
        return verdicts, await self._figures(game)

    async def mistake(self, game_id: str, version: int | None) -> Exercise:
        """Returns a puzzle exercise made from the position just before a mistake in a game.

        `version` selects the move. If it is None, the last mistake that makes a puzzle is used.
        """
        game = await self._store.load(game_id)

        async def load_args() -> tuple[View, GameOptions, list[Entry], int | None]:
            return *await self._load_moves(game), version

        with self._store.refusing_with(game):
            game.require_unsealed(clock.now_ms())
            _require_over(game)
            exercise = await self._pool.load_and_run(exercise_from_mistake, load_args)
            if exercise is None:
                raise _no_mistake(version)
        return exercise

    async def _load_moves(self, game: GameState) -> tuple[View, GameOptions, list[Entry]]:
        entries = await self._database.read(reveals_and_chords, game.id)
        return solver_view(game), game.options, entries

    async def _figures(self, game: GameState) -> BoardFigures:
        """Returns the board's ZiNi (an estimate of the clicks needed) and its number of islands.

        These figures give away information about the layout, so they are left empty unless the game
        shows its mines.
        """
        if self._store.has_visible_mines(game):
            return await self._pool.run(board_figures, game.options.grid, game.layout.mines)
        return BoardFigures()

    async def _solve_and_log(
        self,
        game_id: str,
        token_hash: str | None,
        solve: Callable[[GameState], Awaitable[T]],
        needs_start: bool,
    ) -> tuple[T, GameState]:
        """Runs `solve` on a game, and logs a hint. Returns the answer and the updated game.

        The game is not locked while the solver works. If cells were opened in the meantime, the
        answer is out of date, and the solver runs again.
        """
        game = await self._store.load_to_change(game_id, token_hash, owner_only=False)
        with self._store.refusing_with(game):
            game.require_unsealed(clock.now_ms())
            game.require_playable()
            if needs_start:
                game.require_started()
            game.require_log_room()

        def log_unless_stale(current: GameState, now: int) -> tuple[Transition, bool]:
            current.require_playable()
            is_fresh = current.opened == game.opened
            return take_hint(current, now) if is_fresh else (current, []), is_fresh

        request = GameRequest(game_id, token_hash)
        for _ in range(_MAX_ATTEMPTS):
            answer = await solve(game)
            _, game, is_logged = await self._store.update(request, log_unless_stale)
            if is_logged:
                return answer, game
        detail = Message("The board kept changing while the solver was working. Try again.")
        raise Refusal(Code.UNAVAILABLE, detail)


def closed_cell(view: View, point: Point) -> CellIndex:
    """Returns the cell at `point`, and refuses one that is open or off the board."""
    cell = view.grid.cell(*point)
    if view.symbols[cell] in NUMBERS + EXPLODED:
        raise InvalidRequest.at("", Message("That cell is already open. Choose a closed one."))
    return cell


def _require_over(game: GameState) -> None:
    if game.status not in OVER:
        detail = Message("Only a finished game has a review. Finish it or resign.")
        raise Refusal(Code.GAME_NOT_OVER, detail)


def _no_mistake(version: int | None) -> Refusal:
    if version is None:
        detail = Message(
            "This game has no mistake to practise. No move in its review has `can_practise`."
        )
    else:
        detail = Message(
            "This game has no mistake to practise at that `version`. Choose a move that has "
            "`can_practise` in the game's review."
        )
    return Refusal(Code.NO_MISTAKE, detail)
