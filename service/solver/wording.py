"""The small phrases that explanations are made of."""

from service.engine.grid import Cell, CellSet, members
from service.solver.position import Position

_WORDS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight"]
_SIDES = {
    (-1, -1): "above and to the left of",
    (-1, 0): "above",
    (-1, 1): "above and to the right of",
    (0, -1): "to the left of",
    (0, 1): "to the right of",
    (1, -1): "below and to the left of",
    (1, 0): "below",
    (1, 1): "below and to the right of",
}
_MOST_LISTED = 5


def beside(position: Position, number: Cell, cell: Cell, called: str = "this cell") -> str:
    """Names a number by where it stands from `cell`: `2 above this cell`."""
    there, here = position.grid.point(number), position.grid.point(cell)
    rows, cols = there.row - here.row, there.col - here.col
    side = _SIDES[(rows > 0) - (rows < 0), (cols > 0) - (cols < 0)]
    highlighted = "highlighted " if max(abs(rows), abs(cols)) > 1 else ""
    return f"{highlighted}{position.numbers.at(number)} {side} {called}"


def listed(position: Position, numbers: CellSet) -> str:
    """Names several numbers: `2, 3 and 1`."""
    *others, last = (str(position.numbers.at(number)) for number in members(numbers))
    return f"{', '.join(others)} and {last}" if len(others) < _MOST_LISTED else "numbers"


def counted(count: int, noun: str) -> str:
    """Small counts are words, so that a digit always means a number on the board."""
    return f"{_WORDS[count] if count < len(_WORDS) else count} {noun}{'' if count == 1 else 's'}"


def its_mines(count: int) -> str:
    return {1: "its one mine", 2: "both its mines"}.get(count, f"all {_WORDS[count]} of its mines")


def percent(chance: float) -> str:
    """Never rounds a risk to a certainty."""
    if chance < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < chance < 1 else f"{chance:.0%}"
