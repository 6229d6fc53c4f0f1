"""Turns the solver's reason for a hint into sentences that a player can read.

The sentences give no coordinates, because a front end highlights the cells that they refer to. A
*clue* is an open cell with a number.

Each sentence is translated as a whole. So a placeholder may hold a number or a noun phrase, but
never a clause.
"""

from service.engine.grid import Point
from service.features.coach import phrases
from service.solver import reasons
from service.solver.hints import Pattern, SolverHint
from service.solver.reasons import Merit
from service.wording import Message, Plural, sentences

UNFLAG = Message("Take the flag off this cell first.")
FORGIVEN = Message("This game forgives such a guess, so you will not hit a mine.")


def explain(hint: SolverHint, *, exploded_as_flags: bool = False) -> Message:
    """Returns the explanation of a hint, as a message that has not been translated yet.

    Set `exploded_as_flags` if the board shows its opened mines as flags instead of as `X`.
    """
    if not hint.counts_exploded:
        return _reason(hint)
    if exploded_as_flags:
        note = Message("Count each flag as a hidden cell that is known to be a mine.")
    else:
        note = phrases.COUNT_EXPLODED
    return sentences(_reason(hint), note)


def _reason(hint: SolverHint) -> Message:
    match reason := hint.reason:
        case reasons.FirstReveal():
            return _first_reveal(reason, hint.mine_probability)
        case reasons.SatisfiedClue():
            return _satisfied_clue(reason, hint.point)
        case reasons.SafeByOverlap():
            return sentences(_shared_mines(reason, hint.point), _no_mine_left(reason, hint))
        case reasons.AlongAWall():
            return _wall(hint)
        case reasons.Contradiction():
            return _contradiction(reason.numbers)
        case reasons.MinesLeft():
            return _mines_left(reason, hint.counts_exploded)
        case reasons.BestGuess():
            return _best_guess(reason.merit, hint)


def _first_reveal(reason: reasons.FirstReveal, risk: float) -> Message:
    match reason.rule:
        case "no_guess":
            return Message(
                "Start here: from this cell the whole board can be solved without a guess."
            )
        case "fixed":
            return Message("Start here: this game must begin at this cell, which is not a mine.")
        case "safe":
            return Message(
                "The first cell that you open is never a mine. "
                "A corner has the fewest neighbours, so it is the likeliest to open up an area."
            )
        case "opening":
            return Message(
                "The first cell that you open is never a mine, and nor are its neighbours. "
                "Starting here opens up an area with numbers to work from."
            )
        case "unprotected":
            return Message(
                "Nothing is open yet, so every cell has the same chance of a mine: {risk}. "
                "A corner is the likeliest to open up an area.",
                risk=phrases.percent(risk),
            )


def _satisfied_clue(reason: reasons.SatisfiedClue, cell: Point) -> Message:
    shown, clue = reason.clue.number, phrases.from_cell(reason.clue, cell)
    if not shown:
        return Message("The {clue} touches no mine, so this cell is safe.", clue=clue)
    satisfied = Message(
        "The {clue} already touches {its_mines}, so this cell is safe.",
        clue=clue,
        its_mines=phrases.its_mines(shown),
    )
    if not reason.witnesses:
        # A witness is another clue that proves one of this clue's mines. None is needed here,
        # because all of those mines have exploded and the player can see them.
        return satisfied
    if overlap := reason.overlap:
        cause: Message = Plural(
            "That mine is certain because the {first} can share only {mines} with the {second}, "
            "and needs all its other hidden cells for the rest.",
            "One of them is certain because the {first} can share only {mines} with the {second}, "
            "and needs all its other hidden cells for the rest.",
            shown,
            first=phrases.from_cell(overlap.mine_side, cell),
            second=phrases.from_clue(overlap.safe_side, overlap.mine_side),
            mines=phrases.mines(overlap.shared),
        )
    elif len(reason.witnesses) == 1:
        [number] = reason.witnesses
        if number == shown:
            witness = Message("other highlighted {number}", number=number)
        else:
            witness = Message("highlighted {number}", number=number)
        cause = Plural(
            "That mine is certain because the {witness} touches only {cells}.",
            "They are certain because the {witness} touches only {cells}.",
            shown,
            witness=witness,
            cells=phrases.hidden_cells(number),
        )
    else:
        cause = Plural(
            "That mine is certain because each of the other highlighted numbers has only as many "
            "hidden cells as it shows.",
            "They are certain because each of the other highlighted numbers has only as many "
            "hidden cells as it shows.",
            shown,
        )
    return sentences(satisfied, cause)


