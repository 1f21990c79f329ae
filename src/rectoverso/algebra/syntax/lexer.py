"""TeX tokens to lexemes."""

import re
import unicodedata
from collections.abc import Callable, Container
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from rectoverso.algebra.findings import Declined
from rectoverso.algebra.syntax import spellings
from rectoverso.algebra.syntax.lexemes import DIGITS, WORD, group_end, is_letter
from rectoverso.algebra.syntax.spellings import (
    ARGUMENT_COUNTS,
    INVISIBLE,
    OPERATOR_WORDS,
    SYNONYMS,
    THIN_SPACES,
)
from rectoverso.tex.tokens import is_blank, split

MAX_TOKENS = 10_000

# Authors forget the backslash, and s·i·n would make a right formula wrong.
_BARE_WORDS = "sinh?|cosh?|tanh?|ln|log|exp|min|max|det|lim|Var|var|Cov|cov"
_BARE_OPERATOR = re.compile(rf"(?<![\\A-Za-z])(?:arc)?(?:{_BARE_WORDS})")
_DEFINING = re.compile(r"d[eé]f|Delta|triangle")
_NEGATIONS = {"=": "≠", "∈": "∉"} | dict.fromkeys("<>≤≥", "≟")
_INFIX = {r"\over": r"\frac", r"\choose": r"\binom"}
_ENDS_OF_A_GROUP = frozenset({"", "}", *_INFIX})


class Lexemes(NamedTuple):
    texts: list[str]
    offsets: list[int]
    unchecked: list[range]
    r"""The offsets within each `\unchecked{…}`."""


def lex(tex: str) -> Lexemes:
    lexer = _Lexer(tex)
    lexer.run_up_to(("",))
    return Lexemes(lexer.texts, lexer.offsets, lexer.unchecked)


