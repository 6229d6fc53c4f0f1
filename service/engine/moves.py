"""Plays the five cell moves: reveal, chord, flag, question and unflag.

A move can be played alone, or in a batch with other moves.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from service.engine.grid import Bitboard, CellIndex
from service.engine.layout import Layout
from service.engine.log import MAX_LOG_ENTRIES, OPENING_ACTIONS, Action, Entry, Move
from service.engine.mine_placement import place_mines, seed_key
from service.engine.state import GameState, Transition
from service.engine.status import OVER, Status, UnrankedReason
from service.errors import Code, Refusal
from service.wording import Message, Plural

_MARKING_ACTIONS = frozenset({Action.FLAG, Action.QUESTION, Action.UNFLAG})


class MinePlacer(NamedTuple):
    """A mine placer holds the functions that decide where the mines go.

    The caller supplies these functions, because the engine has no randomness of its own.
    """

    # This returns the random key from which the mines of a game without a seed are placed. It is
    # called only at the first reveal.
    entropy: Callable[[], bytes]
    # This is set only for a move that may be a guess in a forgiving game. Its arguments are the
    # open cells and the move's targets (see `targets_of`). It returns a layout with no mine on the
    # targets, or None if the move is not forgiven. The game switches to that layout only if the
    # move would otherwise hit a mine. If the solver has not yet decided whether to forgive the
    # move, the function raises an exception. It is called before the targets are checked for mines,
    # so that the exception cannot reveal whether there is one.
    safe_layout: Callable[[Bitboard, Bitboard], Layout | None] | None = None


def play(
    game: GameState, move: Move, now: int, placer: MinePlacer, expected_version: int | None = None
) -> Transition:
    cell = game.options.grid.cell(move.row, move.col)
    _require_playable(game, now, expected_version)
    if move.action is Action.REVEAL:
        _require_start(game, cell)
    game.require_log_room()
    draft = _Draft(game, now, placer)
    draft.play(move.action, cell)
    return draft.transition()


def play_batch(
    game: GameState,
    moves: Sequence[Move],
    now: int,
    placer: MinePlacer,
    expected_version: int | None = None,
) -> tuple[Transition, int]:
    """Plays the moves in order, and returns the transition and the number of moves played.

    If one move is refused, the whole batch is refused. If a move ends the game, the moves after it
    are ignored.
    """
    cells: list[CellIndex] = []
    cell_at = game.options.grid.cell
    try:
        for _, row, col in moves:
            cells.append(cell_at(row, col))
    except Refusal as refusal:
        raise _at_move(len(cells), refusal) from None
    _require_playable(game, now, expected_version)
    _require_batch_fits(game, moves, cells)

    draft, applied = _Draft(game, now, placer), 0
    for move, cell in zip(moves, cells, strict=True):
        if draft.status is Status.READY and move.action is Action.REVEAL:
            _require_start(game, cell, applied)
        draft.play(move.action, cell)
        applied += 1
        if draft.status in OVER:
            break
    # A batch that logged nothing gave no advantage, so it does not unrank the game.
    if draft.entries and not (game.owner and game.owner.bot):
        draft.base = game.unranked(UnrankedReason.BATCHED)
    return draft.transition(), applied


def _at_move(move_index: int | None, refusal: Refusal) -> Refusal:
    """Adds a move's position in its batch to a refusal. The index is None for a single move."""
    if move_index is not None:
        refusal.extra["move_index"] = move_index
    return refusal


def _require_batch_fits(game: GameState, moves: Sequence[Move], cells: list[CellIndex]) -> None:
    """Refuses a batch that has more moves than the game's log has room for.

    The check assumes that every move adds a log entry. The exact count depends on hidden cells, so
    an exact check would let a client learn about those cells without playing a move.
    """
    room = MAX_LOG_ENTRIES - game.version
    if len(moves) <= room:
        return
    # `moves[room]` is the first move that does not fit in the log. That move, or one before it, may
    # be a first reveal that is not on the game's start cell. If so, we report that error instead.
    reveals = [index for index in range(room + 1) if moves[index].action is Action.REVEAL]
    if reveals:
        _require_start(game, cells[reveals[0]], reveals[0])
    detail = Plural(
        "This game's move limit allows only {n} more move. Send no more than that, or resign.",
        "This game's move limit allows only {n} more moves. Send no more than that, or resign.",
        room,
    )
    raise _at_move(room, Refusal(Code.MOVE_LIMIT, detail))


def _require_playable(game: GameState, now: int, expected_version: int | None) -> None:
    game.require_playable()
    game.require_not_waiting(now)
    if expected_version is not None and expected_version != game.version:
        raise Refusal(
            Code.VERSION_CONFLICT,
            Message(
                "The game is at version {version}, not the expected one. "
                "Look at the `game` in this reply, then decide again.",
                version=game.version,
            ),
        )


def _require_start(game: GameState, cell: CellIndex, move_index: int | None = None) -> None:
    start = game.options.start
    if game.status is Status.READY and start is not None and cell != start:
        row, col = game.options.grid.point(start)
        detail = Message(
            "This game begins at its start cell. Reveal row {row}, col {col} first.",
            row=row,
            col=col,
        )
        raise _at_move(move_index, Refusal(Code.START_REQUIRED, detail))


