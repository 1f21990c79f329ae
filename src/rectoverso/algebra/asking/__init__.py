"""Which cards ask for a result, told from their words alone.

This runs on every card of every build, so it reads no formula and imports none of the checker.
`theories.questions` goes on from what it finds.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rectoverso.algebra.asking.request import Request, request_of
from rectoverso.algebra.asking.vocabulary import NUMBER, clauses, vocabulary, words_of
from rectoverso.algebra.findings import Passage

_PLAIN_ANSWER = re.compile(rf"((?:\b[a-z] ?= ?)?{NUMBER})")
_BREAK = re.compile(r"[.:,;(\n]")
_DIGIT = re.compile(r"[\d∞]")
_LONGEST_PLAIN_ANSWER = 60
_LONGEST_QUESTION = 600
"""In characters of prose. A longer one is an exercise, whose last formula is not all of it."""


class Asking(NamedTuple):
    request: Request
    passages: tuple[int, ...]
    """Those that may hold the answer."""
    start: int = 0
    """The first of their formulas that may: a cloze holds the question too."""


def asking(passages: Sequence[Passage]) -> Asking | None:
    question = passages[0]
    if question.part == "cloze":
        return _in_one_sentence(question)
    answers = tuple(
        at for at, p in enumerate(passages) if p.part in ("verso", "step") and p.formulas
    )
    request = _request(question) if answers and question.part == "recto" else None
    return Asking(request, answers) if request else None


def answers(passages: Sequence[Passage]) -> set[tuple[int, int]]:
    """The passage and the position of each formula that may answer a clear question."""
    found = None if _is_roundabout(passages[0]) else asking(passages)
    if not found or found.request.doubt:
        return set()
    return {(at, n) for at in found.passages for n in range(len(passages[at].formulas))}


def _is_roundabout(question: Passage) -> bool:
    """Whether words that are not known lead up to its only formula, as in most questions."""
    if len(question.formulas) != 1 or question.part == "cloze":
        return False
    words, said = vocabulary().words, words_of(_BREAK.split(question.prose[0])[-1])
    if words["all"].issuperset(said) or said[-1] not in words["all"] or said[-1] in words["noun"]:
        return False
    return said[0] not in words["manner"] and words["formula"].isdisjoint(said)


def _mentions(group: str, text: str) -> bool:
    return not vocabulary().words[group].isdisjoint(words_of(text))


@lru_cache(maxsize=8)
def _request(question: Passage) -> Request | None:
    text = question.prose[0]
    if not (question.formulas or _DIGIT.search(text) or _mentions("laws", text)):
        return None
    return request_of(question) if sum(map(len, question.prose)) < _LONGEST_QUESTION else None


def _in_one_sentence(cloze: Passage) -> Asking | None:
    """“The derivative of $x^2$ is $2x$.”"""
    for start in range(1, min(len(cloze.formulas), 6)):
        gap = list(clauses(cloze.prose[start : start + 1]))
        if gap and not gap[-1].end and "is" in gap[-1].tokens[-1].kinds:
            if cloze.formulas[start + 1 :] and not _BREAK.search(cloze.prose[start + 1]):
                return None  # the question goes on: “… is 1 at x = 1”
            request = _request(Passage("recto", cloze.formulas[:start], cloze.prose[: start + 1]))
            return Asking(request, (0,), start) if request and request.wording == "named" else None
    return None


def with_formulas(question: Passage, verso: Passage, *, is_claimed: bool) -> Passage:
    """A verso such as “42”, “2 or 3” or “no solution”, as if it had been written in TeX."""
    opening = verso.prose[0]
    if not 0 < len(opening) <= _LONGEST_PLAIN_ANSWER or question.part != "recto":
        return verso
    if not verso.formulas and _DIGIT.search(opening) and (is_claimed or _request(question)):
        parts = _PLAIN_ANSWER.split(opening)
        return Passage("verso", tuple(n.replace("%", r"\%") for n in parts[1::2]), (*parts[::2],))
    said = list(clauses((opening,)))[:1] if _mentions("none", opening[:12]) else []
    is_empty = any("none" in token.kinds for clause in said for token in clause.tokens)
    request = _request(question) if is_empty else None
    if request and request.tasks[0] in ("solve", "eigenvalues"):
        prose = (*verso.prose[:-1], verso.prose[-1] + ". ", "")
        return Passage("verso", (*verso.formulas, r"\emptyset"), prose)
    return verso
