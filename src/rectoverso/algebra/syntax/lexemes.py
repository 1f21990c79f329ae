r"""Lexemes: what the learner sees, with the presentation taken out.

A number is one lexeme, a Greek letter is its character, and a word starts with `WORD`. Braces
stay only around arguments, and every argument has them, so `\frac12` and `\dfrac{1}{2}` are alike.
"""

import unicodedata
from functools import lru_cache

from rectoverso.algebra.findings import Declined
from rectoverso.algebra.syntax import spellings

WORD = '"'
DIGITS = frozenset("0123456789")
SIGNS = frozenset("+-±∓")


def is_number(text: str) -> bool:
    return text[:1] in DIGITS


@lru_cache(maxsize=4096)
def is_letter(text: str) -> bool:
    return len(text) == 1 and text.isalpha() and text not in "𝔼ℙ"


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A name without its bold or script style."""
    return unicodedata.normalize("NFKC", name)


def spelled(texts: list[str]) -> str:
    """Lexemes as they are shown to the author, and as names are compared."""
    text = "".join(texts).replace(WORD, "").replace(r"\mid", "|")
    for command, accent in spellings.ACCENTS.items() if "\\" in text else ():
        while (start := text.find(command + "{")) >= 0:
            letter = start + len(command) + 1
            text = text[:start] + text[letter : letter + 1] + accent + text[letter + 1 :]
    return unicodedata.normalize("NFC", text.replace("{", "").replace("}", ""))


def group_end(texts: list[str], start: int, opener: str = "{", closer: str = "}") -> int:
    """The index after the closer that matches the opener at `start`."""
    depth, end = 0, start
    try:
        while depth > 0 or end == start:
            passed, end = end, texts.index(closer, end) + 1
            depth += texts[passed:end].count(opener) - 1
    except ValueError:
        raise Declined(f"a {opener} is not closed") from None
    return end
