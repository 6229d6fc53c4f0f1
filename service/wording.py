"""Pieces of English that several layers need."""

from collections.abc import Sequence


def counted(number: int, noun: str, words: Sequence[str] = ()) -> str:
    """`1 mine`, `1,200 mines`. `words` spells out the smallest numbers, from zero."""
    amount = words[number] if number < len(words) else f"{number:,}"
    return f"{amount} {noun}{'' if number == 1 else 's'}"
