"""Player names: what is allowed, and when two are the same."""

import re
import unicodedata

MAX_NAME_LENGTH = 32

# Persian and the Indic scripts spell with the two joiners, and so do emoji.
_JOINERS = "\u200c\u200d"
# Printable, but invisible: joiners, fillers and variation selectors.
_INVISIBLE = re.compile(
    f"[{_JOINERS}\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0100-\U000e01ef]"
)


def checked_name(text: str) -> str:
    """The name as it is stored. A ValueError says what is wrong with it."""
    name = text.strip()
    if len(name) > MAX_NAME_LENGTH:
        raise ValueError(f"A name has at most {MAX_NAME_LENGTH} characters.")
    for character in name:
        allowed = character in _JOINERS or unicodedata.category(character) == "Zs"
        if not (allowed or character.isprintable()):
            raise ValueError(f"A name cannot hold the unprintable U+{ord(character):04X}.")
    if not folded(name):
        raise ValueError("A name needs at least one visible character.")
    return name


def folded(name: str) -> str:
    """The form in which names are compared: without case, styling or invisible differences."""
    plain = unicodedata.normalize("NFKC", _INVISIBLE.sub("", name))
    return " ".join(unicodedata.normalize("NFKC", plain.casefold()).split())
