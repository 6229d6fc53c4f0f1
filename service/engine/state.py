"""Defines the whole state of a game, including secrets such as the mines.

Points in time are in milliseconds since 1970.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeAlias, TypeVar

from service.engine.grid import Bitboard, CellIndex
from service.engine.layout import Layout
from service.engine.log import MAX_LOG_ENTRIES, Entry
from service.engine.options import BoardSource, GameKind, GameOptions
from service.engine.secret import Secret
from service.engine.status import DISQUALIFYING, OVER, Status, UnrankedReason, is_lucky
from service.engine.view import Score
from service.errors import Code, Refusal
from service.wording import Message

T = TypeVar("T")

# The clocks of two nodes may differ by this much.
MAX_CLOCK_SKEW_MS = 1_000
NO_SENDERS: Secret[Mapping[str, int]] = Secret({})
_CHALLENGE_OPEN = Message(
    "This would be unfair to the other entrants. Wait until the challenge has closed."
)
_TOURNAMENT_OPEN = Message(
    "This would be unfair to the other entrants. Wait until the tournament has closed."
)


class Owner(NamedTuple):
    id: str
    bot: bool


class Member(NamedTuple):
    """A member is one player of a co-op game."""

    player_id: str
    # The seat is the number that identifies this member in the log. The log has no player ids, so
    # deleting a player changes no log. The owner's seat is 0. Any other member's seat is the
    # version of their first `join` entry.
    seat: int
    # This is the number of safe cells that the member has opened.
    opened: int = 0
    mines_hit: int = 0
    # This is the cell of the member's latest logged move.
    last_cell: CellIndex | None = None
    # Each member has their own senders. See `GameState.senders`.
    senders: Secret[Mapping[str, int]] = NO_SENDERS


class GameState(NamedTuple):
    id: str
    options: GameOptions
    kind: GameKind
    owner: Owner | None
    seed: Secret[int] | None
    created_at: int
    # The layout is empty until the mines are placed, which is usually at the first reveal.
    layout: Layout
    unranked_reason: UnrankedReason | None
    # This is the time of the last log entry, or of the game's creation if the log is empty.
    updated_at: int
    # This is the playing time up to `updated_at`. `elapsed_at` gives the current playing time.
    elapsed_ms: int = 0
    status: Status = Status.READY
    version: int = 0
    opened: Bitboard = 0
    flags: Bitboard = 0
    questions: Bitboard = 0
    # This is true once a flag has been placed, even if it has been removed since.
    has_flagged: bool = False
    clicks: int = 0
    # This counts the idle moves, which are the cell moves that changed nothing. It is None until
    # the game starts. It is also None in old games that started before we counted idle moves.
    idle_clicks: int | None = None
    hints: int = 0
    # This is the version of the latest hint's log entry.
    hinted_version: int | None = None
    started_at: int | None = None
    # The score is set when the game ends. It is secret because it depends on where the mines are.
    score: Secret[Score] | None = None
    # This maps each sender's name to the number of its last move (see `numbered_moves.py`). The
    # names are secret. Anyone who knew a name could use up its numbers, and the real sender's moves
    # would then be skipped as repeats.
    senders: Secret[Mapping[str, int]] = NO_SENDERS
    # The game is sealed until this time, because others may still compete on its board. A sealed
    # game shows no mines, gives no hints, and is in no list that other players can read. The time
    # is 0 for a game without a seal.
    sealed_until: int = 0
    # A sealed game takes no move before this time. It is None while the time is not known yet.
    opens_at: int | None = None
    challenge_id: str | None = None
    tournament_id: str | None = None
    # This is the game's position among its owner's boards in the tournament, counted from 1.
    board_number: int | None = None
    # A foul is a reason that disqualifies a win in a challenge or a tournament. Such a game already
    # has an `unranked_reason` when it is created, so its fouls are listed here, oldest first.
    fouls: tuple[str, ...] = ()
    # These are the players of a co-op game: first the owner, then the others in the order in which
    # they joined. Other games have no members.
    members: tuple[Member, ...] = ()

    def __repr__(self) -> str:
        return f"<GameState {self.id} {self.status} at version {self.version}>"

    @property
    def finished_at(self) -> int | None:
        return self.updated_at if self.status in OVER else None

    @property
    def contest_id(self) -> str | None:
        """Returns the id of the challenge or the tournament that the game belongs to, if any."""
        return self.challenge_id or self.tournament_id

    @property
    def exploded(self) -> Bitboard:
        """Returns the mines that have been opened."""
        return self.opened & self.layout.mines

    @property
    def lives_left(self) -> int:
        return max(0, self.options.lives - self.exploded.bit_count())

    def member(self, player_id: str) -> Member | None:
        return next((each for each in self.members if each.player_id == player_id), None)

    def elapsed_at(self, now: int) -> int:
        """Returns the playing time at `now`. It is never below `elapsed_ms`, even if the wall clock
        has been set back.
        """
        if self.status is Status.PLAYING and now > self.updated_at:
            return self.elapsed_ms + now - self.updated_at
        return self.elapsed_ms

    def unranked(self, reason: UnrankedReason) -> "GameState":
        """Returns the game with `reason` recorded. A game keeps only its first unranked reason.

        In a challenge or a tournament, a disqualifying reason is added to `fouls` instead.
        """
        if self.contest_id and reason in DISQUALIFYING:
            return self if reason in self.fouls else self._replace(fouls=(*self.fouls, reason))
        return self if self.unranked_reason else self._replace(unranked_reason=reason)

    def ended(self, status: Status) -> "GameState":
        score = self.layout.score(self.opened)
        game = self._replace(status=status, score=Secret(score))
        if status is Status.WON and is_lucky(self.options.preset, score.bbbv):
            return game.unranked(UnrankedReason.LUCKY)
        return game

    def is_sealed(self, now: int) -> bool:
        return now < self.sealed_until

    def seal_has_just_ended(self, now: int) -> bool:
        """Returns whether the seal has run out since the game's last change."""
        return self.updated_at < self.sealed_until <= now

    def require_unsealed(self, now: int) -> None:
        if self.is_sealed(now):
            detail = _TOURNAMENT_OPEN if self.tournament_id else _CHALLENGE_OPEN
            raise Refusal(Code.CHALLENGE_OPEN, detail)

    def require_not_waiting(self, now: int) -> None:
        if now < self.sealed_until and (self.opens_at is None or now < self.opens_at):
            raise Refusal(
                Code.CHALLENGE_NOT_OPEN,
                Message("This challenge has not opened yet. Wait until its `opens_at`."),
            )

    def require_not_over(self) -> None:
        if self.status in OVER:
            raise Refusal(Code.GAME_OVER, Message("This game is over. Create a new one."))

    def require_playable(self) -> None:
        self.require_not_over()
        if self.status is Status.PAUSED:
            raise Refusal(Code.GAME_PAUSED, Message("This game is paused. Resume it first."))

    def require_started(self) -> None:
        if self.status is Status.READY:
            raise Refusal(
                Code.GAME_NOT_STARTED, Message("This game has not started. Reveal a cell first.")
            )

    def require_log_room(self) -> None:
        if self.version >= MAX_LOG_ENTRIES:
            raise Refusal(
                Code.MOVE_LIMIT,
                Message(
                    "This game has reached its limit of {most:,} moves and other actions. You can "
                    "only resign.",
                    most=MAX_LOG_ENTRIES,
                ),
            )


