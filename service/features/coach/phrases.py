"""Has the phrases that the explanations of hints and of moves share."""

from service.engine.grid import Point
from service.solver.reasons import Clue, MinesLeft
from service.wording import Message, Plural, listed

COUNT_EXPLODED = Message("Count each exploded mine as a hidden cell that is known to be a mine.")

# Small counts are spelled out, so that a reader does not mistake them for numbers on the board.
_COUNTS = {
    # Translators: these nine count things, as in "no mines" and "two hidden cells".
    0: Message("no"),
    1: Message("one"),
    2: Message("two"),
    3: Message("three"),
    4: Message("four"),
    5: Message("five"),
    6: Message("six"),
    7: Message("seven"),
    8: Message("eight"),
}
_SIDES = {
    # Translators: these eight are the {side} in "{number} {side} this cell".
    (-1, -1): Message("above and to the left of"),
    (-1, 0): Message("above"),
    (-1, 1): Message("above and to the right of"),
    (0, -1): Message("to the left of"),
    (0, 1): Message("to the right of"),
    (1, -1): Message("below and to the left of"),
    (1, 0): Message("below"),
    (1, 1): Message("below and to the right of"),
}
# An explanation lists at most this many clues. With more, it says "highlighted numbers".
_MAX_LISTED = 5


def highlighted(numbers: list[int]) -> Message:
    if 1 < len(numbers) <= _MAX_LISTED:
        others = listed(*map(str, numbers[:-1]))
        return Message("highlighted {others} and {last}", others=others, last=numbers[-1])
    return Message("highlighted numbers")


def mines_left(reason: MinesLeft, counts_exploded: bool) -> Message:
    """Returns a sentence that says how many mines remain to be found."""
    if counts_exploded:
        return Message(
            "Apart from the {known} already known, the board has exactly {mines}.",
            known=mines(reason.known),
            mines=mines(reason.left),
        )
    if reason.known:
        return Message(
            "Apart from the {known} that one or two numbers at a time pin down, the board has "
            "exactly {mines}.",
            known=mines(reason.known),
            mines=mines(reason.left),
        )
    return Message("The whole board has exactly {mines}.", mines=mines(reason.left))


def from_cell(clue: Clue, cell: Point) -> Message:
    number, direction = _seen_from(clue, *cell)
    return Message("{number} {side} this cell", number=number, side=direction)


def from_chord(clue: Clue, chorded: Point) -> Message:
    if (clue.row, clue.col) == chorded:
        return Message("chorded {number}", number=clue.number)
    number, direction = _seen_from(clue, *chorded)
    return Message("{number} {side} the chorded number", number=number, side=direction)


def from_clue(clue: Clue, other: Clue) -> Message:
    number, direction = _seen_from(clue, other.row, other.col)
    # Translators: "it" is the number that the sentence has just named.
    return Message("{number} {side} it", number=number, side=direction)


def first_of(first: Clue, second: Clue) -> Message:
    """Returns the words for the first of two clues that an earlier sentence has named."""
    if first.number == second.number:
        return Message("the first {number}", number=first.number)
    return Message("the {number}", number=first.number)


def _seen_from(clue: Clue, row: int, col: int) -> tuple[Message, Message]:
    """Returns the words for a clue, and for its direction from the cell at `row` and `col`."""
    direction = side(Point(clue.row, clue.col), Point(row, col))
    if max(abs(clue.row - row), abs(clue.col - col)) > 1:
        return Message("highlighted {number}", number=clue.number), direction
    # Translators: a number on the board, with no other word.
    return Message("{number}", number=clue.number), direction


def side(cell: Point, seen_from: Point) -> Message:
    rows, cols = cell.row - seen_from.row, cell.col - seen_from.col
    return _SIDES[(rows > 0) - (rows < 0), (cols > 0) - (cols < 0)]


def count(number: int) -> Message:
    # Translators: a count of more than eight, in place of a word.
    return _COUNTS.get(number) or Message("{digits:,}", digits=number)


def mines(number: int) -> Message:
    return Plural("{count} mine", "{count} mines", number, count=count(number))


def hidden_cells(number: int) -> Message:
    return Plural("{count} hidden cell", "{count} hidden cells", number, count=count(number))


def its_mines(number: int) -> Message:
    if number == 1:
        return Message("its one mine")
    if number == 2:
        return Message("both its mines")
    return Message("all {count} of its mines", count=count(number))


def percent(chance: float) -> Message:
    """Formats a probability as a percentage. It never rounds an uncertain value to 0% or 100%."""
    if 0 < chance < 0.01:
        return Message("under 1%")
    return Message("over 99%") if 0.99 < chance < 1 else Message("{chance:.0%}", chance=chance)
