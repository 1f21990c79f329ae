"""A look at the raw text that spares most cards any reading at all."""

import re
from collections.abc import Sequence

from rectoverso.algebra.findings import Passage

_ANSWERS = ("verso", "step", "cloze")

_RELATION = re.compile(r"[=≈]|\\(?:approx|simeq)")
_INDEX_RANGE = re.compile(r"(\\(?:sum|prod)_\{\w)=")
"""The = of a sum's first index relates nothing."""

_GREEK = r"\\(?:alpha|beta|gamma|theta|lambda|mu|nu|sigma|varphi|phi|rho|tau|omega|Delta)\b"
_LETTER = rf"(?:[a-zA-Z]|{_GREEK})"
_NAME = (
    rf"(?:{_LETTER}|\\(?:bar|hat)(?:\ {_LETTER}|\{{{_LETTER}\}})|\\math(?:bb|bf|cal)\{{\w\}})"
    r"(?:_\w|_\{[^{}]*\}|')*"
)
_DEFINITION = re.compile(
    rf"\s*(?:{_NAME}(?:\([^()+=-]*\)|\[[^][=]*\])?|[fghFP]\([^()=]*\))\s*=[^=]*"
)

# Only numbers are compared by default, so a variable on either side of the sign settles it. What
# may stand before that variable is what surely does not end the side.
_TO_A_VARIABLE = (
    r"\s*(?:[\d\s+^_{}|-]|(?<![\d\s})|])\(|\\(?:frac|sqrt|cdot|left|right|bar|hat|sum|lim|int)"
    rf"(?![a-zA-Z]))*+(?:[a-df-hj-zA-Z](?![a-zA-Z])|{_GREEK})"
)
_ORDER = r"(?:[<>≤≥≠]|\\(?:[lg](?:t|e|eq|eqq|eqslant)|neq?)(?![a-zA-Z]))"
_BETWEEN_NUMBERS = re.compile(rf"\d[\s}})!]*{_ORDER}(?!{_TO_A_VARIABLE})")


def worth_reading(passages: Sequence[Passage]) -> set[tuple[int, int]]:
    """The passage and the position of each formula that the default check should read."""
    return {
        (index, position)
        for index, passage in enumerate(passages)
        if passage.part in _ANSWERS
        for position, formula in enumerate(passage.formulas)
        if _may_be_claim(formula) or _fills_blank(passages[0], passage)
    }


def _may_be_claim(formula: str) -> bool:
    if "_{" in formula:
        formula = _INDEX_RANGE.sub(r"\1 ", formula)
    if _RELATION.search(formula):
        return "\\approx" in formula or not _DEFINITION.fullmatch(formula)
    return _BETWEEN_NUMBERS.search(formula) is not None


def _fills_blank(question: Passage, answer: Passage) -> bool:
    is_alone = len(answer.formulas) == 1 and bool(question.formulas)
    return is_alone and question.formulas[-1].rstrip(" \n?\\,;").endswith(("=", "dots", "square"))
