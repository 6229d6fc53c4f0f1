"""Puts proofs and guesses into words, with no coordinates: a front end highlights the evidence."""

from service.engine.grid import Cell, CellSet, members
from service.solver.deductions import Pair, Single
from service.solver.enumeration import Enumeration, MineCount
from service.solver.guessing import Ground, Guess
from service.solver.odds import Odds
from service.solver.position import Position
from service.solver.walls import Wall
from service.solver.wording import beside, counted, its_mines, listed, percent

NO_GUESS_START = "Start here: from this cell the whole board can be solved without a guess."
SAFE_START = (
    "The first cell that you open is never a mine. "
    "A corner has the fewest neighbours, so it is the likeliest to open up an area."
)
OPENING_START = (
    "The first cell that you open is never a mine, and nor are its neighbours. "
    "Starting here opens up an area with numbers to work from."
)


def unprotected_start(risk: float) -> str:
    return (
        f"Nothing is open yet, so every cell has the same chance of a mine: {percent(risk)}. "
        "A corner is the likeliest to open up an area."
    )


def single(position: Position, proof: Single) -> str:
    shown, name = position.numbers.at(proof.number), beside(position, proof.number, proof.cell)
    if not shown:
        return f"The {name} touches no mine, so this cell is safe."
    provers = proof.evidence ^ 1 << proof.number
    certain = "That mine is certain" if shown == 1 else "They are certain"
    if proof.pair:
        certain = certain if shown == 1 else "One of them is certain"
        cause = _cornered(position, proof.pair, proof.cell)
    elif provers.bit_count() == 1:
        count = position.numbers.at(next(members(provers)))
        other = "other " if count == shown else ""
        cause = f"the {other}highlighted {count} touches only {counted(count, 'hidden cell')}"
    else:
        cause = "each of the other highlighted numbers has only as many hidden cells as it shows"
    return (
        f"The {name} already touches {its_mines(shown)}, so this cell is safe. "
        f"{certain} because {cause}."
    )


def _cornered(position: Position, proof: Pair, cell: Cell) -> str:
    needy, sated = proof.needy.number, proof.sated.number
    shared = position.numbers.at(sated) - _own_cells(position, sated, needy).bit_count()
    return (
        f"the {beside(position, needy, cell)} can share only {counted(shared, 'mine')} with the "
        f"{beside(position, sated, needy, 'it')}, and needs all its other hidden cells for the rest"
    )


def pair(position: Position, proof: Pair) -> str:
    needy, sated = proof.needy.number, proof.sated.number
    needs, holds = position.numbers.at(needy), position.numbers.at(sated)
    first, second = beside(position, sated, proof.cell), beside(position, needy, sated, "it")
    if own := _own_cells(position, needy, sated).bit_count():
        cause = (
            f"shares hidden cells with the {second}, which has only {counted(own, 'other')}, "
            f"so the shared cells hold at least {counted(needs - own, 'mine')}"
        )
    else:
        cause = (
            f"touches all the hidden cells around the {second}, "
            f"and those hold {counted(needs, 'mine')}"
        )
    name = f"the first {holds}" if needs == holds else f"the {holds}"
    if elsewhere := (_own_cells(position, sated, needy) & position.mines).bit_count():
        more = counted(elsewhere, "more mine")
        effect = f"Add {more}, proven by the other highlighted numbers, and {name} has"
    else:
        effect = f"That gives {name}"
    in_line = abs(needy - sated) in (1, position.grid.stride)
    classic = in_line and proof.sated.owed == 1 and proof.needy.owed <= 2
    pattern = f" ({_pattern(position, [sated, needy])})" if classic else ""
    return f"The {first} {cause}. {effect} {its_mines(holds)}, so this cell is safe{pattern}."


def _own_cells(position: Position, number: Cell, other: Cell) -> CellSet:
    return position.grid.neighbours(number) & ~position.grid.neighbours(other) & position.hidden


def wall(position: Position, proof: Wall) -> str:
    if len(proof.numbers) == 3:
        reason = "A mine here would complete both outer numbers and leave the middle one short"
    else:
        reason = (
            "Each middle number can share only one of its two mines with the outer number beside "
            "it, which puts the mines opposite the middle numbers and completes the outer ones"
        )
    pattern = _pattern(position, proof.numbers)
    return f"The numbers along this wall make {pattern}. {reason}, so this cell is safe."


def _pattern(position: Position, numbers: list[Cell]) -> str:
    owed = [position.clue(number).owed for number in numbers]
    plain = owed == [position.numbers.at(number) for number in numbers]
    name = f"the {'-'.join(map(str, owed))} pattern"
    return name if plain else f"{name}, once certain mines are subtracted"


def enumeration(position: Position, proof: Enumeration) -> str:
    return (
        "Suppose this cell were a mine, and work through the highlighted "
        f"{listed(position, proof.evidence)}: however you place their mines, one of them gets "
        "too many or too few. So this cell is safe."
    )


def mine_count(position: Position, proof: MineCount) -> str:
    if not position.mines_left:
        return "The numbers already pin down every mine on the board, so this cell is safe."
    left = counted(position.mines_left, "mine")
    if position.mines:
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
    mined, lowest = odds.mined(choice.cell), min(group.mined for group in odds.groups)
    match choice.ground:
        case Ground.ENDGAME:
            return (
                f"With perfect play from here you win {percent(choice.win_chance)} of the time, "
                "and no other cell does better."
            )
        case Ground.COIN_TOSS if 2 * mined == odds.layouts:
            return "It is a coin toss that no later number can settle, so waiting would not help."
        case Ground.COIN_TOSS:
            return (
                "No number can ever tell a mine here from one in the next cell, "
                "so waiting would not help."
            )
        case _ if mined == lowest:
            return "No other cell is safer."
        case _:
            return "Another cell is safer, but this one is likelier to help with the next moves."
