"""Defines the reasons for a hint as plain data, which can be explained in any language.

Puzzles store these objects, so every `kind` and field name is part of the database's format.
"""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Literal, Self, TypeAlias

from service.engine.grid import Bitboard, CellIndex, each_cell
from service.solver.deductions import PairProof, SingleProof
from service.solver.guessing import Guess, GuessMethod
from service.solver.known_board import KnownBoard
from service.solver.odds import Odds


@dataclass(frozen=True)
class Clue:
    number: int
    row: int
    col: int

    @classmethod
    def at(cls, board: KnownBoard, cell: CellIndex) -> Self:
        return cls(board.numbers.at(cell), *board.grid.point(cell))


@dataclass(frozen=True)
class FirstReveal:
    """No cell is open yet. `rule` names the rule of the game that applies to the first click."""

    rule: Literal["no_guess", "fixed", "safe", "opening", "unprotected"]
    kind: Literal["first_reveal"] = "first_reveal"


@dataclass(frozen=True)
class MineByOverlap:
    """Two overlapping clues prove a mine.

    The cells that both clues touch can hold at most `shared` mines, because of `safe_side`. So all
    the other hidden neighbours of `mine_side` must be mines.
    """

    mine_side: Clue
    safe_side: Clue
    shared: int

    @classmethod
    def of(cls, board: KnownBoard, proof: PairProof) -> Self:
        mine_clue, safe_clue = proof.mine_side.clue, proof.safe_side.clue
        shared = board.numbers.at(safe_clue) - unshared(board, safe_clue, mine_clue).bit_count()
        return cls(Clue.at(board, mine_clue), Clue.at(board, safe_clue), shared)


@dataclass(frozen=True)
class SatisfiedClue:
    """The cell is safe because all the mines around the adjacent `clue` are known."""

    clue: Clue
    # These are the numbers on the other clues in the evidence, which prove the mines around `clue`.
    witnesses: list[int]
    # If it took a pair of clues to prove one of those mines, this describes the pair.
    overlap: MineByOverlap | None
    kind: Literal["satisfied_clue"] = "satisfied_clue"

    @classmethod
    def of(cls, board: KnownBoard, proof: SingleProof) -> Self:
        witnesses = numbers_of(board, proof.evidence ^ 1 << proof.clue)
        overlap = MineByOverlap.of(board, proof.pair) if proof.pair else None
        return cls(Clue.at(board, proof.clue), witnesses, overlap)


@dataclass(frozen=True)
class SafeByOverlap:
    """Two overlapping clues prove that the cell is safe.

    `mine_side` forces so many mines into the shared cells that `safe_side` needs no more. So the
    other undecided neighbours of `safe_side` are safe.
    """

    safe_side: Clue
    mine_side: Clue
    # This is the number of hidden cells that only `mine_side` touches.
    unshared_cells: int
    # This is the number of known mines that only `safe_side` touches.
    mines_elsewhere: int
    kind: Literal["safe_by_overlap"] = "safe_by_overlap"

    @classmethod
    def of(cls, board: KnownBoard, proof: PairProof) -> Self:
        mine_clue, safe_clue = proof.mine_side.clue, proof.safe_side.clue
        return cls(
            Clue.at(board, safe_clue),
            Clue.at(board, mine_clue),
            unshared(board, mine_clue, safe_clue).bit_count(),
            (unshared(board, safe_clue, mine_clue) & board.mines).bit_count(),
        )


@dataclass(frozen=True)
class AlongAWall:
    """The cell is safe because of a 1-2-1 or a 1-2-2-1. The hint's `pattern` says which."""

    kind: Literal["along_a_wall"] = "along_a_wall"


@dataclass(frozen=True)
class Contradiction:
    """If the claim about the cell were wrong, these numbers could not all be satisfied."""

    numbers: list[int]
    kind: Literal["contradiction"] = "contradiction"


@dataclass(frozen=True)
class MinesLeft:
    """The claim about the cell holds because exactly `left` mines remain to be found.

    If it were wrong, the clues would need either more than that (`needs_too_many`) or fewer.
    """

    left: int
    # This is the number of mines that are exploded, or that the proof has already located.
    known: int
    needs_too_many: bool
    kind: Literal["mines_left"] = "mines_left"


class Merit(StrEnum):
    """A merit is the reason why a guess was chosen over the others."""

    # The endgame search found that no other cell wins more often.
    WINS_MOST = auto()
    # The guess is an even 50/50 that no later number can help with.
    COIN_TOSS = auto()
    # No later number can help with this guess either, but its odds are better than even.
    NEVER_SETTLED = auto()
    # No cell is less likely to be a mine.
    SAFEST = auto()
    # Another cell is safer, but the lookahead rates this one higher.
    MOST_HELPFUL = auto()


@dataclass(frozen=True)
class BestGuess:
    merit: Merit
    kind: Literal["best_guess"] = "best_guess"

    @classmethod
    def of(cls, odds: Odds, guess: Guess) -> Self:
        mine_layouts = odds.mine_layouts(guess.cell)
        match guess.method:
            case GuessMethod.ENDGAME if guess.win_chance is not None:
                return cls(Merit.WINS_MOST)
            case GuessMethod.FIFTY_FIFTY:
                is_even = 2 * mine_layouts == odds.total_layouts
                return cls(Merit.COIN_TOSS if is_even else Merit.NEVER_SETTLED)
            case GuessMethod.HEURISTIC | GuessMethod.ENDGAME:
                is_safest = mine_layouts == min(group.mine_layouts for group in odds.groups)
                return cls(Merit.SAFEST if is_safest else Merit.MOST_HELPFUL)


Reason: TypeAlias = (
    FirstReveal | SatisfiedClue | SafeByOverlap | AlongAWall | Contradiction | MinesLeft | BestGuess
)


def numbers_of(board: KnownBoard, clues: Bitboard) -> list[int]:
    return [board.numbers.at(clue) for clue in each_cell(clues)]


def unshared(board: KnownBoard, clue: CellIndex, other: CellIndex) -> Bitboard:
    """Returns the hidden cells that touch `clue` but do not touch `other`."""
    return board.grid.neighbours(clue) & ~board.grid.neighbours(other) & board.hidden