class _Lexer:
    def __init__(self, tex: str) -> None:
        # Same lengths, so that offsets stay true.
        self.tex = tex = tex.replace("...", "…  ").replace("[\\![", "⟦   ").replace("]\\!]", "⟧   ")
        self.tokens = split(tex)
        self.end = len(self.tokens)
        if self.end > MAX_TOKENS:
            raise Declined("the formula is too long", "limit")
        self.starts = list(accumulate(map(len, self.tokens), initial=0))
        self.tokens += [""] * 4  # so that looking ahead needs no bounds check
        self.at = 0
        self.texts: list[str] = []
        self.offsets: list[int] = []
        self.unchecked: list[range] = []
        self.lefts: list[tuple[str, int]] = []
        self.list_depth = 0

    def emit(self, text: str, token: int) -> None:
        self.texts.append(text)
        self.offsets.append(self.starts[token])

    def insert(self, index: int, *texts: str) -> None:
        self.texts[index:index] = texts
        self.offsets[index:index] = [self.starts[self.at]] * len(texts)

    def remove(self, start: int, stop: int | None = None) -> None:
        del self.texts[start:stop], self.offsets[start:stop]

    def peek(self) -> str:
        while (token := self.tokens[self.at]) and is_blank(token):
            self.at += 1
        return token

    def step(self) -> None:
        start = self.at
        self.at += 1
        method, text = _meaning(self.tokens[start])
        method(self, text, start)

    def run_up_to(self, ends: Container[str]) -> str:
        while (token := self.tokens[self.at]) not in ends:
            if token == " ":  # a third of all tokens
                self.at += 1
            else:
                self.step()
        return token

    def skip(self, _: str, start: int) -> None:
        pass

    def letter(self, text: str, start: int) -> None:
        if bare := _BARE_OPERATOR.match(self.tex, self.starts[start]):
            self.at = start + len(bare[0])
            self.word(bare[0], start)
        else:
            self.emit(text, start)

    def raw_argument(self) -> str:
        if self.peek() == "*":
            self.at += 1
        start = self.at
        if self.peek() != "{":
            self.at = min(self.at + 1, self.end)
            return self.tokens[self.at - 1]
        self.at = group_end(self.tokens, self.at)
        return "".join(self.tokens[start : self.at]).strip()[1:-1]

    def argument(self) -> None:
        token = self.peek()
        if not token:
            raise Declined("an argument is missing")
        self.emit("{", self.at)
        if token in DIGITS:
            self.emit(token, self.at)
            self.at += 1
        else:
            self.step()
        self.emit("}", self.at)

    def command(self, text: str, start: int) -> None:
        self.emit(text, start)
        if text == r"\sqrt" and self.peek() == "[":
            closed = group_end(self.tokens, self.at, "[", "]")
            while self.at < closed:
                self.step()
        self.list_depth += text == "_"
        for _ in range(ARGUMENT_COUNTS[text]):
            self.argument()
        self.list_depth -= text == "_"
        if text == "^" and self.texts[-3:] == ["{", "'", "}"]:
            self.remove(-4)
            self.emit("'", start)

    def group(self, _: str, start: int) -> None:
        first = len(self.texts)
        infix = None
        while (token := self.run_up_to(_ENDS_OF_A_GROUP)) != "}":
            if not token:
                raise Declined("a { is not closed")
            infix = token, len(self.texts)
            self.at += 1
        self.at += 1
        if infix:
            self.emit("}", start)
            self.insert(infix[1], "}", "{")
            self.insert(first, _INFIX[infix[0]], "{")
        elif "^" in self.texts[first:] and self.peek() == "^":
            self.insert(first, "(")
            self.emit(")", start)

    def number(self, digits: str, start: int) -> None:
        tokens = self.tokens
        while True:
            while tokens[self.at] in DIGITS:
                digits += tokens[self.at]
                self.at += 1
            token = tokens[self.at]
            if token == "." and tokens[self.at + 1] in DIGITS:
                digits += "."
            elif token == "{" and tokens[self.at + 1 : self.at + 3] == [",", "}"]:
                digits += ","
                self.at += 2
            elif token == "," and self.is_decimal_comma():
                digits += ","
            elif not ((token in THIN_SPACES or token == " ") and self.digits_ahead() == 3):
                break
            self.at += 1
        self.emit(digits, start)

    def digits_ahead(self) -> int:
        count = 0
        while self.tokens[self.at + 1 + count] in DIGITS:
            count += 1
        return count

    def is_decimal_comma(self) -> bool:
        """True in 0,5 but not in f(0,5) or k = 0,1,…,n."""
        count = self.digits_ahead()
        if not count or self.list_depth > 0 or self.texts[-1:] == [","]:
            return False
        after = self.at + 1 + count
        continues = self.tokens[after] == "," and self.tokens[after + 1] not in (" ", r"\quad", "")
        return count == 3 or not continues

    def bracket(self, text: str, start: int) -> None:
        opens_interval = self.texts[-1:] == ["∈"]
        self.list_depth += 1 if text in ("(", "[", r"\{") or opens_interval else -1
        self.emit(text, start)

    def double_bracket(self, text: str, start: int) -> None:
        if text == "⟦":
            self.emit(r"\integers", start)
        self.list_depth += 1 if text == "⟦" else -1
        self.emit("[" if text == "⟦" else "]", start)

    def left(self, _: str, start: int) -> None:
        delimiter = SYNONYMS.get(self.peek(), self.peek())
        self.lefts.append((delimiter, len(self.texts)))
        if delimiter == "<":
            self.tokens[self.at] = r"\langle"
        if delimiter in (".", "|", "‖"):
            self.at += 1
        if delimiter in ("|", "‖"):
            self.emit(r"\lvert" if delimiter == "|" else r"\lVert", start)

    def right(self, _: str, start: int) -> None:
        delimiter = SYNONYMS.get(self.peek(), self.peek())
        opener, first = self.lefts.pop() if self.lefts else ("", 0)
        if delimiter == ">":
            self.tokens[self.at] = r"\rangle"
        if delimiter in (".", "|", r"\rvert", "‖"):
            self.at += 1
        if delimiter == "‖":
            self.emit(r"\rVert", start)
        elif (opener, delimiter) == (r"\{", ".") and self.texts[first + 1 : first + 2] == [
            r"\begin"
        ]:
            self.texts[first + 2] = WORD + "cases"  # that is what any environment then draws
            self.remove(first, first + 1)
            self.list_depth -= 1
        elif delimiter in ("|", r"\rvert"):
            if opener == ".":  # \left. F \right|_a^b is [F]_a^b
                self.insert(first, "[")
            self.emit("]" if opener == "." else r"\rvert", start)

    def equals(self, _: str, start: int) -> None:
        if self.texts[-1:] == [":"]:
            self.texts[-1] = "≔"
        elif self.tokens[self.at] == ":":
            self.at += 1
            self.emit("≔", start)
        else:
            self.emit("=", start)

    def blank(self, text: str, start: int) -> None:
        if self.texts[-1:] != [text]:
            self.emit(text, start)

    def negation(self, text: str, start: int) -> None:
        negated = _NEGATIONS.get(SYNONYMS.get(self.peek(), self.peek()))
        self.at += negated is not None
        self.emit(negated or text, start)

    def row_break(self, text: str, start: int) -> None:
        if self.tokens[self.at] == "[":
            self.at = group_end(self.tokens, self.at, "[", "]")
        self.emit(text, start)

    def environment(self, text: str, start: int) -> None:
        name = self.raw_argument().strip().rstrip("*")
        if name in spellings.ROW_ENVIRONMENTS:
            return
        if name == "array" and text == r"\begin":
            self.raw_argument()
        self.emit(text, start)
        self.emit(WORD + name, start)

    def skip_argument(self, _: str, start: int) -> None:
        self.raw_argument()

    def annotation(self, _: str, start: int) -> None:
        first = len(self.texts)
        self.argument()
        remark = self.texts[first:]
        self.remove(first)
        if self.peek():
            self.step()
        annotated = self.texts[first:]
        if annotated == ["="] and _DEFINING.search("".join(remark).replace("Δ", "Delta")):
            self.texts[-1] = "≔"
        elif annotated == ["="] and {"?", "!"} & set(remark):
            self.texts[-1] = "≟"
        elif annotated in ([r"\lim"], ["∼"], ["→"], ["o"], ["O"]) or (
            annotated == ["="] and ({"→", "∞"} & set(remark) or remark[1:-1] == ["0"])
        ):
            self.insert(first + 1, "_", *remark)

    def long_arrow(self, _: str, start: int) -> None:
        self.emit("→", start)
        self.emit("_", start)
        if self.peek() != "[":
            self.argument()
            return
        closed = group_end(self.tokens, self.at, "[", "]")
        self.tokens[self.at], self.tokens[closed - 1] = "{", "}"
        self.argument()
        self.raw_argument()

    def mark(self, _: str, start: int) -> None:
        if self.peek():
            self.step()
        self.unchecked.append(range(self.starts[start], self.starts[self.at]))

    def horizontal_brace(self, _: str, start: int) -> None:
        if self.peek():
            self.step()
        if self.peek() in ("_", "^"):
            self.at += 1
            self.raw_argument()

    def upright(self, _: str, start: int) -> None:
        after_command = self.at
        content = self.raw_argument().strip()
        content = re.sub(r"^arg\W+", "arg", content)
        if content.isalpha() and not (len(content) == 2 and content[0] == "d"):
            self.word(content, start)
        else:
            self.at = after_command

    def text(self, _: str, start: int) -> None:
        content = self.raw_argument()
        if content.strip(" .,;~"):
            self.word(content, start)
        elif "," in content or ";" in content:
            self.emit(",", start)

    def word(self, content: str, start: int) -> None:
        if content.strip() in ("E", "P"):
            self.emit("𝔼" if "E" in content else "ℙ", start)
        elif content in ("d", "e", "i", "B", "C", "T", "V"):
            self.emit(content, start)
        else:
            self.emit(OPERATOR_WORDS.get(content.strip().lower(), WORD + content), start)

    def font(self, text: str, start: int) -> None:
        font, first = spellings.FONT_SWITCHES.get(text, text), len(self.texts)
        if self.peek():
            self.step()
        self.texts[first:] = [_styled(font, lexeme) for lexeme in self.texts[first:]]


