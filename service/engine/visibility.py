"""The one door from a game to what may be seen of it.

`show_mines` says whether a lost or resigned game gives its mines away.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from service.engine import view
from service.engine.grid import CellSet, members
from service.engine.log import Action, Entry
from service.engine.state import Game
from service.engine.status import OVER, Status
from service.engine.view import Change, View, VisibleEntry, VisibleGame

_MARK_SYMBOLS = {Action.FLAG: view.FLAG, Action.QUESTION: view.QUESTION, Action.UNFLAG: view.HIDDEN}

# A board is drawn as one number with a hex digit a cell, which takes no loop over the cells.
_SYMBOL_OF_DIGIT = str.maketrans(
    "9abcdef",
    view.EXPLODED + view.HIDDEN + view.FLAG + view.QUESTION + view.MINE + view.WRONG_FLAG + "\n",
)


class _Marks(NamedTuple):
    """What stands on the unopened cells."""

    flags: CellSet
    questions: CellSet
    mines: CellSet = 0
    wrong_flags: CellSet = 0


def show(game: Game, now: int, show_mines: bool) -> VisibleGame:
    rules = game.rules
    marks = _marks(game, show_mines)
    open_safe = game.opened & ~game.layout.mines
    return VisibleGame(
        game.id,
        game.status,
        game.version,
        rules,
        View(rules.grid, rules.mines, _draw(game, open_safe, marks)),
        (marks.flags | marks.wrong_flags).bit_count(),
        rules.grid.area - rules.mines - open_safe.bit_count(),
        game.clock(now),
        game.created_at,
        game.started_at,
        game.finished_at,
        game.owner.id if game.owner else None,
        game.unranked_reason,
        game.hints,
        game.clicks,
        game.score if show_mines or game.status is Status.WON else None,
    )


def changes(before: Game, after: Game, shown: View, show_mines: bool) -> list[Change]:
    """The cells that look different in `after`, whose view is `shown`."""
    differing = before.opened ^ after.opened
    for old, new in zip(_marks(before, show_mines), _marks(after, show_mines), strict=True):
        differing |= old ^ new
    stride, symbols = shown.grid.stride, shown.symbols
    return [Change(cell // stride, cell % stride, symbols[cell]) for cell in members(differing)]


def show_log(game: Game, entries: Iterable[Entry], show_mines: bool) -> list[VisibleEntry]:
    """Entries of this game's log, each with the cells that it changed."""
    shown = show(game, game.updated_at, show_mines).view
    unfinished = game._replace(status=Status.PLAYING)
    visible = []
    for entry in entries:
        point = None if entry.cell is None else shown.grid.point(entry.cell)
        if point and entry.action in _MARK_SYMBOLS:
            changed = [Change(point.row, point.col, _MARK_SYMBOLS[entry.action])]
        else:
            before = unfinished._replace(opened=game.opened ^ entry.opened)
            after = game if entry.version == game.version else unfinished
            changed = changes(before, after, shown, show_mines)
        row, col = point or (None, None)
        visible.append(
            VisibleEntry(entry.version, entry.action, row, col, entry.elapsed_ms, changed)
        )
    return visible


def _marks(game: Game, show_mines: bool) -> _Marks:
    mines, flags = game.layout.mines, game.flags
    if game.status is Status.WON:
        return _Marks(mines, 0)
    if show_mines and game.status in OVER:
        unflagged = mines & ~(flags | game.opened)
        return _Marks(flags & mines, game.questions & ~mines, unflagged, flags & ~mines)
    return _Marks(flags, game.questions)


def _draw(game: Game, open_safe: CellSet, marks: _Marks) -> str:
    grid = game.rules.grid
    mines = _digits(game.layout.mines)
    in_row = mines + (mines << 4) + (mines >> 4)
    counts = in_row + (in_row << 4 * grid.stride) + (in_row >> 4 * grid.stride)
    numbered = _digits(open_safe)
    board = _all_hidden(grid.rows, grid.cols) - 0xA * numbered + (counts & 0xF * numbered)
    board -= _digits(game.opened ^ open_safe)
    for steps_past_hidden, cells in enumerate(marks, 1):
        if cells:
            board += steps_past_hidden * _digits(cells)
    return f"{board:x}"[:0:-1].translate(_SYMBOL_OF_DIGIT)


def _digits(cells: CellSet) -> int:
    """Widens each bit to a hex digit."""
    return int(f"{cells:b}", 16)


@lru_cache(maxsize=256)
def _all_hidden(rows: int, cols: int) -> int:
    return int(("f" + "a" * cols) * rows, 16)
