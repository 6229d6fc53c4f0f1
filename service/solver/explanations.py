"""Puts proofs and guesses into words. A front end highlights the evidence, so none needs a
coordinate."""

from service.engine.grid import Cell, CellSet, members
from service.solver.deductions import Pair, Single
from service.solver.enumeration import Enumeration, MineCount
from service.solver.guessing import Ground, Guess
from service.solver.odds import Odds
from service.solver.position import Position
from service.solver.walls import Wall

NO_GUESS_START = "Start here: from this cell the whole board can be solved without a guess."
SAFE_START = (
    "The first cell that you open is never a mine. "
    "A corner has the fewest neighbours, so it is the likeliest to open up an area."
)
OPENING_START = (
    "The first cell that you open is never a mine, and nor are its neighbours. "
    "Starting here opens up an area with numbers to work from."
)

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


def unprotected_start(probability: float) -> str:
    return (
        f"Nothing is open yet, so every cell has the same chance of a mine: {_percent(probability)}"
        ". A corner is the likeliest to open up an area."
    )


def single(position: Position, proof: Single) -> str:
    shown, name = position.numbers.at(proof.number), _beside(position, proof.number, proof.cell)
    if not shown:
        return f"The {name} touches no mine, so this cell is safe."
    provers = proof.evidence ^ 1 << proof.number
    if provers.bit_count() == 1:
        prover = next(members(provers))
        count = position.numbers.at(prover)
        cause = (
            f"The {'other ' if count == shown else ''}highlighted {count} touches only "
            f"{_count(count, 'hidden cell')}, so {_all_mines(count)}."
        )
    else:
        cause = (
            "The other highlighted numbers touch only as many hidden cells as they show, "
            "so all those cells are mines."
        )
    return f"{cause} That gives the {name} {_its_mines(shown)}, so this cell is safe."


def single_after_pairs(position: Position, proof: Single) -> str:
    shown, name = position.numbers.at(proof.number), _beside(position, proof.number, proof.cell)
    return (
        "Compare the highlighted numbers two at a time: where one needs more mines than can fit "
        "in the cells that it shares with the other, the rest must be in its own cells. "
        f"That gives the {name} {_its_mines(shown)}, so this cell is safe."
    )


def pair(position: Position, proof: Pair) -> str:
    needy, sated = proof.needy.number, proof.sated.number
    near_needy, near_sated = position.grid.neighbours(needy), position.grid.neighbours(sated)
    needs, holds = position.numbers.at(needy), position.numbers.at(sated)
    own = (near_needy & ~near_sated & position.hidden).bit_count()
    elsewhere = (near_sated & ~near_needy & position.mines).bit_count()
    first, second = _beside(position, sated, proof.cell), _beside(position, needy, sated, "it")
    if own:
        cause = (
            f"The {second} has only {_count(own, 'hidden cell')} of its own, so the cells that "
            f"they share hold at least {_count(needs - own, 'mine')}"
        )
    else:
        cause = (
            f"It touches every hidden cell of the {second}, "
            f"so those cells hold {_count(needs, 'mine')}"
        )
    extra = f"With {_count(elsewhere, 'more certain mine')}, that" if elsewhere else "That"
    return (
        f"{_pair_pattern(position, proof)}ook at the {first}. {cause}. "
        f"{extra} gives the {'first ' if needs == holds else ''}{holds} {_its_mines(holds)}, "
        "so this cell is safe."
    )


def _pair_pattern(position: Position, proof: Pair) -> str:
    needy, sated = proof.needy, proof.sated
    in_line = abs(needy.number - sated.number) in (1, position.grid.stride)
    if not in_line or sated.owed != 1 or needy.owed > 2:
        return "L"
    return f"{_pattern(position, [sated.number, needy.number])}: l"


