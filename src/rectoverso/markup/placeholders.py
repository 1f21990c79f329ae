"""Stand-ins that carry formulas, cloze marks and media through Markdown untouched.

They are made of Unicode noncharacters, which neither a deck file nor an HTML entity can supply.
"""

import re
from collections.abc import Callable
from functools import cache

Embed = Callable[[str, str], str]
"""Gives the HTML for `![alt](target)`, from the target and the alt text."""

PLACEHOLDER = re.compile("(?:\ufdd0|\\{\ufdd0\ufdd0)(\\d+)(?:\ufdd1\ufdd1\\}|\ufdd1)")


@cache
def for_formula(index: int) -> str:
    """Markdown takes it for a word, so `**$n$**ième` is bold."""
    return f"\ufdd0{index}\ufdd1"


def for_mark(index: int) -> str:
    """Markdown takes it for punctuation, so `{{c1::_x_}}` is in italics."""
    return f"{{\ufdd0\ufdd0{index}\ufdd1\ufdd1}}"