def _shared_mines(reason: reasons.SafeByOverlap, cell: Point) -> Message:
    first = phrases.from_cell(reason.safe_side, cell)
    second = phrases.from_clue(reason.mine_side, reason.safe_side)
    mines = phrases.mines(reason.mine_side.number - reason.unshared_cells)
    if not reason.unshared_cells:
        return Message(
            "The {first} touches all the hidden cells around the {second}, and those hold {mines}.",
            first=first,
            second=second,
            mines=mines,
        )
    return Plural(
        "The {first} shares hidden cells with the {second}, which has only {count} other, "
        "so the shared cells hold at least {mines}.",
        "The {first} shares hidden cells with the {second}, which has only {count} others, "
        "so the shared cells hold at least {mines}.",
        reason.unshared_cells,
        first=first,
        second=second,
        count=phrases.count(reason.unshared_cells),
        mines=mines,
    )


def _no_mine_left(reason: reasons.SafeByOverlap, hint: SolverHint) -> Message:
    shown = reason.safe_side.number
    clue = phrases.first_of(reason.safe_side, reason.mine_side)
    # Translators: this text is the {aside} at the end of a sentence, before the full stop.
    aside = Message(" ({pattern})", pattern=_pattern(hint)) if hint.pattern else ""
    if not reason.mines_elsewhere:
        return Message(
            "That gives {clue} {its_mines}, so this cell is safe{aside}.",
            clue=clue,
            its_mines=phrases.its_mines(shown),
            aside=aside,
        )
    if hint.counts_exploded:
        return Message(
            "Add the {known} already known, and {clue} has {its_mines}, "
            "so this cell is safe{aside}.",
            known=phrases.mines(reason.mines_elsewhere),
            clue=clue,
            its_mines=phrases.its_mines(shown),
            aside=aside,
        )
    return Plural(
        "Add {count} more mine, proven by the other highlighted numbers, and {clue} has "
        "{its_mines}, so this cell is safe{aside}.",
        "Add {count} more mines, proven by the other highlighted numbers, and {clue} has "
        "{its_mines}, so this cell is safe{aside}.",
        reason.mines_elsewhere,
        count=phrases.count(reason.mines_elsewhere),
        clue=clue,
        its_mines=phrases.its_mines(shown),
        aside=aside,
    )


def _wall(hint: SolverHint) -> Message:
    if hint.pattern is Pattern.ONE_TWO_ONE:
        return Message(
            "The numbers along this wall make {pattern}. A mine here would complete both outer "
            "numbers and leave the middle one short, so this cell is safe.",
            pattern=_pattern(hint),
        )
    return Message(
        "The numbers along this wall make {pattern}. Each middle number still needs two mines and "
        "can share only one with the outer number beside it, which puts the mines opposite the "
        "middle numbers and completes the outer ones, so this cell is safe.",
        pattern=_pattern(hint),
    )


def _pattern(hint: SolverHint) -> Message:
    if hint.reduced:
        return Message("the {name} pattern, once certain mines are subtracted", name=hint.pattern)
    return Message("the {name} pattern", name=hint.pattern)


def _contradiction(numbers: list[int]) -> Message:
    return Message(
        "Suppose this cell were a mine, and work through the {clues}: however you place their "
        "mines, one of them gets too many or too few. So this cell is safe.",
        clues=phrases.highlighted(numbers),
    )


def _mines_left(reason: reasons.MinesLeft, counts_exploded: bool) -> Message:
    if not reason.left:
        return Message("Every mine on the board is already located, so this cell is safe.")
    if reason.needs_too_many:
        trouble = Message(
            "If this cell were a mine, too few would be left for the highlighted numbers, "
            "so it is safe."
        )
    else:
        trouble = Message(
            "If this cell were a mine, no way of placing all the rest would fit the highlighted "
            "numbers, so it is safe."
        )
    return sentences(phrases.mines_left(reason, counts_exploded), trouble)


def _best_guess(merit: Merit, hint: SolverHint) -> Message:
    must_guess = Message(
        "No cell is provably safe, so guess: this one's chance of a mine is {risk}.",
        risk=phrases.percent(hint.mine_probability),
    )
    words = sentences(must_guess, _merit(merit, hint.win_chance or 0))
    if merit is Merit.WINS_MOST or hint.win_chance is None:
        return words
    chance = Message(
        "With perfect play from here you win {chance} of the time.",
        chance=phrases.percent(hint.win_chance),
    )
    return sentences(words, chance)


def _merit(merit: Merit, win_chance: float) -> Message:
    match merit:
        case Merit.WINS_MOST:
            return Message(
                "With perfect play from here you win {chance} of the time, "
                "and no other cell does better.",
                chance=phrases.percent(win_chance),
            )
        case Merit.COIN_TOSS:
            return Message(
                "It is a coin toss that no later number can settle, so waiting would not help."
            )
        case Merit.NEVER_SETTLED:
            return Message(
                "No number can ever show whether a mine is here or in the next cell, so waiting "
                "would not help."
            )
        case Merit.SAFEST:
            return Message("No other cell is safer.")
        case Merit.MOST_HELPFUL:
            return Message(
                "Another cell is safer, but this one is likelier to help with the next moves."
            )
