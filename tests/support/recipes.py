"""The code blocks of docs/operations.md."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs/operations.md"


def recipe(containing):
    """The one block that has this text."""
    blocks = re.findall(r"```\w+\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    [block] = [each for each in blocks if containing in each]
    return block
