"""The whole state of a game, secret included. Times are milliseconds since 1970."""

from typing import NamedTuple, TypeAlias

from service.engine.grid import CellSet
from service.engine.layout import Layout
from service.engine.log import MAX_LOG_ENTRIES, Entry
from service.engine.options import Rules
from service.engine.ranking import Unranked, is_lucky
from service.engine.status import OVER, Status
from service.engine.view import Score
from service.errors import Code, Refusal


class Owner(NamedTuple):
    id: str
    bot: bool


class Game(NamedTuple):
    id: str
    rules: Rules
    owner: Owner | None
    seed: int | None
    # The player chose the board, by seed or by layout, so it counts in no statistic.
    chosen_board: bool
    created_at: int
    # Holds no mines until they are laid.
    layout: Layout
    unranked_reason: Unranked | None
    # The clock showed `elapsed_ms` at `updated_at`, the time of the last entry.
    updated_at: int
    elapsed_ms: int = 0
    status: Status = Status.READY
    version: int = 0
    opened: CellSet = 0
    flags: CellSet = 0
    questions: CellSet = 0
    clicks: int = 0
    hints: int = 0
    hinted_version: int | None = None
    started_at: int | None = None
    score: Score | None = None

    def __repr__(self) -> str:
        # The seed is as secret as the layout.
        return f"<Game {self.id} {self.status} at version {self.version}>"

    @property
    def finished_at(self) -> int | None:
        return self.updated_at if self.status in OVER else None

    def clock(self, now: int) -> int:
        """The playing time at `now`. It never runs backwards, even if the wall clock does."""
        if self.status is Status.PLAYING and now > self.updated_at:
            return self.elapsed_ms + now - self.updated_at
        return self.elapsed_ms

    def unranked(self, reason: Unranked) -> "Game":
        return self if self.unranked_reason else self._replace(unranked_reason=reason)

    def ended(self, status: Status) -> "Game":
        score = self.layout.score(self.opened)
        game = self._replace(status=status, score=score)
        if status is Status.WON and is_lucky(self.rules.preset, score.bbbv):
            return game.unranked(Unranked.LUCKY)
        return game

    def require_not_over(self) -> None:
        if self.status in OVER:
            raise Refusal(Code.GAME_OVER, f"This game is over ({self.status}). Create a new one.")

    def require_playable(self) -> None:
        self.require_not_over()
        if self.status is Status.PAUSED:
            raise Refusal(Code.GAME_PAUSED, "This game is paused. Resume it first.")

    def require_started(self) -> None:
        if self.status is Status.READY:
            raise Refusal(Code.GAME_NOT_STARTED, "This game has not started. Reveal a cell first.")

    def require_log_room(self) -> None:
        if self.version >= MAX_LOG_ENTRIES:
            raise Refusal(
                Code.MOVE_LIMIT,
                f"This game's log is full at {MAX_LOG_ENTRIES:,} entries. It can only be resigned.",
            )


# The game after an action, and what to add to its log: nothing when nothing changed.
Step: TypeAlias = tuple[Game, list[Entry]]


def new_game(
    game_id: str,
    rules: Rules,
    now: int,
    *,
    owner: Owner | None = None,
    seed: int | None = None,
    layout: Layout | None = None,
) -> Game:
    """`layout` is the player's own board, or the generator's when the rules say no-guess."""
    own_layout = layout is not None and not rules.no_guess
    reasons = {
        Unranked.ANONYMOUS: owner is None,
        Unranked.LAYOUT: own_layout,
        Unranked.SEEDED: seed is not None,
        Unranked.CUSTOM: rules.preset is None,
    }
    return Game(
        id=game_id,
        rules=rules,
        owner=owner,
        seed=seed,
        chosen_board=own_layout or seed is not None,
        created_at=now,
        layout=layout or Layout(rules.grid, 0),
        unranked_reason=next((reason for reason, holds in reasons.items() if holds), None),
        updated_at=now,
    )
