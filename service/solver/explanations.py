"""The explanations of hints. They have no coordinates: a front end highlights the evidence."""

from service.engine.grid import Bitboard, CellIndex, members
from service.solver.deductions import PairProof, SingleProof, WallProof
from service.solver.enumeration import EnumerationProof, MineCountProof
from service.solver.guessing import Guess, GuessMethod
from service.solver.known_board import KnownBoard
from service.solver.odds import Odds
from service.wording import counted

UNFLAG = "Take the flag off this cell first."
NO_GUESS_START = "Start here: from this cell the whole board can be solved without a guess."
FIXED_START = "Start here: this game must begin at this cell, which is not a mine."
SAFE_START = (
    "The first cell that you open is never a mine. "
    "A corner has the fewest neighbours, so it is the likeliest to open up an area."
)
OPENING_START = (
    "The first cell that you open is never a mine, and nor are its neighbours. "
    "Starting here opens up an area with numbers to work from."
)

_NUMBER_WORDS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight"]
_DIRECTIONS = {
    (-1, -1): "above and to the left of",
    (-1, 0): "above",
    (-1, 1): "above and to the right of",
    (0, -1): "to the left of",
    (0, 1): "to the right of",
    (1, -1): "below and to the left of",
    (1, 0): "below",
    (1, 1): "below and to the right of",
}
_MAX_LISTED = 5


def unprotected_start(risk: float) -> str:
    return (
        f"Nothing is open yet, so every cell has the same chance of a mine: {percent(risk)}. "
        "A corner is the likeliest to open up an area."
    )


def single(board: KnownBoard, proof: SingleProof) -> str:
    shown, name = board.numbers.at(proof.clue), _locate(board, proof.clue, proof.cell)
    if not shown:
        return f"The {name} touches no mine, so this cell is safe."
    other_clues = proof.evidence ^ 1 << proof.clue
    certain = "That mine is certain" if shown == 1 else "They are certain"
    if proof.pair:
        certain = certain if shown == 1 else "One of them is certain"
        cause = _why_pair_proves_mine(board, proof.pair, proof.cell)
    elif other_clues.bit_count() == 1:
        count = board.numbers.at(next(members(other_clues)))
        other = "other " if count == shown else ""
        cause = f"the {other}highlighted {count} touches only {_counted(count, 'hidden cell')}"
    else:
        cause = "each of the other highlighted numbers has only as many hidden cells as it shows"
    return (
        f"The {name} already touches {_its_mines(shown)}, so this cell is safe. "
        f"{certain} because {cause}."
    )


def _why_pair_proves_mine(board: KnownBoard, proof: PairProof, cell: CellIndex) -> str:
    mine_clue, safe_clue = proof.mine_side.clue, proof.safe_side.clue
    shared = board.numbers.at(safe_clue) - _unshared_cells(board, safe_clue, mine_clue).bit_count()
    first, second = _locate(board, mine_clue, cell), _locate(board, safe_clue, mine_clue, "it")
    return (
        f"the {first} can share only {_counted(shared, 'mine')} with the "
        f"{second}, and needs all its other hidden cells for the rest"
    )


def pair(board: KnownBoard, proof: PairProof) -> str:
    mine_clue, safe_clue = proof.mine_side.clue, proof.safe_side.clue
    needs, holds = board.numbers.at(mine_clue), board.numbers.at(safe_clue)
    first = _locate(board, safe_clue, proof.cell)
    second = _locate(board, mine_clue, safe_clue, "it")
    if unshared := _unshared_cells(board, mine_clue, safe_clue).bit_count():
        cause = (
            f"shares hidden cells with the {second}, which has only {_counted(unshared, 'other')}, "
            f"so the shared cells hold at least {_counted(needs - unshared, 'mine')}"
        )
    else:
        cause = (
            f"touches all the hidden cells around the {second}, "
            f"and those hold {_counted(needs, 'mine')}"
        )
    name = f"the first {holds}" if needs == holds else f"the {holds}"
    if elsewhere := (_unshared_cells(board, safe_clue, mine_clue) & board.mines).bit_count():
        more = _counted(elsewhere, "more mine")
        effect = f"Add {more}, proven by the other highlighted numbers, and {name} has"
    else:
        effect = f"That gives {name}"
    in_line = abs(mine_clue - safe_clue) in (1, board.grid.stride)
    is_pattern = in_line and proof.safe_side.needed == 1 and proof.mine_side.needed <= 2
    pattern = f" ({_pattern(board, [safe_clue, mine_clue])})" if is_pattern else ""
    return f"The {first} {cause}. {effect} {_its_mines(holds)}, so this cell is safe{pattern}."


