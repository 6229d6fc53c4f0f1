"""Words hints and reviews for an agent.

The service's explanations say "this cell" and "the highlighted 2", because a front end marks those
cells. An agent gets their coordinates instead.
"""

import re
from collections import Counter

from minesweeper import Cell, Game, Review

from service.cli.mcp_server.board_text import outcome, place
from service.features.coach.schemas import Advice, ReviewedMove
from service.solver.review import Loss
from service.solver.verdicts import Verdict
from service.wording import counted

_MISTAKES = (Verdict.BLUNDER, Verdict.NEEDLESS_GUESS, Verdict.POOR_GUESS)
_MAX_EXPLAINED_MOVES = 3
_LOSSES: dict[str | None, str] = {
    Loss.UNLUCKY: " through bad luck",
    Loss.AVOIDABLE: " through a mistake",
}


def advice_text(game: Game, advice: Advice) -> str:
    cell = place(advice.row, advice.col)
    verdict = f"The best guess is {cell}." if advice.mine_probability else f"{cell} is safe."
    return f"{verdict} {_with_coordinates(game, advice, advice.explanation, advice.evidence)}"


def review_text(game: Game, review: Review) -> str:
    verdicts = Counter(move.verdict for move in review.moves)
    tally = ", ".join(f"{count} {_name(verdict)}" for verdict, count in verdicts.items())
    lines = [
        f"{outcome(game)}{_LOSSES.get(review.loss, '')}. The game had "
        f"{counted(len(review.moves), 'move')} that opened cells, including the first. Judged by "
        f"what the board showed at the time, their verdicts are: {tally}."
    ]
    notable = [
        move
        for move in review.moves
        if move.verdict in _MISTAKES or (review.loss and move is review.moves[-1])
    ]
    if not any(verdict in verdicts for verdict in (*_MISTAKES, Verdict.UNKNOWN)):
        lines.append("You made no mistakes.")
    if (left_out := len(notable) - _MAX_EXPLAINED_MOVES) > 0:
        lines.append(f"This review leaves out {counted(left_out, 'earlier mistake')}.")
    lines += [_move_text(game, each) for each in notable[-_MAX_EXPLAINED_MOVES:]]
    return "\n".join(lines)


def _move_text(game: Game, move: ReviewedMove) -> str:
    text = (
        f"- Your move at {place(move.row, move.col)}: {_name(move.verdict)}. "
        f"{_with_coordinates(game, move, move.explanation or '', move.evidence)}"
    )
    if move.best and move.verdict in _MISTAKES:
        text += f"\n  A better move: {advice_text(game, move.best)}"
    return text


def _name(verdict: str) -> str:
    return verdict.replace("_", " ")


def _with_coordinates(game: Game, cell: Cell, explanation: str, evidence: list[Cell]) -> str:
    """Rewrites an English explanation, so that it names cells and does not point at them."""
    shown = {place(each.row, each.col): game.board[each.row][each.col] for each in evidence}

    def locate(mention: re.Match[str]) -> str:
        candidates = [at for at, number in shown.items() if number == mention[1]]
        return f"{mention[1]} at {candidates[0]}" if len(candidates) == 1 else mention[0]

    text = re.sub("[Tt]his cell", place(cell.row, cell.col), explanation)
    # A list of numbers, such as "highlighted 1, 2 and 1", is left as it is.
    text = re.sub(r"highlighted (\d)(?!, \d| and \d)", locate, text).replace(
        "highlighted", "listed"
    )
    numbers = ", ".join(f"{at}={number}" for at, number in shown.items())
    return f"The proof uses these listed numbers: {numbers}. {text}" if shown else text
