"""Turns the secret state of a game into the player's view. No other module does this.

The parameter `show_mines` says whether a lost or resigned game shows its mines.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple, assert_never

from service.engine import view
from service.engine.grid import Bitboard, Grid, each_cell
from service.engine.log import Action, Entry
from service.engine.state import GameState, Member
from service.engine.status import OVER, Status
from service.engine.view import ChangedCell, View, VisibleEntry, VisibleGame, VisibleMember

# `_draw` represents each cell as a hex digit. This table turns the digits 9 to f into symbols. The
# digits 0 to 8 are already the symbols of the numbers.
_SYMBOL_OF_DIGIT = str.maketrans(
    "9abcdef",
    view.EXPLODED + view.HIDDEN + view.FLAG + view.QUESTION + view.MINE + view.WRONG_FLAG + "\n",
)
# `_cells_in` uses `each_cell` for up to this many cells. `each_cell` copies the bitboard once for
# each cell, so with more cells a single pass over all the bits is faster.
_FEW_CELLS = 100


class _Marks(NamedTuple):
    """Each field is the set of unopened cells that show one symbol.

    `_draw` relies on the order of the fields, which get the hex digits b, c, d and e.
    """

    flags: Bitboard
    questions: Bitboard
    mines: Bitboard = 0
    wrong_flags: Bitboard = 0


def show(game: GameState, now: int, show_mines: bool) -> VisibleGame:
    options = game.options
    marks = _marks(game, show_mines)
    open_safe = game.opened & ~game.layout.mines
    # In a game with extra lives, an opened mine counts as a flag. With one life, it does not.
    exploded = game.exploded if options.lives > 1 else 0
    shows_score = mines_are_visible(won=game.status is Status.WON, show_mines=show_mines)
    return VisibleGame(
        id=game.id,
        status=game.status,
        version=game.version,
        options=options,
        view=View(options.grid, options.mines, _draw(game, open_safe, marks)),
        flags=(marks.flags | marks.wrong_flags | exploded).bit_count(),
        safe_left=options.grid.area - options.mines - open_safe.bit_count(),
        elapsed_ms=game.elapsed_at(now),
        created_at=game.created_at,
        updated_at=game.updated_at,
        started_at=game.started_at,
        finished_at=game.finished_at,
        player_id=game.owner.id if game.owner else None,
        unranked_reason=game.unranked_reason,
        hints=game.hints,
        clicks=game.clicks,
        idle_clicks=game.idle_clicks,
        has_flagged=game.has_flagged,
        score=game.score.value if game.score and shows_score else None,
        challenge_id=game.challenge_id,
        tournament_id=game.tournament_id,
        board_number=game.board_number,
        fouls=game.fouls,
        lives_left=game.lives_left,
        members=[show_member(each, options.grid) for each in game.members]
        if options.coop
        else None,
    )


def show_member(member: Member, grid: Grid) -> VisibleMember:
    last_cell = None if member.last_cell is None else grid.point(member.last_cell)
    return VisibleMember(member.player_id, member.opened, member.mines_hit, last_cell)


def solver_view(game: GameState) -> View:
    """Returns all that the solver may know about a game: the open cells and the mine count."""
    open_safe = game.opened & ~game.layout.mines
    return View(game.options.grid, game.options.mines, _draw(game, open_safe, _Marks(0, 0)))


def mines_are_visible(*, won: bool, show_mines: bool) -> bool:
    """Returns whether a finished game shows its mines.

    The same rule applies to everything that depends on the mines, such as the score.
    """
    return won or show_mines


def changes(
    before: GameState, after: GameState, shown: View, show_mines: bool
) -> list[ChangedCell]:
    """Returns the cells that look different in `after`. `shown` must be the view of `after`."""
    differing = before.opened ^ after.opened
    for old, new in zip(_marks(before, show_mines), _marks(after, show_mines), strict=True):
        differing |= old ^ new
    return _cells_in(differing, shown)


def show_log(
    game: GameState, entries: Iterable[Entry], show_mines: bool, seats: Mapping[int, str]
) -> list[VisibleEntry]:
    """Returns the log entries as a player sees them, each with the cells that it changed.

    `seats` maps each seat of a co-op game to the id of its player.
    """
    shown = show(game, game.updated_at, show_mines).view
    visible = []
    for entry in entries:
        point = None if entry.cell is None else shown.grid.point(entry.cell)
        if point and (symbol := _mark_symbol(entry.action)):
            changed = [(point.row, point.col, symbol)]
        elif entry.version < game.version:
            changed = _cells_in(entry.opened, shown)
        else:
            # The last entry may have ended the game. That changes more cells than the entry opened,
            # for example by showing the mines.
            before = game._replace(status=Status.PLAYING, opened=game.opened ^ entry.opened)
            changed = changes(before, game, shown, show_mines)
        row, col = point or (None, None)
        player_id = None if entry.seat is None else seats.get(entry.seat)
        visible.append(
            VisibleEntry(
                entry.version, entry.action, row, col, entry.elapsed_ms, changed, player_id
            )
        )
    return visible


def _cells_in(cells: Bitboard, shown: View) -> list[ChangedCell]:
    stride, symbols = shown.grid.stride, shown.symbols
    if cells.bit_count() <= _FEW_CELLS:
        return [(cell // stride, cell % stride, symbols[cell]) for cell in each_cell(cells)]
    bits = f"{cells:b}"[::-1]
    return [(at // stride, at % stride, symbols[at]) for at, bit in enumerate(bits) if bit == "1"]


def _mark_symbol(action: Action) -> str | None:
    """Returns the symbol that an action puts on its cell, or None if it changes no mark."""
    match action:
        case Action.FLAG:
            return view.FLAG
        case Action.QUESTION:
            return view.QUESTION
        case Action.UNFLAG:
            return view.HIDDEN
        case Action.REVEAL | Action.CHORD | Action.JOIN | Action.LEAVE:
            return None
        case Action.PAUSE | Action.RESUME | Action.RESIGN | Action.HINT:
            return None
        case _:
            assert_never(action)


def _marks(game: GameState, show_mines: bool) -> _Marks:
    mines, flags = game.layout.mines, game.flags
    if game.status is Status.WON:
        return _Marks(mines & ~game.opened, 0)
    if show_mines and game.status in OVER:
        unflagged = mines & ~(flags | game.opened)
        return _Marks(flags & mines, game.questions & ~mines, unflagged, flags & ~mines)
    return _Marks(flags, game.questions)


def _draw(game: GameState, open_safe: Bitboard, marks: _Marks) -> str:
    """Returns the board's symbols as text, without looping over the cells.

    The board is built as one big number with a hex digit for each cell, so one addition works on
    all the cells at once. No digit ever goes over 15 or under 0, so nothing carries into the next
    digit.
    """
    grid = game.options.grid
    mines = _digits(game.layout.mines)
    # Count the mines around each cell. First add the cells to its left and right, which are 4 bits
    # away, and then add the rows above and below.
    in_row = mines + (mines << 4) + (mines >> 4)
    counts = in_row + (in_row << 4 * grid.stride) + (in_row >> 4 * grid.stride)
    # Every cell starts as the digit `a`, which means hidden. On open safe cells, replace the `a`
    # with the count. The mask `0xF * numbered` selects those cells, so the counts of hidden cells
    # are discarded here.
    numbered = _digits(open_safe)
    board = _all_hidden(grid.rows, grid.cols) - 0xA * numbered + (counts & 0xF * numbered)
    # An opened mine is `a` - 1, and the marks are `a` + 1 to `a` + 4.
    board -= _digits(game.opened ^ open_safe)
    for steps_past_hidden, cells in enumerate(marks, 1):
        if cells:
            board += steps_past_hidden * _digits(cells)
    # The first cell is the lowest digit, so reverse the text. Drop the last row's newline.
    return f"{board:x}"[:0:-1].translate(_SYMBOL_OF_DIGIT)


def _digits(cells: Bitboard) -> int:
    """Widens each bit to a hex digit. For example, 0b101 becomes 0x101."""
    return int(f"{cells:b}", 16)


@lru_cache(maxsize=256)
def _all_hidden(rows: int, cols: int) -> int:
    # The unused column holds `f`, which becomes the newline.
    return int(("f" + "a" * cols) * rows, 16)
