"""Words hints and reviews for an agent.

The service's explanations say "this cell" and "the highlighted 2", because a front end marks those
cells. An agent gets their coordinates instead.
"""

from collections import Counter

from minesweeper import Cell, Game, Review

from service.cli.mcp_server.board_text import counted, outcome, place
from service.features.coach.schemas import Advice, ReviewedMove
from service.solver.review import Loss
from service.solver.verdicts import Verdict

_MISTAKES = (Verdict.BLUNDER, Verdict.NEEDLESS_GUESS, Verdict.POOR_GUESS)
_MAX_EXPLAINED_MOVES = 3
_LOSSES: dict[str | None, str] = {
    Loss.UNLUCKY: " through bad luck",
    Loss.AVOIDABLE: " through a mistake",
}


def advice_text(game: Game, advice: Advice) -> str:
    kind = "the best guess" if advice.mine_probability else "certainly safe"
    return (
        f"Reveal {place(advice.row, advice.col)}, which is {kind}. "
        f"{_explained(game, advice, advice.explanation, advice.evidence)}"
    )


def review_text(game: Game, review: Review) -> str:
    verdicts = Counter(move.verdict for move in review.moves)
    tally = ", ".join(f"{_name(verdict)}: {count}" for verdict, count in verdicts.items())
    lines = [
        f"{outcome(game)}{_LOSSES.get(review.loss, '')}. Each reveal and chord is judged by what "
        f"the board showed at the time ({tally})."
    ]
    notable = [
        (number, move)
        for number, move in enumerate(review.moves, 1)
        if move.verdict in _MISTAKES or (review.loss and move is review.moves[-1])
    ]
    if not any(verdict in verdicts for verdict in (*_MISTAKES, Verdict.UNKNOWN)):
        lines.append("You made no mistakes.")
    if (left_out := len(notable) - _MAX_EXPLAINED_MOVES) > 0:
        lines.append(f"This review leaves out {counted(left_out, 'earlier mistake')}.")
    lines += [_move_text(game, *each) for each in notable[-_MAX_EXPLAINED_MOVES:]]
    return "\n".join(lines)


def _move_text(game: Game, number: int, move: ReviewedMove) -> str:
    text = (
        f"- Move {number}, at {place(move.row, move.col)}: {_name(move.verdict)}. "
        f"{_explained(game, move, move.explanation or '', move.evidence)}"
    )
    if move.best and move.verdict in _MISTAKES:
        text += f"\n  A better move: {advice_text(game, move.best)}"
    return text


def _name(verdict: str) -> str:
    return verdict.replace("_", " ")


def _explained(game: Game, cell: Cell, explanation: str, evidence: list[Cell]) -> str:
    if "this cell" in explanation.lower():
        explanation += f' "This cell" is {place(cell.row, cell.col)}.'
    if evidence:
        numbers = (f"{place(c.row, c.col)}={game.board[c.row][c.col]}" for c in evidence)
        explanation += f" Highlighted numbers: {', '.join(numbers)}."
    return explanation
