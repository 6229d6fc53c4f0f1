"""Text for people. A `Message` is written in English, and translated where it is shown.

`pybabel` finds each `Message` and `Plural` by its name, so their texts must be literals.
"""

from functools import reduce
from gettext import NullTranslations
from typing import TypeAlias


class Message:
    """A whole sentence, or a phrase for a placeholder of one, in the syntax of `str.format`."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self.render(NullTranslations())

    def __repr__(self) -> str:
        return repr(str(self))

    def render(self, catalogue: NullTranslations) -> str:
        values = {
            name: value.render(catalogue) if isinstance(value, Message) else value
            for name, value in self.values.items()
        }
        return self._translated(catalogue).format_map(values)

    def _translated(self, catalogue: NullTranslations) -> str:
        return catalogue.gettext(self.template)


class Plural(Message):
    """A message whose form depends on the number `n`, which is also a placeholder."""

    def __init__(self, singular: str, plural: str, n: int, /, **values: object) -> None:
        super().__init__(singular, n=n, **values)
        self.plural = plural
        self.n = n

    def _translated(self, catalogue: NullTranslations) -> str:
        return catalogue.ngettext(self.template, self.plural, self.n)


# A plain string stays in English. That is for programmers and operators.
Text: TypeAlias = Message | str


def sentences(*parts: Message) -> Message:
    # Translators: two sentences in a row.
    return reduce(lambda done, then: Message("{first} {second}", first=done, second=then), parts)


def listed(*items: Text) -> Text:
    # Translators: two items of a list.
    return reduce(lambda done, then: Message("{first}, {second}", first=done, second=then), items)


def counted(number: int, noun: str) -> str:
    """For text that stays in English: `1 mine`, `1,200 mines`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
