"""Random ids. They cannot be guessed, so knowing one can grant access."""

import re
import secrets
from collections.abc import Callable, Mapping

_ID = re.compile(r"[A-Za-z0-9_-]{22}")
# The ids of tokens and of records have other lengths, but no other characters.
_STRAY_CHARACTER = re.compile(r"[^A-Za-z0-9_-]")
_CHARACTER_NAMES = {
    **dict.fromkeys("\"'`\u2018\u2019\u201c\u201d", "a quotation mark"),
    **dict.fromkeys(" \t\xa0", "a space"),
    **dict.fromkeys("\r\n", "a line break"),
    **dict.fromkeys("{}", "a brace"),
    ",": "a comma",
}


def new_id() -> str:
    return secrets.token_urlsafe(16)


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


def checked_id(text: str, not_found: Callable[[], Exception]) -> str:
    """Keeps text that is not an id, and that a database might reject, out of queries."""
    if not is_id(text):
        raise not_found()
    return text


def explain_malformed_id(path_params: Mapping[str, str]) -> str | None:
    """Names what was pasted along with an id: any parameter called `id` or `..._id`."""
    for name, value in path_params.items():
        if (name == "id" or name.endswith("_id")) and (stray := _STRAY_CHARACTER.search(value)):
            character = _CHARACTER_NAMES.get(stray[0], f"the character U+{ord(stray[0]):04X}")
            return (
                f"The `{name}` in the path has {character} in it. "
                "Send the id alone: it has only letters, digits, `-` and `_`."
            )
    return None
