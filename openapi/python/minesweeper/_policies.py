"""Asks a policy about a board, and checks its answer."""

import importlib
import operator
import reprlib
import time
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from itertools import islice
from typing import Any, NamedTuple, SupportsIndex, TypeAlias

from minesweeper._errors import PolicyError

Policy: TypeAlias = Callable[[list[str], int], Iterable[Iterable[SupportsIndex]]]
Cells: TypeAlias = list[tuple[int, int]]

# This is ten times the largest board. The limit stops a generator that never ends.
_MAX_CELLS = 100_000


class Question(NamedTuple):
    board: list[str]
    mines: int


class Answer(NamedTuple):
    cells: Cells
    seconds: float


class _Nonsense(Exception):
    pass


def load_policy(name: str) -> Any:
    """Imports the object that a name such as `my_bot:choose` or `my_bot:agent.act` refers to."""
    module, _, attribute = name.partition(":")
    return operator.attrgetter(attribute)(importlib.import_module(module))


def ask(policy: Policy, question: Question) -> Answer:
    """Returns the policy's cells in order and without duplicates, or raises `PolicyError`."""
    board, mines = question
    began = time.perf_counter()
    try:
        # The policy gets a copy of the board, which it is free to change.
        items = _items(policy(list(board), mines))
        cells = dict.fromkeys(_cell(item, len(board), len(board[0])) for item in items)
    except _Nonsense as fault:
        raise PolicyError(f"The policy {fault}", board, mines) from None
    except Exception as error:
        # The traceback leaves this function out, so that it starts in the user's code.
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
        cause = f"{type(error).__name__}: {error}".removesuffix(": ")
        raise PolicyError(f"The policy raised {cause}", board, mines) from error
    return Answer(list(cells), time.perf_counter() - began)


def _items(answer: object) -> Sequence[object]:
    if isinstance(answer, str | bytes | Mapping) or not isinstance(answer, Iterable):
        raise _Nonsense(f"returned {reprlib.repr(answer)}, which is not a list of (row, col).")
    items = list(islice(answer, _MAX_CELLS + 1))
    if len(items) > _MAX_CELLS:
        raise _Nonsense(f"returned more than {_MAX_CELLS:,} cells.")
    if len(items) == 2 and all(isinstance(item, int) or _is_scalar(item) for item in items):
        raise _Nonsense(f"returned {reprlib.repr(answer)}. Put a single cell in a list too.")
    return items


def _is_scalar(item: object) -> bool:
    return getattr(item, "ndim", None) == 0


def _cell(item: Any, rows: int, cols: int) -> tuple[int, int]:
    try:
        row, col = item
        # These would pass for a pair of integers, but are surely a mistake.
        if isinstance(item, bytes | Set | Mapping) or bool in (type(row), type(col)):
            raise TypeError
        row, col = operator.index(row), operator.index(col)
    except (TypeError, ValueError):
        raise _Nonsense(
            f"returned the cell {reprlib.repr(item)}, which is not a (row, col) of two integers."
        ) from None
    if not (0 <= row < rows and 0 <= col < cols):
        raise _Nonsense(
            f"returned the cell ({row}, {col}), which is off the board. "
            f"Rows go from 0 to {rows - 1}, and columns from 0 to {cols - 1}."
        )
    return row, col
