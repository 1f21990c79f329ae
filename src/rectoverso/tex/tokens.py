"""The one TeX tokenizer: for macros, for the render check and for the algebra."""

import re
from itertools import accumulate
from typing import NamedTuple

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|%[^\n]*|\s+|.", re.DOTALL)


class Token(NamedTuple):
    text: str
    offset: int


def split(tex: str) -> list[str]:
    """Cut TeX into commands, comments, runs of blanks and single characters. Nothing is lost."""
    return _TOKEN.findall(tex)


def tokenize(tex: str) -> list[Token]:
    """Like `split`, with the offset of each token."""
    texts = split(tex)
    return list(map(Token, texts, accumulate(map(len, texts), initial=0)))


def is_blank(text: str) -> bool:
    """Whether a token means nothing in maths mode: white space or a comment."""
    return text[0] == "%" or text.isspace()


def is_word(text: str) -> bool:
    r"""Whether a token is a command such as `\alpha`, to which a following letter would stick."""
    return text[0] == "\\" and text[1:].isalpha() and text.isascii()
