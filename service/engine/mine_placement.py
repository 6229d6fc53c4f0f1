"""Lays mines from a key.

Seeded boards must never change, so this algorithm is fixed; docs/rules.md spells it out. It uses
nothing from `random`, whose methods may differ between Python versions.
"""

import hashlib
import itertools
import struct
from collections.abc import Iterator

from service.engine.grid import Cell, CellSet
from service.engine.layout import Layout
from service.engine.options import FirstClick, Rules

_WORD_VALUES = 2**32


def seed_key(seed: int) -> bytes:
    return seed.to_bytes(8, "big")


def lay_mines(rules: Rules, first: Cell, key: bytes) -> Layout:
    """A layout drawn uniformly from those that the first-click rule allows."""
    grid = rules.grid
    allowed_bits = f"{grid.cells ^ _kept_clear(rules, first):b}"[::-1]
    allowed = [cell for cell, bit in enumerate(allowed_bits) if bit == "1"]
    words = _words(key)
    mines = 0
    for laid in range(rules.mines):
        pick = laid + _below(len(allowed) - laid, words)
        allowed[laid], allowed[pick] = allowed[pick], allowed[laid]
        mines |= 1 << allowed[laid]
    return Layout(grid, mines)


def _kept_clear(rules: Rules, first: Cell) -> CellSet:
    match rules.first_click:
        case FirstClick.SAFE:
            return 1 << first
        case FirstClick.OPENING:
            return rules.grid.around(1 << first)
        case FirstClick.UNPROTECTED:
            return 0


def _words(key: bytes) -> Iterator[int]:
    for block in itertools.count():
        yield from struct.unpack(">8I", hashlib.sha256(key + block.to_bytes(4, "big")).digest())


def _below(bound: int, words: Iterator[int]) -> int:
    # Words in the last, incomplete run of `bound` values would favour small results.
    fair = _WORD_VALUES - _WORD_VALUES % bound
    word = next(words)
    while word >= fair:
        word = next(words)
    return word % bound
