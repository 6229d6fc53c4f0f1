"""Decides which player names are allowed, and when two names count as the same."""

import fnmatch
import re
from collections.abc import Iterable

# The standard `unicodedata` lags behind Unicode, and differs between Python versions.
import unicodedata2 as unicodedata

from service.web.validation import InvalidRequest
from service.wording import Message

MAX_NAME_LENGTH = 32

# Persian, the Indic scripts and emoji all need the zero-width non-joiner or joiner.
_JOINERS = "\u200c\u200d"
# Keyboards add these marks around right-to-left text. They are allowed because, unlike Unicode's
# direction overrides, they cannot reorder letters.
_DIRECTION_MARKS = "\u200e\u200f\u061c"
# This matches the flag emoji of a region, such as Scotland. The emoji consists of a black flag, the
# region's code in Unicode tag characters, and an end tag.
_FLAG = re.compile("\U0001f3f4[\U000e0030-\U000e0039\U000e0061-\U000e007a]{3,7}\U000e007f")
# These characters are allowed but invisible, so they are ignored when names are compared. They are
# the joiners, the direction marks, blank filler characters and variation selectors.
_INVISIBLE = re.compile(
    f"[{_JOINERS}{_DIRECTION_MARKS}\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164"
    "\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
_EDGE = re.compile(f"[\\s{_DIRECTION_MARKS}]*")


def checked_name(text: str, max_length: int = MAX_NAME_LENGTH) -> str:
    """Returns the trimmed name, ready to store. Raises a ValueError if the name is not valid."""
    name = _trim_start(_trim_start(text)[::-1])[::-1]
    if len(name) > max_length:
        raise ValueError(Message("A name can have at most {most} characters.", most=max_length))
    for character in _FLAG.sub("", name):
        category = unicodedata.category(character)
        # The categories that start with C are control, format, unassigned and private-use
        # characters. Zl and Zp are the line and paragraph separators.
        unprintable = category.startswith("C") or category in ("Zl", "Zp")
        if unprintable and character not in _JOINERS + _DIRECTION_MARKS:
            raise ValueError(
                Message(
                    "A name cannot contain the unprintable character U+{code:04X}.",
                    code=ord(character),
                )
            )
    if not folded(name):
        raise ValueError(Message("A name needs at least one visible character."))
    return name


def folded(name: str) -> str:
    """Returns the form in which names are compared.

    This form ignores case, Unicode styling, invisible characters and repeated spaces.
    """
    plain = unicodedata.normalize("NFKC", _INVISIBLE.sub("", name))
    return " ".join(unicodedata.normalize("NFKC", plain.casefold()).split())


class BlockedNames:
    def __init__(self, patterns: Iterable[str]) -> None:
        """Compiles `patterns`, which are shell-style wildcards such as `*admin*`."""
        self._patterns = [re.compile(fnmatch.translate(folded(each))) for each in patterns]

    def check(self, name: str | None) -> None:
        if name is not None:
            compared = folded(name)
            if any(pattern.match(compared) for pattern in self._patterns):
                raise InvalidRequest.at(
                    "/name", Message("This name is not allowed here. Choose another.")
                )


def _trim_start(text: str) -> str:
    return _EDGE.sub("", text, count=1)
