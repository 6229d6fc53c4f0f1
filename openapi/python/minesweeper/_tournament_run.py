"""Plays a bot's boards in a tournament, and decides how many of them to play side by side.

The service holds all the state, so a run that is stopped at any point can simply be started again.
"""

import math
import os
import sys
import time
from collections import deque
from collections.abc import Callable
from itertools import islice

from minesweeper._entrant import Entrant, Plan
from minesweeper._errors import ApiError
from minesweeper._models import Tournament, TournamentStanding
from minesweeper._policies import Answer, Policy, Question
from minesweeper._policy_pool import ParallelPolicy, PolicyPool, policy_pool
from minesweeper._progress import progress_bar
from minesweeper._solver import best_moves
from minesweeper._transport import log
from service.engine.status import Status
from service.errors import Code
from service.features.games.bulk_schemas import GameBrief
from service.features.tournaments.schemas import TournamentStatus

# A game's clock runs while the policy thinks about other games. So a run holds only as many games
# as the policy can answer in this time.
_ROUND_S = 0.1
# A dealt board lowers `win_rate` until it is won. So a run starts with one game, and holds this
# many more for each game that the policy has finished.
_GROWTH = 4
# The service takes moves after the close, so a run has to ask whether the tournament is still open.
_CLOSE_CHECK_S = 2
_OPENING_CHECK_S = 30
# If the rate limit has cut a deal short, a run that has games to play waits this long for the next.
_DEAL_PAUSE_S = 1
# Starting workers pays for about 100 expert boards. More workers than this would wait for requests.
_CELLS_WORTH_WORKERS = 50_000
_MAX_WORKERS = 8


def play_tournament(entrant: Entrant, policy: Policy, code: str | None) -> TournamentStanding:
    entrant.require_bot()
    standing = entrant.enter(code)
    tournament = _wait_until_open(entrant)
    boards_left = tournament.boards - standing.finished
    if tournament.status is TournamentStatus.OPEN and boards_left:
        # Only our own policy is known to be free of state, and cheap to load many times.
        if policy is best_moves:
            policy = _built_in_policy(tournament, boards_left)
        with (
            policy_pool(policy) as pool,
            progress_bar(tournament.boards, standing.finished) as show_progress,
        ):
            _Run(entrant, tournament, pool).play(show_progress)
    standing = entrant.enter()
    if entrant.given_up:
        log.warning(
            "Gave up %d game(s), in which the policy chose no hidden cell.", entrant.given_up
        )
    if unplayed := tournament.boards - standing.finished:
        log.warning("The tournament has closed, with %d of your boards unfinished.", unplayed)
    return standing


def _wait_until_open(entrant: Entrant) -> Tournament:
    tournament = entrant.tournament()
    if tournament.status is TournamentStatus.WAITING:
        opens_at = f"{tournament.opens_at.astimezone():%Y-%m-%d %H:%M:%S %Z}"
        log.warning("Entered the tournament. Waiting until it opens, at %s.", opens_at)
    while tournament.status is TournamentStatus.WAITING:
        left_s = (tournament.opens_at - tournament.now).total_seconds()
        time.sleep(min(max(left_s, 0.01), _OPENING_CHECK_S))
        tournament = entrant.tournament()
    return tournament


def _built_in_policy(tournament: Tournament, boards_left: int) -> Policy:
    is_small = boards_left * tournament.rows * tournament.cols < _CELLS_WORTH_WORKERS
    # In a frozen program, `sys.executable` is the program itself, and not Python.
    if is_small or _is_about_time(tournament) or not sys.executable or hasattr(sys, "frozen"):
        return best_moves
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return ParallelPolicy("minesweeper:best_moves", min(cores, _MAX_WORKERS))


def _is_about_time(tournament: Tournament) -> bool:
    """Returns whether only the fastest wins count, so that times are likely to decide the ranks."""
    return tournament.counted < tournament.boards


