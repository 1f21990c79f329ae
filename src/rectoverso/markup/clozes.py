"""Clozes inside a formula: carrying them through TeX, and the sides that the learner will see."""

import re
from collections.abc import Iterator

from rectoverso.markup.scanner import Mark, Maths
from rectoverso.tex.drawing import with_modes
from rectoverso.tex.tokens import OPAQUE, Stream, Token, texts_of, tokenize

_HINT, _CLOSE = f"{OPAQUE}::", f"{OPAQUE}}}}}"
_WORDS = re.compile(r"[^\\^_{}$]*[^\W\d_]{2}[^\\^_{}$]*")


def syntax(mark: Mark) -> str:
    return f"{{{{c{mark.number}::" if mark.kind == "open" else "::" if mark.kind == "hint" else "}}"


def tokens_of(maths: Maths) -> list[Token]:
    """The formula's tokens. Each cloze is a group, so that a macro can take it as an argument."""
    tokens: list[Token] = []
    done = 0
    for mark in maths.marks:
        tokens += tokenize(maths.tex[done : mark.start], done)
        opening = [("{", mark.start)] if mark.kind == "open" else []
        closing = [("}", mark.start)] if mark.kind == "close" else []
        tokens += *opening, (OPAQUE + syntax(mark), mark.start), *closing
        done = mark.end
    return tokens + tokenize(maths.tex[done:], done)


def lost_mark(tokens: list[Token], maths: Maths) -> Mark | None:
    kept = {place for text, place in tokens if text[0] == OPAQUE} if maths.marks else set()
    return next((mark for mark in maths.marks if mark.start not in kept), None)


def regroup(tokens: list[Token], maths: Maths) -> list[Token]:
    r"""Give each cloze the braces that it needs where macros have left it.

    Without any, `\sqrt{{c1::a}}` would show as `\sqrta`. But braces show in the words of a
    `\text`, and cannot span the cells of an array.
    """
    places = {mark.start for mark in maths.marks}
    bare = [token for token in tokens if token[1] not in places or token[0] not in "{}"]
    result: list[Token] = []
    opened: list[tuple[int, bool]] = []
    hint = None
    for (text, place), in_text in with_modes(Stream(bare)):
        if text == _HINT:
            hint = len(result) + 1
        elif text == _CLOSE and opened:
            start, in_text = opened.pop()
            if hint and not in_text and _WORDS.fullmatch("".join(texts_of(result[hint:]))):
                result[hint:] = (r"\text", place), ("{", place), *result[hint:], ("}", place)
            hint = None
            result.append((text, place))
            if not in_text:
                _brace(result, start)
            continue
        elif text[0] == OPAQUE:
            opened.append((len(result), in_text))
        elif text in (r"\(", r"\)"):
            text = "$"  # Anki would take it for the end of the formula, and leave its HTML in
        result.append((text, place))
    return result


def _brace(tokens: list[Token], start: int) -> None:
    depth, spans_cells = 0, False
    for text, _ in tokens[start:]:
        depth += (text in ("{", r"\begin")) - (text in ("}", r"\end"))
        spans_cells |= not depth and text in ("&", "\\\\")
    opening, closing = ("{", tokens[start][1]), ("}", tokens[start][1])
    tokens.insert(start, opening)
    tokens.insert(start + 1 if spans_cells else len(tokens), closing)


def sides(tokens: list[Token], maths: Maths) -> Iterator[list[Token]]:
    """The formula filled in, then as each card asks it."""
    for number in (None, *sorted({mark.number for mark in maths.marks})):
        yield side(tokens, number)


def side(tokens: list[Token], hidden: int | None) -> list[Token]:
    shown: list[Token] = []
    opened: list[tuple[Token, int]] = []
    hint_start = None
    for token in tokens:
        text = token[0]
        if text[0] != OPAQUE:
            shown.append(token)
        elif text == _HINT:
            hint_start = len(shown)
        elif text != _CLOSE:
            opened.append((token, len(shown)))
        elif opened:
            (mark, place), start = opened.pop()
            hint = [(".", place)] * 3 if hint_start is None else shown[hint_start:]
            if mark == f"{OPAQUE}{{{{c{hidden}::":
                shown[start:] = ("[", place), *hint, ("]", place)
            elif hint_start is not None:
                del shown[hint_start:]
            hint_start = None
    return shown
