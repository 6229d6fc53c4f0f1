"""Creates and checks random ids. An id cannot be guessed, so knowing one can grant access."""

import re
import secrets
from collections.abc import Callable, Mapping

from service.wording import Message

_ID = re.compile(r"[A-Za-z0-9_-]{22}")
# This finds an id inside a longer text. An id encodes 16 bytes in base64, so its last character is
# always A, Q, g or w.
_ID_IN_TEXT = re.compile(r"(?<![A-Za-z0-9_-])[A-Za-z0-9_-]{21}[AQgw](?![A-Za-z0-9_-])")
# This matches snake_case, UPPER_CASE and CamelCase names. A name from the source code can look like
# an id, but a random id almost never looks like such a name.
_WORDS = re.compile(r"[a-z_]+|[A-Z_]+|_?([A-Z][a-z]{2,})+")
# This matches a character that no id contains. Some kinds of id, such as a token's, have another
# length than a game's id, but all kinds use the same characters.
_STRAY_CHARACTER = re.compile(r"[^A-Za-z0-9_-]")
_CHARACTER_NAMES = {
    **dict.fromkeys("\"'`\u2018\u2019\u201c\u201d", Message("a quotation mark")),
    **dict.fromkeys(" \t\xa0", Message("a space")),
    **dict.fromkeys("\r\n", Message("a line break")),
    **dict.fromkeys("{}", Message("a brace")),
    ",": Message("a comma"),
}


def new_id() -> str:
    # A command line would take a leading hyphen for an option, and a spreadsheet for a formula.
    while (new := secrets.token_urlsafe(16)).startswith("-"):
        pass
    return new


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


def short_id(whole_id: str) -> str:
    """Returns an id's prefix, which is enough to tell games apart in a log but grants no access."""
    return whole_id[:8]


def shorten_ids(text: str) -> str:
    """Replaces each id in the text with its `short_id`.

    >>> shorten_ids("KeyError: 'Vb6nD4hUy1KsQp9eZr3TgA' in finish_what_is_waiting")
    "KeyError: 'Vb6nD4hU' in finish_what_is_waiting"
    """
    return _ID_IN_TEXT.sub(lambda m: m[0] if _WORDS.fullmatch(m[0]) else short_id(m[0]), text)


def checked_id(text: str, not_found: Callable[[], Exception]) -> str:
    """Returns `text` if it has the form of an id, and otherwise raises `not_found()`.

    This keeps text that the database might reject out of queries.
    """
    if not is_id(text):
        raise not_found()
    return text


def explain_malformed_id(path_params: Mapping[str, str]) -> Message | None:
    """Returns a message about a stray character in an id in the path, or None if there is none.

    Such a character, like a quotation mark, is usually pasted along with the id by mistake. Every
    path parameter that is called `id` or ends in `_id` is checked.
    """
    for name, value in path_params.items():
        if (name == "id" or name.endswith("_id")) and (stray := _STRAY_CHARACTER.search(value)):
            unnamed = Message("the character U+{code:04X}", code=ord(stray[0]))
            return Message(
                "The `{name}` in the path has {character} in it. "
                "Send the id alone: it has only letters, digits, `-` and `_`.",
                name=name,
                character=_CHARACTER_NAMES.get(stray[0], unnamed),
            )
    return None
