"""Writes a table as CSV that a spreadsheet program opens without changing the text in it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence

# A spreadsheet runs text that starts with one of the first four characters as a formula. Text that
# starts with an apostrophe is escaped too, so that a program can undo the escaping.
_SPECIAL_STARTS = ("=", "+", "-", "@", "'")
# A spreadsheet would turn this text into a number, a date, a time or a truth value, such as 007
# into 7. Such text has a digit, and no letters other than these parts of numbers and dates.
_LOOKS_LIKE_A_VALUE = re.compile(
    r"""true | false | (?=.*\d) (?:
        [\W\d] | (?<=[\d.])[etz] | [ap]m | [年月日时分秒]
        | jan(uary)? | feb(ruary)? | mar(ch)? | apr(il)? | may | june? | july? | aug(ust)?
        | sep(t|tember)? | oct(ober)? | nov(ember)? | dec(ember)?
    )+""",
    re.IGNORECASE | re.VERBOSE,
)


def csv_text(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """Returns the CSV. It starts with a byte order mark, without which Excel misreads UTF-8."""
    text = io.StringIO()
    text.write("\ufeff")
    csv.writer(text).writerow(header)
    # All text is quoted, because some programs split fields at both commas and semicolons.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    """Puts an apostrophe before text that a spreadsheet would not keep as it is.

    >>> [_cell(each) for each in ("Zoë", "=1+1", "007", "R2D2", 7, True)]
    ['Zoë', "'=1+1", "'007", 'R2D2', 7, 'true']
    >>> _cell("a;=1+1")
    "a;'=1+1"
    """
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    # Where the decimal mark is a comma, a spreadsheet splits lines only at semicolons. It then does
    # not see our quotes, so any semicolon in the text starts a new cell.
    text = ";".join("'" + part if _starts_specially(part) else part for part in value.split(";"))
    looks_like_a_value = _LOOKS_LIKE_A_VALUE.fullmatch(_plain(value))
    return "'" + text if looks_like_a_value and not text.startswith("'") else text


def _starts_specially(text: str) -> bool:
    # A program may drop spaces and quotes from the start of a cell.
    return _plain(text).lstrip(' "').startswith(_SPECIAL_STARTS)


def _plain(text: str) -> str:
    # Some programs treat full-width signs and digits like the ASCII ones.
    return unicodedata.normalize("NFKC", text)
