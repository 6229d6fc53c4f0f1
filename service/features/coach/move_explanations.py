"""Turns the solver's judgement of a move into sentences that say why it got its verdict.

The rules at the top of `explanations.py` apply here too. The sentences are in the present tense,
because the move may be one that a user is only considering.
"""

from service.engine.grid import Point
from service.features.coach import phrases
from service.solver.blunders import AllMines, MineByPair, MineProof
from service.solver.reasons import Contradiction, MinesLeft
from service.solver.review import JudgedMove
from service.solver.verdicts import Verdict
from service.wording import Message, sentences


def explain_move(move: JudgedMove) -> Message | None:
    """Returns why the move got its verdict, or None for a safe move."""
    if move.verdict is Verdict.SAFE:
        return None
    if move.mine_probability is None:
        return Message("This position is too complex for the solver to judge the move.")
    if move.verdict is Verdict.BLUNDER:
        return _blunder(move)
    return sentences(_situation(move), _risk(move, move.mine_probability), *_win_chance(move))


def _situation(move: JudgedMove) -> Message:
    if move.verdict is Verdict.NEEDLESS_GUESS:
        return Message("Another cell is provably safe, so there is no need to guess yet.")
    # Another guess may reveal a number that settles a coin toss, so waiting can still help.
    if move.is_coin_toss and move.mine_probability == 0.5:
        return Message(
            "This is a 50/50. No number that can be opened safely will ever settle it, so a guess "
            "is needed sooner or later."
        )
    if move.is_coin_toss:
        return Message(
            "No number that can be opened safely will ever settle this, so a guess is needed "
            "sooner or later."
        )
    if move.skips_dead_cells:
        return Message(
            "The only provably safe cells would show numbers that are already known, so a guess is "
            "needed."
        )
    return Message("No cell is provably safe, so a guess is needed.")


def _risk(move: JudgedMove, chance: float) -> Message:
    risk = phrases.percent(chance)
    if move.verdict is Verdict.POOR_GUESS and move.best:
        return Message(
            "This move's chance of opening a mine is {risk}, but the best guess risks only {best}.",
            risk=risk,
            best=phrases.percent(move.best.mine_probability),
        )
    return Message("This move's chance of opening a mine is {risk}.", risk=risk)


def _win_chance(move: JudgedMove) -> list[Message]:
    if move.win_chance is None:
        return []
    chance = phrases.percent(move.win_chance)
    if move.best is None or move.best.win_chance is None:
        words = Message(
            "With perfect play afterwards, it wins {chance} of the time.", chance=chance
        )
    elif move.best.win_chance == move.win_chance:
        words = Message(
            "With perfect play afterwards, it wins {chance} of the time, and no move does better.",
            chance=chance,
        )
    elif str(best := phrases.percent(move.best.win_chance)) == str(chance):
        words = Message(
            "With perfect play afterwards, it wins {chance} of the time, and the best guess wins "
            "slightly more often.",
            chance=chance,
        )
    else:
        words = Message(
            "With perfect play afterwards, it wins {chance} of the time, and the best guess wins "
            "{best}.",
            chance=chance,
            best=best,
        )
    return [words]


def _blunder(move: JudgedMove) -> Message:
    if move.proof is None:
        parts = [Message("Wherever the mines are, this move opens one of them.")]
    else:
        parts = _proof(move, move.proof)
        if move.proof.counts_exploded:
            parts.append(phrases.COUNT_EXPLODED)
    if move.is_chord:
        parts.insert(0, Message("A flag beside this number is wrong, so the chord opens a mine."))
    return sentences(*parts)


def _proof(move: JudgedMove, proof: MineProof) -> list[Message]:
    match reason := proof.reason:
        case AllMines():
            return [
                Message(
                    "The highlighted {number} touches only {cells}, so {cell} is a mine.",
                    number=reason.clue.number,
                    cells=phrases.hidden_cells(reason.clue.number),
                    cell=_mine(move, reason.mine),
                )
            ]
        case MineByPair():
            conclusion = Message(
                "So {clue} needs a mine in each of its other hidden cells, including {cell}.",
                clue=phrases.first_of(reason.mine_side, reason.safe_side),
                cell=_mine(move, reason.mine),
            )
            return [_shared_mines(move, reason), conclusion]
        case Contradiction():
            steps = [_contradiction(reason.numbers)]
        case MinesLeft():
            steps = [_mines_left(reason, proof.counts_exploded), _no_room(reason, proof)]
    # The explanation of a chord starts with its conclusion.
    return steps if move.is_chord else [*steps, Message("So this cell is a mine.")]


def _shared_mines(move: JudgedMove, reason: MineByPair) -> Message:
    # Several highlighted cells may show the same number, so each clue is named by its place.
    locate = phrases.from_chord if move.is_chord else phrases.from_cell
    first = locate(reason.mine_side, move.point)
    second = phrases.from_clue(reason.safe_side, reason.mine_side)
    if not reason.shared:
        return Message(
            "The {first} can share no mine with the {second}, which needs no more mines.",
            first=first,
            second=second,
        )
    if known := reason.safe_side.number - reason.shared:
        return Message(
            "The {first} can share only {mines} with the {second}, which already touches {known} "
            "elsewhere.",
            first=first,
            mines=phrases.mines(reason.shared),
            second=second,
            known=phrases.mines(known),
        )
    return Message(
        "The {first} can share only {mines} with the {second}.",
        first=first,
        mines=phrases.mines(reason.shared),
        second=second,
    )


def _contradiction(numbers: list[int]) -> Message:
    if len(numbers) == 1:
        return Message(
            "If this move opened no mine, the highlighted {number} would have too few cells left "
            "for its mines.",
            number=numbers[0],
        )
    return Message(
        "Suppose that this move opened no mine, and work through the {clues}: however you place "
        "their mines, one of them gets too many or too few.",
        clues=phrases.highlighted(numbers),
    )


def _mines_left(reason: MinesLeft, counts_exploded: bool) -> Message:
    if counts_exploded or not reason.known:
        return phrases.mines_left(reason, counts_exploded)
    # Unlike a hint, this proof does not count the mines that pairs of clues would prove.
    return Message(
        "Apart from the {known} that one number alone can prove, the board has exactly {mines}.",
        known=phrases.mines(reason.known),
        mines=phrases.mines(reason.left),
    )


def _no_room(reason: MinesLeft, proof: MineProof) -> Message:
    if reason.needs_too_many:
        return Message(
            "If this move opened no mine, the highlighted numbers would need more than that."
        )
    if proof.evidence:
        return Message(
            "If this move opened no mine, no way of placing that many would fit the highlighted "
            "numbers."
        )
    return Message("If this move opened no mine, too few cells would be left to hold that many.")


def _mine(move: JudgedMove, mine: Point) -> Message:
    """Returns the words for the mine. A chord's mine is a neighbour of the move's own cell."""
    if move.is_chord:
        return Message("the cell {side} the chorded number", side=phrases.side(mine, move.point))
    return Message("this cell")