# A transition is the game after an action, together with the action's new log entries. If there is
# nothing to save, the game is the same object as before. A game can also change without a new
# entry. For example, an idle move is counted but not logged.
Transition: TypeAlias = tuple[GameState, list[Entry]]
# A rule is a pure function of a game and the time. It returns a transition, and a value for the
# code that asked for it.
Rule: TypeAlias = Callable[[GameState, int], tuple[Transition, T]]


def unrank_if_clock_went_back(before: GameState, after: GameState, now: int) -> GameState:
    """Returns `after`, and unranks it if `now` is too far before the game's previous change.

    A clock that has been set back would make the playing time too short.
    """
    if now >= before.updated_at - MAX_CLOCK_SKEW_MS:
        return after
    # `clock_error` has priority over `lucky`, but not over the other reasons.
    if after.unranked_reason is UnrankedReason.LUCKY:
        after = after._replace(unranked_reason=None)
    return after.unranked(UnrankedReason.CLOCK_ERROR)


def unrank_if_too_fast(game: GameState, max_bbbv_per_second: float) -> GameState:
    """Unranks a win that is too fast for a person to have played. Bots are exempt."""
    if game.status is not Status.WON or game.score is None or (game.owner and game.owner.bot):
        return game
    bbbv = game.score.value.bbbv
    if game.tournament_id and bbbv == 1:
        # One click wins such a board in no time, whoever plays it. A lucky board counts fully in a
        # tournament.
        return game
    too_fast = bbbv * 1000 > max_bbbv_per_second * game.elapsed_ms
    return game.unranked(UnrankedReason.TOO_FAST) if too_fast else game


def new_game(
    game_id: str,
    options: GameOptions,
    now: int,
    *,
    owner: Owner | None = None,
    seed: int | None = None,
    layout: Layout | None = None,
) -> GameState:
    """Returns a new game. If no `layout` is given, the mines are placed at the first reveal."""
    kind = GameKind.of(options)
    reasons = {
        UnrankedReason.IMPORTED: options.source is BoardSource.IMPORT,
        UnrankedReason.ANONYMOUS: owner is None,
        UnrankedReason.LAYOUT: options.source is BoardSource.LAYOUT,
        UnrankedReason.SEEDED: options.source is BoardSource.SEED,
        UnrankedReason.REPLAYED: options.source is BoardSource.REPLAY,
        UnrankedReason.CHALLENGE: options.source is BoardSource.CHALLENGE,
        UnrankedReason.TOURNAMENT: options.source is BoardSource.TOURNAMENT,
        UnrankedReason.CUSTOM: options.preset is None,
        UnrankedReason.GRADED: options.difficulty is not None,
        UnrankedReason.CASUAL: kind is not GameKind.CLASSIC,
    }
    return GameState(
        id=game_id,
        options=options,
        kind=kind,
        owner=owner,
        seed=None if seed is None else Secret(seed),
        created_at=now,
        layout=layout or Layout(options.grid, 0),
        unranked_reason=next((reason for reason, applies in reasons.items() if applies), None),
        updated_at=now,
        members=(Member(owner.id, seat=0),) if owner and options.coop else (),
    )
