"""Which offers of a verso list the solutions of a problem."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rectoverso.algebra.claims.roles import letters
from rectoverso.algebra.syntax.lexemes import spelled
from rectoverso.algebra.syntax.statements import Statement, is_name
from rectoverso.algebra.theories.questions.answer import Offer
from rectoverso.algebra.theories.questions.question import is_set, require
from rectoverso.algebra.theories.questions.task import Asked

GIVING = "=≈≡∈"
"""The signs after which the values of an unknown stand."""
_COLLECTION = re.compile(r"(?i)(sp|σ|vp).*")
"""What a spectrum is called. Any name may stand for a set of solutions."""


class Listing(NamedTuple):
    offers: list[Offer]
    is_whole: bool
    """Whether the card gives no other solution elsewhere, as in another case."""

    @property
    def statements(self) -> list[Statement]:
        return [offer.line.statement for offer in self.offers]

    @property
    def offset(self) -> int:
        last = self.statements[-1]
        return last.signs[-1].offset if last.signs else last.offset


def runs(offers: Sequence[Offer]) -> Iterator[list[Offer]]:
    """The offers that commas, “and” or “or” join, less the k ∈ ℤ of a family."""
    run: list[Offer] = []
    for offer in offers:
        statement = offer.line.statement
        is_range = [sign.text for sign in statement.signs] == ["∈"] and len(statement.sides[0]) == 1
        if is_range and any(statement.sides[0][0] in o.line.statement.sides[-1] for o in run):
            continue
        if run and not offer.joint:
            yield run
            run = []
        run.append(offer)
    if run:
        yield run


def final(asked: Asked, names: Sequence[str]) -> Listing:
    """The last list of values for these names, with the x₁ or the y that came before it."""
    found = [run for run in runs(asked.offers) if all(_lists(offer, names) for offer in run)]
    run = require([r for r in found if r[0].line.statement.sides != [["∅"]]] or found)[-1]
    require(run[0].line.statement.signs or not run[0].is_introduced)
    is_whole = True
    for offer in reversed(every := [*asked.earlier, *asked.offers]):
        label, labels = _label(offer), set(map(_label, run))
        statement = offer.line.statement
        is_value = _lists(offer, names) and not letters(statement.sides[-1]).intersection(names)
        if offer in run or not label or not is_value or statement.signs[0].text != "=":
            continue
        if label in labels:
            is_whole &= not _is_another_case(offer, run, every)
        elif all("_" in other for other in (label, *labels)) or {label, *labels} <= set(names):
            run = [offer, *run]
    return Listing(run, is_whole)


def _label(offer: Offer) -> str:
    statement = offer.line.statement
    return spelled(statement.sides[0]) if statement.signs and is_name(statement.sides[0]) else ""


def _is_another_case(earlier: Offer, run: list[Offer], every: list[Offer]) -> bool:
    """“If x > 1, x = 4. If x < 1, x = -2.” And not “x = 6/3 ⇒ x = 2”."""
    last = run[0].line
    is_next = every.index(run[0]) == every.index(earlier) + 1
    is_derived = is_next and any(arrow in last.before for arrow in "⇒⇔")
    is_derived |= "±" in last.statement.texts
    return len(run) == 1 and not is_derived and earlier.line.statement.sides != last.statement.sides


def gives(offer: Offer, name: str) -> bool:
    """Whether it is about this unknown, which it may call x_1 or x_{1,2}."""
    statement = offer.line.statement
    if not statement.signs:
        return False
    sides = statement.sides[:1] if statement.signs[0].text in GIVING else statement.sides
    return any(is_called(spelled(side), name) for side in sides if is_name(side))


def is_called(label: str, name: str) -> bool:
    return name in (label, label.partition("_")[0])


def _lists(offer: Offer, names: Sequence[str]) -> bool:
    statement = offer.line.statement
    label, last = statement.sides[0], statement.sides[-1]
    if not statement.signs:
        return not offer.remark and "=" not in last
    if not label or not last:
        return False
    sign = statement.signs[0].text
    is_collection = is_name(label) or label[0] == "(" or _COLLECTION.fullmatch(spelled(label))
    if sign in "=∈" and is_set(last) and is_collection:
        return True
    others = [last] if sign in GIVING else [side for side in statement.sides if not is_name(side)]
    return any(gives(offer, name) and name not in letters(*others) for name in names)
