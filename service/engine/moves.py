"""The five cell moves, alone or in a batch."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias

from service.engine.grid import Cell, CellSet
from service.engine.log import MAX_LOG_ENTRIES, Action, Entry, Move
from service.engine.mine_placement import lay_mines, seed_key
from service.engine.ranking import Unranked
from service.engine.state import Game, Step
from service.engine.status import OVER, Status
from service.errors import Code, Refusal

# Gives the secret key for an unseeded board. Called at the first reveal only.
Entropy: TypeAlias = Callable[[], bytes]


def play(
    game: Game, move: Move, now: int, entropy: Entropy, expected_version: int | None = None
) -> Step:
    cell = game.rules.grid.cell(move.row, move.col)
    _require_turn(game, expected_version)
    return _apply(game, move.action, cell, now, entropy)


def play_batch(
    game: Game,
    moves: Sequence[Move],
    now: int,
    entropy: Entropy,
    expected_version: int | None = None,
) -> tuple[Step, int]:
    """Plays all the moves or none. Also tells how many it went through before the game ended."""
    cells = []
    for index, move in enumerate(moves):
        with _blaming(index):
            cells.append(game.rules.grid.cell(move.row, move.col))
    _require_turn(game, expected_version)
    _require_batch_fits(game, moves, cells)

    after = game if game.owner and game.owner.bot else game.unranked(Unranked.BATCHED)
    entries: list[Entry] = []
    applied = 0
    while applied < len(moves) and after.status not in OVER:
        with _blaming(applied):
            after, logged = _apply(after, moves[applied].action, cells[applied], now, entropy)
        entries += logged
        applied += 1
    return (after if entries else game, entries), applied


@contextmanager
def _blaming(move_index: int) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        refusal.move_index = move_index
        raise


def _require_batch_fits(game: Game, moves: Sequence[Move], cells: list[Cell]) -> None:
    """Counts every move as logged. Which moves are idle depends on hidden cells, and a refusal
    takes the batch back: judged move by move, it would be a free look at the board."""
    room = MAX_LOG_ENTRIES - game.version
    if len(moves) <= room:
        return
    reveals = [index for index in range(room + 1) if moves[index].action is Action.REVEAL]
    if reveals:
        with _blaming(reveals[0]):
            _require_start(game, cells[reveals[0]])
    with _blaming(room):
        raise Refusal(
            Code.MOVE_LIMIT,
            f"This game's log has room for {room} more moves. Send no more than that, or resign.",
        )


def _require_turn(game: Game, expected_version: int | None) -> None:
    game.require_playable()
    if expected_version is not None and expected_version != game.version:
        raise Refusal(
            Code.VERSION_CONFLICT,
            f"The game is at version {game.version}, not the expected one. "
            "Draw the `game` in this reply and decide again.",
        )


def _apply(game: Game, action: Action, cell: Cell, now: int, entropy: Entropy) -> Step:
    if action is Action.REVEAL:
        _require_start(game, cell)
    game.require_log_room()
    if action is Action.REVEAL or action is Action.CHORD:
        return _open(game, action, cell, now, entropy)
    return _mark(game, action, cell, now)


def _require_start(game: Game, cell: Cell) -> None:
    start = game.rules.start
    if game.status is Status.READY and start is not None and cell != start:
        row, col = game.rules.grid.point(start)
        raise Refusal(
            Code.START_REQUIRED,
            f"A no-guess game begins at its start cell. Reveal row {row}, col {col} first.",
        )


def _mark(game: Game, action: Action, cell: Cell, now: int) -> Step:
    target = 1 << cell
    flags = game.flags | target if action is Action.FLAG else game.flags & ~target
    questions = game.questions | target if action is Action.QUESTION else game.questions & ~target
    if game.opened & target or (flags == game.flags and questions == game.questions):
        return game, []
    return _logged(game, action, cell, now, 0, flags, questions)


def _open(game: Game, action: Action, cell: Cell, now: int, entropy: Entropy) -> Step:
    targets = _reveal_target(game, cell) if action is Action.REVEAL else _chord_targets(game, cell)
    if not targets:
        return game, []
    if game.status is Status.READY:
        game = _started(game, cell, now, entropy)
    layout = game.layout
    opened = layout.spread(targets, shut=layout.grid.cells ^ (game.opened | game.flags))
    game, entries = _logged(
        game, action, cell, now, opened, game.flags & ~opened, game.questions & ~opened
    )
    if opened & layout.mines:
        game = game.ended(Status.LOST)
    elif game.opened == layout.safe:
        game = game.ended(Status.WON)
    return game, entries


def _reveal_target(game: Game, cell: Cell) -> CellSet:
    blocked = game.opened | game.flags if game.rules.protect_flags else game.opened
    return 1 << cell & ~blocked


def _chord_targets(game: Game, cell: Cell) -> CellSet:
    if not game.opened >> cell & 1:
        return 0
    neighbours = game.rules.grid.neighbours(cell)
    if (neighbours & game.flags).bit_count() != (neighbours & game.layout.mines).bit_count():
        return 0
    return neighbours & ~(game.flags | game.opened)


def _started(game: Game, first: Cell, now: int, entropy: Entropy) -> Game:
    layout = game.layout
    if not layout.mines:
        key = entropy() if game.seed is None else seed_key(game.seed)
        layout = lay_mines(game.rules, first, key)
    now = max(now, game.updated_at)
    return game._replace(layout=layout, status=Status.PLAYING, started_at=now, updated_at=now)


def _logged(
    game: Game,
    action: Action,
    cell: Cell,
    now: int,
    opened: CellSet,
    flags: CellSet,
    questions: CellSet,
) -> Step:
    after = game._replace(
        version=game.version + 1,
        clicks=game.clicks + 1,
        elapsed_ms=game.clock(now),
        updated_at=max(now, game.updated_at),
        opened=game.opened | opened,
        flags=flags,
        questions=questions,
    )
    return after, [Entry(after.version, action, cell, after.elapsed_ms, opened)]
