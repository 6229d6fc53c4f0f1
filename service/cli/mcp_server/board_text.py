"""Describes a game, and what a move changed in it, as text for a language model."""

from collections.abc import Iterable

from minesweeper import Game

from service.engine import view
from service.engine.status import OVER, Status
from service.wording import counted

Place = tuple[int, int]

# The service's `*` and `#` are replaced, because a model would take them for a mine and a hidden
# cell.
_SYMBOLS = str.maketrans({view.HIDDEN: "?", view.QUESTION: "?", view.FLAG: "F"})
_END_LEGEND = {
    view.EXPLODED: "X = the mine that you hit",
    view.MINE: "M = mine",
    view.WRONG_FLAG: "! = flag on a safe cell",
}
# A model cannot see that a cell is below a heading, and miscounts in long rows. So the rows of a
# wide board repeat the column's number every few cells.
_MAX_PLAIN_COLS = 10
_GROUP_COLS = 5
_MAX_LISTED_CELLS = 12
_OUTCOMES = {
    Status.WON: "You won",
    Status.LOST: "You lost",
    Status.RESIGNED: "The game was resigned",
}


def place(row: int, col: int) -> str:
    return f"({row},{col})"


def places(cells: Iterable[Place]) -> str:
    return ", ".join(place(*cell) for cell in cells)


def size(game: Game) -> str:
    rows, cols = counted(game.rows, "row"), counted(game.cols, "column")
    return f"{rows}, {cols} and {counted(game.mines, 'mine')}"


def outcome(game: Game) -> str:
    return _OUTCOMES[game.status]


def position(game: Game) -> str:
    """Returns the board, its legend, the game's status and the next step."""
    return f"{grid(game.board)}\n\n{_legend(game)}\n{_status(game)}"


def grid(board: list[str]) -> str:
    cols = range(len(board[0]))
    margin = len(f"row {len(board) - 1}:")

    def line(title: str, cells: Iterable[str], *, has_labels: bool) -> str:
        parts = [title.ljust(margin)]
        for col, cell in zip(cols, cells, strict=True):
            if len(cols) > _MAX_PLAIN_COLS and col and col % _GROUP_COLS == 0:
                label = f"|c{col}:"
                parts.append(label if has_labels else "|".ljust(len(label)))
            parts.append(cell.rjust(len(str(col))))
        return " ".join(parts)

    rows = (
        line(f"row {row}:", symbols.translate(_SYMBOLS), has_labels=True)
        for row, symbols in enumerate(board)
    )
    return "\n".join([line("col:", map(str, cols), has_labels=False), *rows])


def opened_cells(before: Game, after: Game) -> str:
    """Says which cells are open in `after` but not in `before`."""
    changed = {
        (row, col): new
        for row, rows in enumerate(zip(before.board, after.board, strict=True))
        for col, (old, new) in enumerate(zip(*rows, strict=True))
        if old != new
    }
    safe = {cell: symbol for cell, symbol in changed.items() if symbol in view.NUMBERS}
    sentences = []
    if len(safe) > _MAX_LISTED_CELLS:
        rows, cols = zip(*safe, strict=True)
        sentences.append(
            f"Opened {len(safe)} cells, within rows {min(rows)}-{max(rows)} and columns "
            f"{min(cols)}-{max(cols)}."
        )
    elif safe:
        shown = ", ".join(f"{place(*cell)}={number}" for cell, number in safe.items())
        sentences.append(f"Opened {counted(len(safe), 'cell')}: {shown}.")
    if mines := [cell for cell, symbol in changed.items() if symbol == view.EXPLODED]:
        sentences.append(f"You hit a mine at {places(mines)}.")
    return " ".join(sentences) or "No cell was opened."


def _legend(game: Game) -> str:
    symbols = "".join(game.board)
    meanings = ["? = hidden", "F = flag", "0-8 = mines next to that open cell"]
    meanings += [meaning for symbol, meaning in _END_LEGEND.items() if symbol in symbols]
    legend = f"{', '.join(meanings)}. Cells are written (row,col)."
    if game.cols > _MAX_PLAIN_COLS:
        legend += " The cell after |c10: is in column 10."
    return legend


def _status(game: Game) -> str:
    if game.status in OVER:
        return f"{outcome(game)}. Call review to see your mistakes."
    counts = (
        f"Mines left (mines minus flags): {game.mines_left} of {game.mines}. "
        f"Safe cells left to open: {game.safe_left}."
    )
    if game.status is not Status.READY:
        return f"Status: {game.status}. {counts} Next, call reveal, flag or chord."
    if game.start:
        first = f"on {place(game.start.row, game.start.col)}, where this board starts"
    else:
        first = "on any cell. The first reveal is never a mine"
    return f"Status: not started. {counts} Next, call reveal {first}."