def wall(position: Position, proof: Wall) -> str:
    if len(proof.numbers) == 3:
        reason = (
            "A mine here, facing the middle number, would complete both outer numbers and leave "
            "no place for the middle one's second mine, so this cell is safe."
        )
    else:
        reason = (
            "Each middle number can share only one mine with the outer number beside it, so the "
            "two mines face the middle numbers and this cell, facing an outer one, is safe."
        )
    return f"{_pattern(position, proof.numbers)}. {reason}"


def _pattern(position: Position, numbers: list[Cell]) -> str:
    shown = "-".join(str(position.numbers.at(number)) for number in numbers)
    owed = "-".join(str(position.clue(number).owed) for number in numbers)
    if shown == owed:
        return f"This is the {owed} pattern"
    return f"Less the mines that are already certain, this {shown} is the {owed} pattern"


def enumeration(position: Position, proof: Enumeration) -> str:
    return (
        f"Suppose this cell were a mine, and work through the highlighted "
        f"{_listed(position, proof.evidence)}: however you place their mines, one of them gets "
        "too many or too few. So this cell is safe."
    )


def mine_count(proof: MineCount) -> str:
    if not proof.mines_left:
        return "The numbers already pin down every mine on the board, so this cell is safe."
    left = f"Apart from any that are certain, the board has {_count(proof.mines_left, 'mine')} left"
    if proof.needs_too_many:
        trouble = "the highlighted numbers would need more mines than remain"
    else:
        trouble = "the rest could not all be placed without breaking a highlighted number"
    return f"{left}. If this cell were a mine, {trouble}, so it is safe."


def guess(odds: Odds, choice: Guess) -> str:
    risk = _percent(odds.probability(choice.cell))
    lowest = min(mined for _, mined in odds.groups)
    is_safest = odds.mined(choice.cell) == lowest
    match choice.ground:
        case Ground.ENDGAME:
            reason = (
                "Of all the ways to play on, starting here wins most often: "
                f"{_percent(choice.win_chance)} of the time."
            )
        case Ground.COIN_TOSS:
            reason = (
                "If it is a mine, no number could ever have told you, so waiting will not help."
            )
        case Ground.SEALED_POCKET:
            reason = (
                "Nothing elsewhere can help with this closed pocket, and this is the best way in."
            )
        case Ground.LOOKAHEAD if not is_safest:
            reason = (
                f"The safest cell has {_percent(lowest / odds.layouts)}, "
                "but this one is likelier to help with the moves that follow."
            )
        case _:
            reason = "No cell has a lower one."
    return f"No cell is provably safe, so guess: this one's chance of a mine is {risk}. {reason}"


def _beside(position: Position, number: Cell, cell: Cell, called: str = "this cell") -> str:
    """Names a number by where it stands from `cell`: `2 above this cell`."""
    there, here = position.grid.point(number), position.grid.point(cell)
    rows, cols = there.row - here.row, there.col - here.col
    side = _SIDES[(rows > 0) - (rows < 0), (cols > 0) - (cols < 0)]
    highlighted = "highlighted " if max(abs(rows), abs(cols)) > 1 else ""
    return f"{highlighted}{position.numbers.at(number)} {side} {called}"


def _listed(position: Position, numbers: CellSet) -> str:
    *others, last = (str(position.numbers.at(number)) for number in members(numbers))
    return f"{', '.join(others)} and {last}" if len(others) < 5 else "numbers"


def _count(count: int, noun: str) -> str:
    return f"{_WORDS[count] if count < len(_WORDS) else count} {noun}{'' if count == 1 else 's'}"


def _all_mines(count: int) -> str:
    return {1: "that cell is a mine", 2: "both are mines"}.get(count, "they are all mines")


def _its_mines(count: int) -> str:
    return {1: "its one mine", 2: "both its mines"}.get(count, f"all {_WORDS[count]} of its mines")


def _percent(chance: float) -> str:
    """Never rounds a risk to a certainty."""
    if chance < 0.01:
        return "under 1%"
    return "over 99%" if chance > 0.99 else f"{chance:.0%}"