def _unshared_cells(board: KnownBoard, clue: CellIndex, other: CellIndex) -> Bitboard:
    return board.grid.neighbours(clue) & ~board.grid.neighbours(other) & board.hidden


def wall(board: KnownBoard, proof: WallProof) -> str:
    if len(proof.clues) == 3:
        reason = "A mine here would complete both outer numbers and leave the middle one short"
    else:
        reason = (
            "Each middle number can share only one of its two mines with the outer number beside "
            "it, which puts the mines opposite the middle numbers and completes the outer ones"
        )
    pattern = _pattern(board, proof.clues)
    return f"The numbers along this wall make {pattern}. {reason}, so this cell is safe."


def _pattern(board: KnownBoard, clues: list[CellIndex]) -> str:
    needed = [board.constraint(clue).needed for clue in clues]
    as_shown = needed == [board.numbers.at(clue) for clue in clues]
    name = f"the {'-'.join(map(str, needed))} pattern"
    return name if as_shown else f"{name}, once certain mines are subtracted"


def enumeration(board: KnownBoard, proof: EnumerationProof) -> str:
    return (
        "Suppose this cell were a mine, and work through the highlighted "
        f"{_listed(board, proof.evidence)}: however you place their mines, one of them gets "
        "too many or too few. So this cell is safe."
    )


def mine_count(board: KnownBoard, proof: MineCountProof) -> str:
    if not board.mines_left:
        return "The numbers already pin down every mine on the board, so this cell is safe."
    left = _counted(board.mines_left, "mine")
    if board.mines:
        count = f"Apart from those that are easy to pin down, the board has exactly {left}"
    else:
        count = f"The whole board has exactly {left}"
    if proof.needs_too_many:
        trouble = "too few would be left for the highlighted numbers"
    else:
        trouble = "no way of placing all the rest would fit the highlighted numbers"
    return f"{count}. If this cell were a mine, {trouble}, so it is safe."


def guess(odds: Odds, choice: Guess) -> str:
    risk = percent(odds.probability(choice.cell))
    return (
        f"No cell is provably safe, so guess: this one's chance of a mine is {risk}. "
        f"{_why_this_guess(odds, choice)}"
    )


def _why_this_guess(odds: Odds, choice: Guess) -> str:
    mine_layouts = odds.mine_layouts(choice.cell)
    lowest = min(group.mine_layouts for group in odds.groups)
    match choice.method:
        case GuessMethod.ENDGAME:
            return (
                f"With perfect play from here you win {percent(choice.win_chance)} of the time, "
                "and no other cell does better."
            )
        case GuessMethod.FIFTY_FIFTY if 2 * mine_layouts == odds.total_layouts:
            return "It is a coin toss that no later number can settle, so waiting would not help."
        case GuessMethod.FIFTY_FIFTY:
            return (
                "No number can ever tell a mine here from one in the next cell, "
                "so waiting would not help."
            )
        case _ if mine_layouts == lowest:
            return "No other cell is safer."
        case _:
            return "Another cell is safer, but this one is likelier to help with the next moves."


def _locate(board: KnownBoard, clue: CellIndex, cell: CellIndex, called: str = "this cell") -> str:
    """Names a number by its direction from `cell`: `2 above this cell`."""
    there, here = board.grid.point(clue), board.grid.point(cell)
    rows, cols = there.row - here.row, there.col - here.col
    side = _DIRECTIONS[(rows > 0) - (rows < 0), (cols > 0) - (cols < 0)]
    highlighted = "highlighted " if max(abs(rows), abs(cols)) > 1 else ""
    return f"{highlighted}{board.numbers.at(clue)} {side} {called}"


def _listed(board: KnownBoard, clues: Bitboard) -> str:
    """Names several numbers: `2, 3 and 1`."""
    *others, last = (str(board.numbers.at(clue)) for clue in members(clues))
    return f"{', '.join(others)} and {last}" if len(others) < _MAX_LISTED else "numbers"


def _counted(count: int, noun: str) -> str:
    """Small counts are words, so that a digit always means a number on the board."""
    return counted(count, noun, _NUMBER_WORDS)


def _its_mines(count: int) -> str:
    special_cases = {1: "its one mine", 2: "both its mines"}
    return special_cases.get(count, f"all {_NUMBER_WORDS[count]} of its mines")


def percent(chance: float) -> str:
    """Never rounds an uncertain value to 0% or 100%."""
    if chance < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < chance < 1 else f"{chance:.0%}"
