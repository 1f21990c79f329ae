"""The one TeX tokenizer: for macros, for the render check and for the algebra."""

import re
from collections.abc import Sequence
from itertools import accumulate
from string import ascii_letters

from rectoverso.core import limits
from rectoverso.core.diagnostic import TextDiagnostic

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|%[^\n]*|\s+|.", re.DOTALL)

BIG_OPERATOR = re.compile(
    r"\\(?:sum|(?:co)?prod|big[a-z]{3,}|\w*int|\w*lim(?:inf|sup)?|max|min|sup|inf|mathop|(?:over|under)brace)"
)
"""A command whose scripts are its limits."""

Token = tuple[str, int]
"""A token's text, and the offset in the author's formula to blame for it."""

OPAQUE = "\ufdd3"
"""Starts a token that stands for something other than TeX, such as a cloze mark."""


class TexError(Exception):
    def __init__(self, code: str, message: str, token: Token, hint: str = "") -> None:
        super().__init__(message)
        self.problem = TextDiagnostic(code, message, token[1], len(token[0]), hint)


def too_deep(token: Token) -> TexError:
    message = f"this is nested deeper than the limit of {limits.FORMULA_DEPTH} levels"
    return TexError("limit", message, token)


def split(tex: str) -> list[str]:
    """Cut TeX into commands, comments, runs of blanks and single characters. Nothing is lost."""
    return _TOKEN.findall(tex)


def tokenize(tex: str, origin: int = 0) -> list[Token]:
    texts = split(tex)
    return list(zip(texts, accumulate(map(len, texts), initial=origin), strict=False))


def placed(tex: str, place: int) -> list[Token]:
    """The tokens of a text that stands in for a token of the author's."""
    return [(text, place) for text in split(tex)]


def is_blank(text: str) -> bool:
    """Whether a token means nothing in maths mode: white space or a comment."""
    return text[0] == "%" or text.isspace()


def is_word(text: str) -> bool:
    r"""Whether a token is a command such as `\alpha`, to which a following letter would stick."""
    return text[0] == "\\" and text[1:].isalpha() and text.isascii()


def spaced(tokens: Sequence[Token]) -> list[Token]:
    """The tokens with a blank wherever rearranging them has put a letter after a command."""
    result: list[Token] = []
    previous = " "
    for token in tokens:
        text = token[0]
        if previous[0] == "\\" and text[0] in _STICKY and is_word(previous):
            result.append((" ", token[1]))
        result.append(token)
        previous = text
    return result


_STICKY = frozenset(ascii_letters + OPAQUE)


def texts_of(tokens: Sequence[Token]) -> list[str]:
    return [text for text, _ in tokens]


def join(tokens: Sequence[Token]) -> str:
    return "".join(texts_of(spaced(tokens)))


class Stream:
    """Tokens to read from left to right, and to push back."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.unread = list(reversed(tokens))

    def push(self, tokens: Sequence[Token]) -> None:
        self.unread.extend(reversed(tokens))

    def peek(self) -> str:
        """The next token that is not blank, or nothing at the end."""
        return next((text for text, _ in reversed(self.unread) if not is_blank(text)), "")

    def take(self) -> Token:
        """Read the token that `peek` has shown."""
        while is_blank((token := self.unread.pop())[0]):
            pass
        return token

    def accept(self, text: str) -> bool:
        return self.peek() == text and bool(self.take())

    def argument(self, command: Token) -> list[Token]:
        """A group without its braces, or a single token."""
        if self.peek() in ("", "}"):
            raise TexError("cannot-render", f"{command[0]} lacks an argument", command)
        token = self.take()
        return self.up_to(["}"], token) if token[0] == "{" else [token]

    def option(self) -> list[Token] | None:
        return self.up_to(["]"], self.take()) if self.peek() == "[" else None

    def up_to(self, ending: list[str], opener: Token) -> list[Token]:
        """Read through `ending`, outside any inner group, and return what came before it."""
        tokens: list[Token] = []
        depth = 0
        while self.unread and depth >= 0:
            tokens.append(token := self.unread.pop())
            if not depth and token[0] == ending[-1] and texts_of(tokens[-len(ending) :]) == ending:
                return tokens[: -len(ending)]
            depth += (token[0] == "{") - (token[0] == "}")
        raise TexError("cannot-render", f"this {opener[0]} has no {''.join(ending)}", opener)
