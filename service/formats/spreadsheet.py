"""Writes a table as CSV that a spreadsheet program opens without changing the text in it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence

# A spreadsheet runs text that starts with one of the first four characters as a formula. Text that
# starts with an apostrophe is escaped too, so that a program can undo the escaping.
_SPECIAL_STARTS = ("=", "+", "-", "@", "'")
# A spreadsheet would turn this text into a number, a date or a truth value, such as 007 into 7.
_LOOKS_LIKE_A_VALUE = re.compile(r"(?=.*\d)[\W\de]+|true|false", re.IGNORECASE)


def csv_text(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """Returns the CSV. It starts with a byte order mark, without which Excel misreads UTF-8."""
    text = io.StringIO()
    text.write("\ufeff")
    csv.writer(text).writerow(header)
    # All text is quoted, because some programs also split an unquoted field at a semicolon.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    """Puts an apostrophe before text that a spreadsheet would not keep as it is.

    >>> [_cell(each) for each in ("Zoë", "=1+1", "007", "R2D2", 7, True)]
    ['Zoë', "'=1+1", "'007", 'R2D2', 7, 'true']
    """
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        # Some programs treat full-width signs and digits like the ASCII ones.
        plain = unicodedata.normalize("NFKC", value)
        if plain.startswith(_SPECIAL_STARTS) or _LOOKS_LIKE_A_VALUE.fullmatch(plain):
            return "'" + value
    return value