class _Run:
    def __init__(self, entrant: Entrant, tournament: Tournament, pool: PolicyPool) -> None:
        self._entrant = entrant
        self._tournament = tournament
        self._pool = pool
        # These are the unfinished games that we hold, oldest first.
        self._games: dict[str, GameBrief] = {}
        # These are the groups of games that the policy has been asked about, oldest first.
        self._asked: deque[tuple[list[GameBrief], Callable[[], list[Answer]]]] = deque()
        self._finished = 0
        self._answer_s = _ROUND_S
        self._next_deal_at = 0.0

    def play(self, show_progress: Callable[[int], None]) -> None:
        checked_at = time.monotonic()
        while self._top_up():
            self._ask_policy()
            self._play_answers()
            show_progress(self._finished)
            if time.monotonic() - checked_at > _CLOSE_CHECK_S:
                if self._entrant.tournament().status is TournamentStatus.CLOSED:
                    return
                checked_at = time.monotonic()

    def _width(self) -> int:
        """Returns the number of games to play side by side."""
        if _is_about_time(self._tournament):
            return 1
        by_speed = self._pool.processes * max(1, int(_ROUND_S / max(self._answer_s, 1e-6)))
        return min(by_speed, 1 + _GROWTH * self._finished, self._entrant.max_games)

    def _top_up(self) -> bool:
        """Gets more games if we hold too few. Returns False if there is nothing more to play."""
        width = self._width()
        # A deal also returns the games that we hold, so it is not worth making for only a few more.
        has_enough = len(self._games) > 0.75 * width
        if self._games and (has_enough or time.monotonic() < self._next_deal_at):
            return True
        try:
            dealt = self._entrant.deal(width)
        except ApiError as error:
            if error.code == Code.TOURNAMENT_CLOSED:
                return False
            # Other bots at our address may use up the rate limit for longer than a call's deadline.
            # And this node's clock may be behind that of the node which said that we could start.
            if error.code in (Code.RATE_LIMITED, Code.TOURNAMENT_NOT_OPEN):
                time.sleep(_DEAL_PAUSE_S)
                return True
            raise
        if len(dealt.items) < width:
            self._next_deal_at = time.monotonic() + (_DEAL_PAUSE_S if dealt.remaining else math.inf)
        for game in dealt.items:
            self._games.setdefault(game.id, game)
        return bool(self._games)

    def _ask_policy(self) -> None:
        width, start = self._width(), self._tournament.start
        if start:
            ready = [game for game in self._idle_games(width) if game.status is Status.READY]
            self._play([(game, [(start.row, start.col)]) for game in ready])
        # Workers think about one half of the games while the service plays the other half.
        groups = 2 if 1 < self._pool.processes <= width // 4 else 1
        size = math.ceil(min(width, len(self._games)) / groups)
        idle = [g for g in self._idle_games(width) if not (start and g.status is Status.READY)]
        while idle and len(self._asked) < groups:
            games, idle = idle[:size], idle[size:]
            questions = [Question(game.board, game.mines) for game in games]
            self._asked.append((games, self._pool.submit(questions)))

    def _idle_games(self, width: int) -> list[GameBrief]:
        busy = {game.id for games, _ in self._asked for game in games}
        return [game for game in islice(self._games.values(), width) if game.id not in busy]

    def _play_answers(self) -> None:
        if not self._asked:
            return
        games, wait_for_answers = self._asked.popleft()
        answers = wait_for_answers()
        mean_s = sum(answer.seconds for answer in answers) / len(answers)
        self._answer_s = (self._answer_s + mean_s) / 2
        self._play([(game, answer.cells) for game, answer in zip(games, answers, strict=True)])

    def _play(self, plans: list[Plan]) -> None:
        for game_id, game in self._entrant.play(plans).items():
            if game:
                self._games[game_id] = game
            else:
                del self._games[game_id]
                self._finished += 1
