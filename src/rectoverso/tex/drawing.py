"""Formulas that MathJax parses but draws wrongly: mended where the intent is plain, else warned of.

Anki's MathJax reads no command inside `\\text`, breaks no line outside an environment, and fails
on a `\\label` the second time that a card shows it.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rectoverso.core.diagnostic import TextDiagnostic
from rectoverso.tex.commands import TEXT
from rectoverso.tex.quick import surely_fine
from rectoverso.tex.tokens import (
    OPAQUE,
    Stream,
    TexError,
    Token,
    is_blank,
    placed,
    split,
    texts_of,
    tokenize,
)

Labels = dict[str, list[str]]
r"""The `\tag` of each `\label` seen so far on a card."""

_AS_TEXT = {
    **{f"\\{sign}": sign for sign in "%&_#"},
    **{"\\ ": " ", "~": "\xa0", r"\,": "\u2009", r"\:": " ", r"\;": " ", r"\!": "", r"\-": ""},
    **{r"\oe": "œ", r"\OE": "Œ", r"\ae": "æ", r"\ss": "ß", r"\og": "«\xa0", r"\fg": "\xa0»"},
}
_ACCENTS = {
    **{r"\'": "\u0301", r"\`": "\u0300", r"\^": "\u0302"},
    **{r"\"": "\u0308", r"\~": "\u0303", r"\c": "\u0327"},
}
_UNDERSTOOD_IN_TEXT = (r"\$", r"\{", r"\}", r"\(", r"\)")
_REFERENCES = (r"\eqref", r"\ref")
CROSS_REFERENCES = frozenset((r"\label", *_REFERENCES))
_WITH_ROWS = (r"\substack", r"\displaylines", r"\matrix", r"\pmatrix", r"\cases", r"\array")


class Mended(NamedTuple):
    tokens: list[Token]
    warnings: list[TextDiagnostic]
    excused: frozenset[Token]
    """Tokens that MathJax is known to accept, though the quick check would doubt them."""


def read_percent_in_text(tokens: list[Token]) -> list[Token]:
    r"""In `\text{95%}` the sign starts no comment."""
    stream, result = Stream(tokens), []
    for token, in_text in with_modes(stream):
        if in_text and token[0][0] == "%":
            stream.push(tokenize(token[0][1:], token[1] + 1))
            token = (r"\%", token[1])
        result.append(token)
    return result


def with_modes(stream: Stream) -> Iterator[tuple[Token, bool]]:
    r"""Each token, and whether it stands in the words of a `\text` rather than in maths."""
    outer: list[tuple[bool, bool]] = []
    in_box = in_text = False
    previous = ""
    while stream.unread:
        text, _ = token = stream.unread.pop()
        if text == "}" and outer:
            in_box, in_text = outer.pop()
        yield token, in_text
        if text == "{":
            outer.append((in_box, in_text))
            if previous in TEXT or previous == r"\tag":
                in_box = in_text = True
        elif in_box and text in ("$", r"\(", r"\)"):
            in_text = not in_text
        if not text.isspace():
            previous = text


def mend(tokens: list[Token], labels: Labels) -> Mended:
    mender = _Mender(labels)
    present = set(texts_of(tokens))
    if r"\label" in present:
        tokens = mender.without_labels(tokens)
    if not present.isdisjoint(_REFERENCES):
        tokens = mender.with_references(tokens)
    if any(text[0] == "%" for text in present):
        tokens = mender.with_safe_comments(tokens)
    if "$" in present:
        tokens = _without_macro_dollars(tokens)
    if not present.isdisjoint(TEXT):
        tokens = mender.with_plain_text(tokens)
    if "\\\\" in present:
        tokens = mender.with_line_breaks(tokens)
    return Mended(tokens, mender.warnings, frozenset(mender.excused))


def _without_macro_dollars(tokens: list[Token]) -> list[Token]:
    r"""A macro made for prose, such as `\def\O{$(O; i)$}`, brings dollars that would show."""
    # Only a macro gives two tokens the same place.
    counts = Counter(token for token in tokens if token[0] == "$")
    opened_in_text = {token for token, in_text in with_modes(Stream(tokens)) if in_text}
    return [token for token in tokens if counts[token] < 2 or token in opened_in_text]


class _Mender:
    def __init__(self, labels: Labels) -> None:
        self.labels = labels
        self.warnings: list[TextDiagnostic] = []
        self.excused: set[Token] = set()

    def warn(self, code: str, message: str, token: Token, hint: str) -> None:
        self.warnings.append(
            TextDiagnostic(code, message, token[1], len(token[0]), hint, "warning")
        )

    def without_labels(self, tokens: list[Token]) -> list[Token]:
        stream = Stream(tokens)
        result: list[Token] = []
        names: list[str] = []
        tag: list[str] = []
        while stream.unread:
            token = stream.unread.pop()
            if token[0] == r"\label":
                names.append("".join(texts_of(stream.argument(token))))
            elif token[0] == r"\tag" and stream.peek() == "{":
                words = stream.argument(token)
                result += token, ("{", token[1]), *words, ("}", token[1])
                tag = texts_of(words)
            else:
                result.append(token)
            if token[0] == "\\\\" or not stream.unread:
                self.labels |= dict.fromkeys(names if tag else (), tag)
                names, tag = [], []
        return result

    def with_references(self, tokens: list[Token]) -> list[Token]:
        stream, result = Stream(tokens), []
        while stream.unread:
            text, place = token = stream.unread.pop()
            if text not in _REFERENCES or stream.peek() != "{":
                result.append(token)
                continue
            name = stream.argument(token)
            if tag := self.labels.get("".join(texts_of(name))):
                shown = ["(", *tag, ")"] if text == r"\eqref" else tag
                result += [(piece, place) for piece in (r"\text", "{", *shown, "}")]
            else:
                hint = r"write the number itself, or give an earlier formula a \tag and this \label"
                self.warn("unknown-label", "this reference will show as ???", token, hint)
                self.excused |= {token, *name}
                result += token, ("{", place), *name, ("}", place)
        return result

    def with_safe_comments(self, tokens: list[Token]) -> list[Token]:
        is_one_line = not any("\n" in text for text, _ in tokens)
        result, previous = [], ""
        for token in tokens:
            text = token[0]
            if text[0] == "%":
                if is_one_line or previous.isdigit():
                    message = "this % starts a comment, so the rest of its line will not show"
                    self.warn("percent-comment", message, ("%", token[1]), r"write \% for per cent")
                # MathJax looks for the end of the formula without knowing of comments.
                if text.count("{") > text.count("}") or r"\)" in text or r"\]" in text:
                    continue
                if "}" not in text or (previous == "\\\\" and _is_a_row(text)):
                    self.excused.add(token)
            elif not text.isspace():
                previous = text
            result.append(token)
        return result

    def with_plain_text(self, tokens: list[Token]) -> list[Token]:
        stream = Stream(tokens)
        result: list[Token] = []
        for token, in_text in with_modes(stream):
            text, place = token
            if in_text and text == "}" and result[-1][0] == "{":
                result.pop()  # the `{}` that ends a command's name would show
            elif not in_text or (text[0] != "\\" and text != "~") or text in _UNDERSTOOD_IN_TEXT:
                result.append(token)
            elif text in _AS_TEXT:
                if text[1:].isalpha() and stream.unread and stream.unread[-1][0].isspace():
                    stream.unread.pop()
                result += [(character, place) for character in _AS_TEXT[text]]
            else:
                result += self._command_in_text(token, stream)
        return result

    def _command_in_text(self, command: Token, stream: Stream) -> list[Token]:
        text, place = command
        before = stream.unread.copy()
        try:
            if text in _ACCENTS:
                letter = "".join(texts_of(stream.argument(command))).replace(r"\i", "i")
                if len(accented := unicodedata.normalize("NFC", letter + _ACCENTS[text])) == 1:
                    return [(accented, place)]
            else:
                call = [(r"\textit", place) if text == r"\emph" else command]
                while stream.unread and stream.unread[-1][0] == "{":
                    call += ("{", place), *stream.argument(command), ("}", place)
                if surely_fine([piece for piece, _ in call if piece[0] != OPAQUE]):
                    return [("$", place), *call, ("$", place)]
        except TexError:
            pass
        stream.unread[:] = before
        if text not in _REFERENCES:
            message = rf"inside \text, Anki shows {text} as it is typed"
            self.warn("text-command", message, command, r"put maths outside the \text")
        self.excused.add(command)
        return [command]

    def with_line_breaks(self, tokens: list[Token]) -> list[Token]:
        breaks = _breaks_outside_rows(tokens)
        for index in breaks:
            if texts_of(tokens[index + 1 : index + 2]) not in (["["], ["*"]):  # a length may follow
                self.excused.add(tokens[index])
        while breaks and all(is_blank(text) for text, _ in tokens[breaks[-1] + 1 :]):
            breaks.pop()
        if not breaks:
            return tokens
        following = "".join(texts_of(tokens[breaks[0] + 1 : breaks[0] + 3]))
        if len(following) == 2 and following.isalpha():
            message, hint = (
                "a doubled backslash starts no command",
                "outside double quotes, write one",
            )
        else:
            place = tokens[0][1]
            rows = [*placed(r"\begin{gathered}", place), *tokens, *placed(r"\end{gathered}", place)]
            pieces = [text for text, _ in rows if text[0] != OPAQUE]
            # In rows, a stray & would be forgiven.
            if (r"\begin" in texts_of(tokens) or "&" not in pieces) and surely_fine(pieces):
                return rows
            message = "Anki breaks no line here"
            hint = r"put the lines in \begin{aligned} … \end{aligned}"
        self.warn("line-break", message, tokens[breaks[0]], hint)
        return tokens


def _is_a_row(comment: str) -> bool:
    """One that is commented out, and does no harm where MathJax counts its braces all the same."""
    tokens = split(comment.replace("%", ""))
    return r"\begin" not in tokens and surely_fine([t for t in tokens if t not in ("&", "\\\\")])


def _breaks_outside_rows(tokens: list[Token]) -> list[int]:
    breaks, environments, depth = [], 0, 0
    rows_depth: int | None = None
    for index, (text, _) in enumerate(tokens):
        environments += (text == r"\begin") - (text == r"\end")
        depth += (text == "{") - (text == "}")
        if text in _WITH_ROWS and rows_depth is None:
            rows_depth = depth
        elif text == "}" and depth == rows_depth:
            rows_depth = None
        elif text == "\\\\" and not environments and rows_depth is None:
            breaks.append(index)
    return breaks
