"""A board as text for a terminal."""

from collections.abc import Callable, Sequence

from click import unstyle


def plain_cell(_row: int, _col: int, symbol: str) -> str:
    return " " if symbol == "0" else symbol


def board_text(
    board: Sequence[str],
    first: int = 0,
    cell: Callable[[int, int, str], str] = plain_cell,
    cell_width: int | None = None,
) -> str:
    """Rows and columns are numbered from `first`.

    Cells are as wide as the last column's number unless `cell_width` says otherwise. A number
    that does not fit is written downwards. `cell` may add colour codes, which take no room.
    """
    numbers = [str(first + col) for col in range(len(board[0]))]
    digits = len(numbers[-1])
    width = cell_width or digits
    margin = len(str(first + len(board) - 1))
    if width >= digits:
        headings = [" ".join(number.rjust(width) for number in numbers)]
    else:
        headings = [
            " ".join(number.rjust(digits)[place].rjust(width) for number in numbers)
            for place in range(digits)
        ]
    rule = f"{'':{margin}} +{'-' * ((width + 1) * len(numbers) + 1)}+"
    lines = [*(f"{'':{margin}}   {heading}" for heading in headings), rule]
    for row, symbols in enumerate(board):
        cells = (_padded(cell(row, col, symbol), width) for col, symbol in enumerate(symbols))
        lines.append(f"{first + row:{margin}} | {' '.join(cells)} |")
    return "\n".join([*lines, rule, ""])


def _padded(text: str, width: int) -> str:
    return " " * (width - len(unstyle(text))) + text
