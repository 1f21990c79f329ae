"""Read solutions as people write them: x = 2 or x = 3, ±, a set, an interval, a pair, + 2kπ."""

from collections.abc import Iterator, Sequence

from rectoverso.algebra.findings import Declined
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Expr, PlusMinus, Symbol
from rectoverso.algebra.syntax.lexemes import group_end, spelled
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.syntax.sets import Member, membership, read_set
from rectoverso.algebra.syntax.statements import (
    ORDERS,
    Statement,
    is_name,
    split_list,
    with_decimals,
)
from rectoverso.algebra.theories.congruences import Congruence, with_modulus
from rectoverso.algebra.theories.questions.answer import unbraced
from rectoverso.algebra.theories.questions.listing import GIVING, Listing, is_called
from rectoverso.algebra.theories.questions.question import Texts, is_set, require
from rectoverso.algebra.theories.questions.solutions import Periodic, Rounded, Solution, Solutions
from rectoverso.algebra.theories.questions.task import Work

_COUNTERS = frozenset("knm")
_INTEGERS = r"\mathbb{Z}"


def read(work: Work, listing: Listing, unknowns: Sequence[str], known: frozenset[str]) -> Expr:
    """The `Solutions` that are listed or, for an interval or an inequality, a condition."""
    statements, size = listing.statements, len(unknowns)
    is_rounded = any(statement.signs[0].text == "≈" for statement in statements if statement.signs)
    if size == 1 and any(map(_is_condition, statements)):
        return plain(work.expanded(_condition(work, listing, unknowns[0])))
    if size > 1 and all(s.signs and not is_set(s.sides[-1]) for s in statements):
        written = list(_by_name(work, statements, unknowns))
    else:
        written = [point for s in statements for point in _points(work, _exact(s), size)]
    found: list[Expr] = []
    for point in (plain(work.expanded(p)) for both in written for p in signs_chosen(both)):
        strays = sorted(point.free - known) if size == 1 else []
        require(size > 1 or unknowns[0] not in point.free)
        if len(strays) == 1 and strays[0] in _COUNTERS:
            point = Periodic(strays.pop(), point)
        work.reader.notation.doubts += (f"nothing says what {name} is" for name in strays)
        found.append(Rounded(*point.args) if is_rounded and type(point) is Solution else point)
    return Solutions(*found)


def plain(node: Expr) -> Expr:
    """With each set and each congruence as a condition, and x_1 as a name."""

    def rule(part: Expr) -> Expr:
        if isinstance(part, ex.Item) and not ex.free(*part.args):
            return Symbol(tex(part))
        if isinstance(part, Congruence):
            return part.as_condition()
        return membership(*part.args) if isinstance(part, Member) else part

    return ex.rewrite(node, rule)


def signs_chosen(node: Expr) -> list[Expr]:
    """Its two readings, if it has ± in it."""
    return (
        [ex.with_sign(node, sign) for sign in (1, -1)] if ex.contains(node, PlusMinus) else [node]
    )


def width(statement: Statement) -> int:
    """How many values a solution has: 2 for (1, -1), unless that is the interval of x ∈ (1, -1)."""
    texts = statement.sides[-1]
    texts = texts[1:] if texts[0] == r"\{" else texts
    if texts[:1] != ["("] or ")" not in texts or "∈" in statement.texts[:2]:
        return 1
    return len(items(texts[1 : group_end(texts, 0, "(", ")") - 1]))


def items(texts: Texts) -> list[Texts]:
    """Of a list, in braces or not. Where semicolons or bars part it, commas are decimal ones."""
    texts = unbraced(texts) if texts[:1] + texts[-1:] == [r"\{", r"\}"] else texts
    found = split_list(texts, ";", r"\mid", *"|" * (texts.count("|") == 1))
    return [with_decimals(t) for t in (found if found[1:] else split_list(texts, ",")) if t]


def _is_condition(statement: Statement) -> bool:
    last = statement.sides[-1]
    if statement.signs and statement.signs[0].text not in GIVING:
        return True
    is_listed = last[0] in (r"\{", "∅") and not {"[", "]", "≠", "∖", *ORDERS}.intersection(last)
    return is_set(last) and not is_listed


def _condition(work: Work, listing: Listing, unknown: str) -> Expr:
    alternatives: list[list[Expr]] = []
    for offer, statement in zip(listing.offers, listing.statements, strict=True):
        last, signs = statement.sides[-1], {sign.text for sign in statement.signs}
        parts: list[Expr]
        if is_set(last) and signs <= {"=", "∈"}:
            parts = [Member(Symbol(unknown), read_set(work.reader, last))]
        elif signs:
            parts = [work.reader.statement(link) for link in statement.links]
        else:
            parts = [ex.Compare("=", Symbol(unknown), work.read(last))]
        parts = [ex.all_of(*signs_chosen(part)) if part.name == "≠" else part for part in parts]
        if alternatives and signs & {"≠", "∉"}:
            alternatives[-1] += parts
            continue
        if alternatives and offer.joint == "and":
            work.reader.doubt("“and” may join two conditions, or two sets of solutions")
        alternatives.append(parts)
    found = [chosen for parts in alternatives for chosen in signs_chosen(ex.all_of(*parts))]
    return ex.Or(*found) if found[1:] else found[0]


def _by_name(work: Work, statements: list[Statement], unknowns: Sequence[str]) -> Iterator[Expr]:
    """x = 1, y = 2 or x = 2, y = 1: a solution is whole once each unknown has a value."""
    values: dict[str, Expr] = {}
    for statement in statements:
        labels = [spelled(side) for side in statement.sides[:-1] if is_name(side)]
        for name in (name for name in unknowns for label in labels if is_called(label, name)):
            require(name not in values)
            values[name] = work.read(_exact(statement))
        if len(values) == len(unknowns):
            yield Solution(*map(values.pop, unknowns))
    require(not values)


def _exact(statement: Statement) -> Texts:
    """The last side before any ≈ that only rounds it."""
    rounded = (at for at, sign in enumerate(statement.signs) if at and sign.text not in "=≡")
    return statement.sides[next(rounded, -1)]


def _points(work: Work, texts: Texts, size: int) -> Iterator[Expr]:
    for item in (item for part in split_list(texts, "∪") if part != ["∅"] for item in items(part)):
        is_tuple = size > 1 and (item[0], item[-1]) == ("(", ")")
        parts = items(item[1:-1]) if is_tuple else [_with_period(item)]
        if len(parts) != size:
            raise Declined(f"a solution should have {size} values")
        yield Solution(*map(work.read, parts))


def _with_period(texts: Texts) -> Texts:
    """π/3 [2π], π/3 mod 2π and π/3 + 2πℤ, as π/3 + 2πk."""
    if _INTEGERS in texts:
        return ["k" if text == _INTEGERS else text for text in texts]
    value, period = with_modulus(texts, "≡") or (texts, [])
    return [*value, "+", "k", "·", "(", *period, ")"] if period else texts