def _styled(font: str, text: str) -> str:
    written = f"{font}{{{text}}}"
    if written in spellings.STYLED_LETTERS or not is_letter(text):
        return spellings.STYLED_LETTERS.get(written, text)
    letter = re.sub(
        "^(LATIN|GREEK) | LETTER|SMALL (?=.* SYMBOL)|LUNATE ", "", unicodedata.name(text)
    )
    try:
        return unicodedata.lookup(f"MATHEMATICAL {spellings.UNICODE_STYLES[font]} {letter}")
    except KeyError:
        return written


_SPECIAL = {
    text: method
    for texts, method in (
        (ARGUMENT_COUNTS, _Lexer.command),
        (DIGITS, _Lexer.number),
        (("(", ")", "[", "]", r"\{", r"\}"), _Lexer.bracket),
        ("⟦⟧", _Lexer.double_bracket),
        (("{",), _Lexer.group),
        (("=",), _Lexer.equals),
        (("?",), _Lexer.blank),
        ((r"\not",), _Lexer.negation),
        ((r"\left",), _Lexer.left),
        ((r"\right",), _Lexer.right),
        ((r"\\",), _Lexer.row_break),
        ((r"\begin", r"\end"), _Lexer.environment),
        (spellings.WITH_INVISIBLE_ARGUMENT, _Lexer.skip_argument),
        (spellings.ANNOTATIONS, _Lexer.annotation),
        (spellings.HORIZONTAL_BRACES, _Lexer.horizontal_brace),
        (spellings.UPRIGHT, _Lexer.upright),
        (spellings.TEXT, _Lexer.text),
        ((*spellings.FONTS, *spellings.FONT_SWITCHES), _Lexer.font),
        ((r"\xrightarrow",), _Lexer.long_arrow),
        ((r"\unchecked",), _Lexer.mark),
        (INVISIBLE, _Lexer.skip),
        ({word[0] for word in ("arc", *_BARE_WORDS.split("|"))}, _Lexer.letter),
    )
    for text in texts
}


@lru_cache(maxsize=4096)
def _meaning(token: str) -> tuple[Callable[[_Lexer, str, int], None], str]:
    text = SYNONYMS.get(token, token)
    return _SPECIAL.get(text, _Lexer.skip if is_blank(token) else _Lexer.emit), text