def marks_after(
    action: Action, cell: CellIndex, flags: Bitboard, questions: Bitboard
) -> tuple[Bitboard, Bitboard]:
    """Returns the flags and the question marks after a flag, question or unflag move.

    A new mark replaces the cell's old mark.
    """
    target = 1 << cell
    return (
        flags | target if action is Action.FLAG else flags & ~target,
        questions | target if action is Action.QUESTION else questions & ~target,
    )


def targets_of(game: "GameState | _Draft", action: Action, cell: CellIndex) -> Bitboard:
    """Returns the move's targets: the cells that a reveal or a chord opens directly.

    The cells that a zero then opens are not included, so the targets depend only on what the player
    can see.
    """
    if action is Action.REVEAL:
        blocked = game.opened | game.flags if game.options.protect_flags else game.opened
        return 0 if blocked >> cell & 1 else 1 << cell
    exploded = game.opened & game.layout.mines
    if not (game.opened ^ exploded) >> cell & 1:
        return 0
    neighbours = game.options.grid.neighbours(cell)
    number = (neighbours & game.layout.mines).bit_count()
    if (neighbours & (game.flags | exploded)).bit_count() != number:
        return 0
    return neighbours & ~(game.flags | game.opened)


class _Draft:
    """A draft is a mutable copy of a game, on which the moves of one request are played.

    Copying the `GameState` for each move would take longer than the move. So the draft holds the
    fields that moves change, under the same names, and builds the new state once at the end. All
    its moves get the same timestamp.
    """

    def __init__(self, game: GameState, now: int, placer: MinePlacer) -> None:
        # The new state takes all its other fields from this game.
        self.base = game
        self.options, self.layout, self.status = game.options, game.layout, game.status
        self.opened, self.flags, self.questions = game.opened, game.flags, game.questions
        self.version, self.idle_clicks = game.version, game.idle_clicks
        self.started_at, self.has_flagged = game.started_at, game.has_flagged
        self.entries: list[Entry] = []
        self._elapsed_ms, self._now = game.elapsed_at(now), max(now, game.updated_at)
        self._placer = placer

    def play(self, action: Action, cell: CellIndex) -> None:
        if action in OPENING_ACTIONS:
            opened = self._open(action, cell)
            has_changed = bool(opened)
        else:
            opened, has_changed = 0, self._mark(action, cell)
        if has_changed:
            self.version += 1
            self.entries.append(Entry(self.version, action, cell, self._elapsed_ms, opened))
        elif self.status is Status.PLAYING and self.idle_clicks is not None:
            self.idle_clicks += 1

    def transition(self) -> Transition:
        game = self.base
        if not self.entries:
            if self.idle_clicks != game.idle_clicks:
                game = game._replace(idle_clicks=self.idle_clicks)
            return game, []
        game = game._replace(
            layout=self.layout,
            status=self.status,
            opened=self.opened,
            flags=self.flags,
            questions=self.questions,
            has_flagged=self.has_flagged,
            version=self.version,
            clicks=game.clicks + len(self.entries),
            idle_clicks=self.idle_clicks,
            started_at=self.started_at,
            elapsed_ms=self._elapsed_ms,
            updated_at=self._now,
        )
        if self.status in OVER:
            game = game.ended(self.status)
        return game, self.entries

    def _mark(self, action: Action, cell: CellIndex) -> bool:
        """Plays a flag, question or unflag move, and returns whether it changed the cell."""
        if action not in _MARKING_ACTIONS:
            raise ValueError(f"{action} is not a cell move.")
        marks = marks_after(action, cell, self.flags, self.questions)
        if self.opened >> cell & 1 or marks == (self.flags, self.questions):
            return False
        self.flags, self.questions = marks
        self.has_flagged |= action is Action.FLAG
        return True

    def _open(self, action: Action, cell: CellIndex) -> Bitboard:
        """Plays a reveal or a chord, and returns the cells that it opened."""
        if not (targets := targets_of(self, action, cell)):
            return 0
        find_safe_layout = self._placer.safe_layout
        safe_layout = find_safe_layout(self.opened, targets) if find_safe_layout else None
        if self.status is Status.READY:
            self._start(cell)
        if safe_layout and targets & self.layout.mines:
            self.layout = safe_layout
        mines, cells = self.layout.mines, self.options.grid.cells
        opened = self.layout.spread(targets, cells ^ (self.opened | self.flags))
        self.opened |= opened
        if self.flags or self.questions:
            self.flags, self.questions = self.flags & ~opened, self.questions & ~opened
        if opened & mines and (self.opened & mines).bit_count() >= self.options.lives:
            self.status = Status.LOST
        elif self.opened | mines == cells:
            self.status = Status.WON
        return opened

    def _start(self, first: CellIndex) -> None:
        if not self.layout.mines:
            seed = self.base.seed
            key = self._placer.entropy() if seed is None else seed_key(seed.value)
            self.layout = place_mines(self.options, first, key)
        self.status, self.started_at, self.idle_clicks = Status.PLAYING, self._now, 0
