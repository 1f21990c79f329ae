"""A look at the raw text that spares most cards any reading at all."""

import re
from collections.abc import Sequence

from rectoverso.algebra.findings import Passage

ANSWER_ROLES = ("verso", "step", "cloze")

_RELATION = re.compile(r"[=≈]|\\(?:approx|simeq)")
_BETWEEN_NUMBERS = re.compile(r"\d[\s})!]*(?:[<>≤≥≠]|\\(?:[lg][et]|ne))")
_DEFINITION = re.compile(
    r"\s*(?:[a-zA-Z]|\\(?:alpha|beta|theta|lambda|mu|sigma|varphi|phi|rho|tau|omega|Delta)\b"
    r"|\\math(?:bb|bf|cal)\{\w\})(?:_\w|_\{[^{}]*\}|')*(?:\([^()+=-]*\)|\[[^][=]*\])?\s*=[^=]*"
)


def may_hold_identity(passages: Sequence[Passage]) -> list[tuple[int, int]]:
    """The passage and the position of each formula that the default check should read."""
    found = []
    for index, passage in enumerate(passages):
        if passage.role in ANSWER_ROLES:
            for position, formula in enumerate(passage.formulas):
                if _RELATION.search(formula):
                    if "\\approx" in formula or not _DEFINITION.fullmatch(formula):
                        found.append((index, position))
                elif _BETWEEN_NUMBERS.search(formula) or _fills_blank(passages[0], passage):
                    found.append((index, position))
    return found


def _fills_blank(question: Passage, answer: Passage) -> bool:
    is_alone = len(answer.formulas) == 1 and bool(question.formulas)
    return is_alone and question.formulas[-1].rstrip(" \n?\\,;").endswith(("=", "dots", "square"))
