"""Clozes inside a formula: carrying them through TeX, and the sides that the learner will see."""

import re
from collections.abc import Iterator

from rectoverso.core.clozes import Mark, numbers_of, resolve
from rectoverso.markup.scanner import Maths
from rectoverso.tex.drawing import with_modes
from rectoverso.tex.macros import awaits_argument
from rectoverso.tex.tokens import BIG_OPERATOR, OPAQUE, Stream, Token, is_blank, texts_of, tokenize

_HINT, _CLOSE = f"{OPAQUE}::", f"{OPAQUE}}}}}"
_SCRIPTS = ("^", "_")
_ARROW = re.compile(r"(?:[-=>]>|<-|>?\])$")
_WORDS = re.compile(r"[^\\^_{}$]*[^\W\d_]{2}[^\\^_{}$]*")


def tokens_of(maths: Maths) -> list[Token]:
    """The formula's tokens. Each cloze is a group, so that a macro can take it as an argument."""
    tokens: list[Token] = []
    done = 0
    for mark in maths.marks:
        tokens += tokenize(maths.tex[done : mark.start], done)
        opening = [("{", mark.start)] if mark.kind == "open" else []
        closing = [("}", mark.start)] if mark.kind == "close" else []
        tokens += *opening, (OPAQUE + mark.syntax, mark.start), *closing
        done = mark.end
    return tokens + tokenize(maths.tex[done:], done)


def lost_mark(tokens: list[Token], maths: Maths) -> Mark | None:
    kept = {place for text, place in tokens if text[0] == OPAQUE} if maths.marks else set()
    return next((mark for mark in maths.marks if mark.start not in kept), None)


def regroup(tokens: list[Token], maths: Maths) -> list[Token]:
    r"""Give each cloze the braces that it needs where macros have left it.

    Without any, `\sqrt{{c1::a}}` would show as `\sqrta`. But braces show in the words of a
    `\text`, cannot span the cells of an array, and some would change the answer.
    """
    places = {mark.start for mark in maths.marks}
    bare = [token for token in tokens if token[1] not in places or token[0] not in "{}"]
    result: list[Token] = []
    opened: list[tuple[int, bool]] = []
    hint = None
    stream = Stream(bare)
    for (text, place), in_text in with_modes(stream):
        if text == _HINT:
            hint = len(result) + 1
        elif text == _CLOSE and opened:
            start, in_text = opened.pop()
            if hint and not in_text and _WORDS.fullmatch("".join(texts_of(result[hint:]))):
                result[hint:] = (r"\text", place), ("{", place), *result[hint:], ("}", place)
            hint = None
            result.append((text, place))
            if not in_text and not _is_spoilt_by_braces(result, start, stream.peek()):
                _brace(result, start)
            elif not in_text and _ARROW.search(
                "".join(texts_of(result[max(start - 2, 0) : start]))
            ):
                result.insert(start, (" ", place))  # `->[...]` would label the arrow
            continue
        elif text[0] == OPAQUE:
            opened.append((len(result), in_text))
        elif text in (r"\(", r"\)"):
            text = "$"  # Anki would take it for the end of the formula, and leave its HTML in
        result.append((text, place))
    return result


def _is_spoilt_by_braces(tokens: list[Token], start: int, following: str) -> bool:
    r"""Braces part a script from its base and limits from their `\sum`, and mean text in `\ce`."""
    before = [token for token in tokens[:start] if token[0][0] != OPAQUE and not is_blank(token[0])]
    answer = [text for text, _ in side(tokens[start:], None) if not is_blank(text)]
    if not answer or awaits_argument(before) or texts_of(before[-1:]) == ["\\\\"]:
        return False
    if answer[0] in _SCRIPTS or _is_in_chemistry(texts_of(before)):
        return True
    # The operator may stand first, with an argument or one of its limits: `{{c1::\sum_k}}^n`.
    ends = [answer[-1], *(answer[:1] if answer[1:2] in (["^"], ["_"], ["{"]) else ())]
    return following in _SCRIPTS and any(map(BIG_OPERATOR.fullmatch, ends))


def _is_in_chemistry(before: list[str]) -> bool:
    modes = [False]
    for previous, text in zip(["", *before], before, strict=False):
        if text == "{":
            modes.append(modes[-1] or previous in (r"\ce", r"\pu"))
        elif text == "}" and len(modes) > 1:
            modes.pop()
    return modes[-1] and not before.count("$") % 2


def _brace(tokens: list[Token], start: int) -> None:
    depth, spans_cells = 0, False
    for text, _ in tokens[start:]:
        depth += (text in ("{", r"\begin")) - (text in ("}", r"\end"))
        spans_cells |= not depth and text in ("&", "\\\\")
    opening, closing = ("{", tokens[start][1]), ("}", tokens[start][1])
    tokens.insert(start, opening)
    tokens.insert(start + 1 if spans_cells else len(tokens), closing)


def numbers(maths: Maths) -> list[int]:
    return sorted({number for mark in maths.marks for number in mark.numbers})


def sides(tokens: list[Token], maths: Maths) -> Iterator[list[Token]]:
    """The formula filled in, then as each card asks it."""
    return (side(tokens, number) for number in (None, *numbers(maths)))


def side(tokens: list[Token], hidden: int | None) -> list[Token]:
    def show(opening: Mark, answer: list[Token], hint: list[Token] | None) -> list[Token]:
        if hidden not in opening.numbers:
            return answer
        place = opening.start
        return [("[", place), *([(".", place)] * 3 if hint is None else hint), ("]", place)]

    return resolve((_as_mark(t) if t[0][0] == OPAQUE else t for t in tokens), show)


def _as_mark(token: Token) -> Mark:
    text, place = token
    if text in (_HINT, _CLOSE):
        return Mark(place, place, "hint" if text == _HINT else "close", ())
    return Mark(place, place, "open", numbers_of(text[1:]))
