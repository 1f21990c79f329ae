"""Read conditions and sets, and what rests on them: indicators, 𝔼, Var, Cov and ℙ."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from rectoverso.algebra.lexemes import WORD, group_end, is_letter
from rectoverso.algebra.statements import COMPARISONS, is_name, split_at, split_list
from rectoverso.algebra.tree import (
    INFINITY,
    TRUE,
    TWO,
    ZERO,
    Declined,
    Node,
    all_of,
    compare,
    div,
    indicator,
    mul,
    neg,
    power,
    sub,
)

if TYPE_CHECKING:
    from rectoverso.algebra.reader import Reader

CONDITIONING = "it rests on conditioning, which is not modelled"
_EVENT_LETTERS = frozenset("ABCDEFGH")
_EVENT_SIGNS = COMPARISONS | {*"∩∪∈∉", r"\mid"}
_NUMBER_SETS = {rf"\{font}{{{name}}}": name for name in "NZQRC" for font in ("mathbb", "mathbf")}
_CONJUNCTIONS = (",", "∩", *(WORD + word for word in (" et ", " and ", "et", "and")))
_COMPLEMENTS = ([*"^{c}"], [*"^{C}"], ["^", "{", r"\complement", "}"])


def condition(reader: Reader, texts: list[str]) -> Node:
    if not texts:
        raise Declined("a condition is missing")
    for op, separators in (("or", ("∪",)), ("and", _CONJUNCTIONS)):
        if len(parts := split_list(texts, *separators)) > 1:
            if op == "or" and len(split_list(texts, "∩")) > 1:
                raise Declined("∩ and ∪ together need parentheses")
            return Node(op, tuple(condition(reader, part) for part in parts))
    first, *others = split_at(texts, COMPARISONS | {"∈", "∉"})
    if not others:
        return _named_event(reader, texts)
    if others[0][0] in "∈∉" and len(others) == 1:
        inside = membership(reader, reader.read(first), others[0][1:])
        return inside if others[0][0] == "∈" else Node("not", (inside,))
    if any(part[0] not in COMPARISONS for part in others):
        raise Declined("this condition is not understood")
    sides = [reader.read(first), *(reader.read(part[1:]) for part in others)]
    links = zip(pairwise(sides), others, strict=True)
    return all_of(*(compare(left, part[0], right) for (left, right), part in links))


def _named_event(reader: Reader, texts: list[str]) -> Node:
    if texts[-4:] in _COMPLEMENTS:
        return Node("not", (condition(reader, texts[:-4]),))
    if texts[0] == r"\bar" and group_end(texts, 1) == len(texts):
        return Node("not", (condition(reader, texts[2:-1]),))
    for opener, closer in (("(", ")"), (r"\{", r"\}")):
        if texts[0] == opener and group_end(texts, 0, opener, closer) == len(texts):
            return condition(reader, texts[1:-1])
    match split_list(texts, "∖"):
        case [kept, removed]:
            return all_of(condition(reader, kept), Node("not", (condition(reader, removed),)))
    if texts == ["Ω"]:
        return TRUE
    if texts in ([r"\emptyset"], [r"\varnothing"]):
        return Node("not", (TRUE,))
    if is_name(texts) and texts[0] in _EVENT_LETTERS:
        # Any event is the event that some random variable is positive.
        return compare(reader.read(texts), ">", ZERO)
    raise Declined("it speaks of an event or a density that nothing defines")


def is_named_event(comparison: Node) -> bool:
    return comparison.args[0] == ZERO and comparison.args[1].name[:1] in _EVENT_LETTERS


def number_set(texts: list[str]) -> str | None:
    """N, Z, Q, R or C."""
    return _NUMBER_SETS.get(texts[0]) if texts else None


def membership(reader: Reader, element: Node, texts: list[str]) -> Node:
    match split_list(texts, "∖"):
        case [kept, [r"\{", *removed, r"\}"]]:
            exclusions = (compare(element, "≠", value) for value in reader.read_list(removed))
            return all_of(membership(reader, element, kept), *exclusions)
    whole = Node("whole", (element,))
    if name := number_set(texts):
        marks = set(texts[1:]) - set("^_{}")
        if not marks <= {*"·+-><≥0", r"\star"} or (name == "C" and marks - {"·"}):
            raise Declined("this set is not understood")
        parts = [whole] if name in "NZ" else []
        if name == "N" or marks & set("+>≥"):
            parts.append(compare(element, "≥", ZERO))
        if marks & set("-<"):
            parts.append(compare(element, "≤", ZERO))
        if marks & {*"·><", r"\star"} or (name in "NZ" and "+" in marks):
            parts.append(compare(element, "≠", ZERO))
        return all_of(*parts)
    match texts:
        case [r"\integers", *interval]:
            return all_of(whole, membership(reader, element, interval))
        case [r"\{", *listed, r"\}"]:
            values = split_list(listed, ",", ";")
            if ["…"] not in values:
                return Node("or", tuple(compare(element, "=", reader.read(v)) for v in values))
            if values[1] == ["…"] or values[:2] in ([["0"], ["1"]], [["1"], ["2"]]):
                last = INFINITY if values[-1] == ["…"] else reader.read(values[-1])
                return all_of(whole, *between(reader.read(values[0]), element, last, "≤", "≤"))
        case ["[" | "]" | "(" as opener, *ends, "[" | "]" | ")" as closer]:
            match reader.read_list(ends):
                case [low, high]:
                    signs = "≤" if opener == "[" else "<", "≤" if closer == "]" else "<"
                    return all_of(*between(low, element, high, *signs))
        case _ if is_name(texts):
            return compare(Node("call", (element,), "𝟙_" + _set_name(reader, texts)), ">", ZERO)
    raise Declined("this set is not understood")


def _set_name(reader: Reader, texts: list[str]) -> str:
    if set(texts) & set(reader.bound):
        raise Declined("a set that varies with an index is not understood")
    return "".join(text.lstrip(WORD) for text in texts if text not in "{}")


def between(low: Node, element: Node, high: Node, lower_sign: str, upper_sign: str) -> list[Node]:
    bounds = [] if low == neg(INFINITY) else [compare(low, lower_sign, element)]
    return bounds if high == INFINITY else [*bounds, compare(element, upper_sign, high)]


def indicator_function(reader: Reader) -> Node:
    reader.take()
    if not reader.accept("_"):
        return indicator(condition(reader, reader.enclosed()))
    subscript = reader.enclosed()
    is_factor = "𝟙" in reader.ahead(4)  # as in 𝟙_A (1 - 𝟙_B)
    if reader.next == "(" and not is_factor and not _EVENT_SIGNS & set(subscript):
        return indicator(membership(reader, reader.read(reader.enclosed()), subscript))
    return indicator(condition(reader, subscript))


def _expect(body: Node) -> Node:
    return Node("expect", (body,))


def _operand(reader: Reader) -> list[str]:
    if reader.next in ("_", "^"):
        raise Declined("a script on 𝔼, Var or ℙ may change the distribution")
    if reader.next in ("|", r"\lvert"):
        start = reader.at
        reader.primary()
        return reader.texts[start : reader.at]
    return reader.enclosed() if reader.next in ("(", "[", r"\{") else [reader.take()]


def _variable(reader: Reader, texts: list[str]) -> Node:
    if len(split_conditional(texts)) > 1:
        raise Declined(CONDITIONING)
    return reader.read(texts)


def split_conditional(texts: list[str]) -> list[list[str]]:
    return split_list(texts, r"\mid", *(["|"] if texts.count("|") % 2 else []))


def expectation(reader: Reader) -> Node:
    reader.take()
    return _expect(_variable(reader, _operand(reader)))


def variance(reader: Reader) -> Node:
    reader.take()
    variable = _variable(reader, _operand(reader))
    return _expect(power(sub(variable, _expect(variable)), TWO))


def covariance(reader: Reader) -> Node:
    reader.take()
    variables = [_variable(reader, part) for part in split_list(_operand(reader), ",", ";")]
    if len(variables) != 2:
        raise Declined("a covariance takes two variables")
    return _expect(mul(*(sub(variable, _expect(variable)) for variable in variables)))


def probability(reader: Reader) -> Node:
    reader.take()
    # The French P_A(B) is P(B | A).
    given = [reader.enclosed()] if reader.accept("_") else []
    parts = split_conditional(_operand(reader)) + given
    if len(parts) == 1:
        return _expect(indicator(condition(reader, parts[0])))
    try:
        event, known = (condition(reader, part) for part in parts)
    except (Declined, ValueError):
        raise Declined(CONDITIONING) from None
    return div(_expect(indicator(all_of(event, known))), _expect(indicator(known)))


def plain_operator(reader: Reader) -> Node | None:
    """E, V or P in italics, which is also a whole part, a volume or a polynomial."""
    letter, opener = reader.ahead(2)
    if letter == "P" and opener == "_" and _EVENT_LETTERS & set(reader.ahead(6)[3:]):
        return probability(reader)
    if opener not in ("(", "["):
        return None
    closer = ")" if opener == "(" else "]"
    inside = reader.texts[reader.at + 2 : group_end(reader.texts, reader.at + 1, opener, closer)]
    if letter == "P":
        return probability(reader) if (_EVENT_SIGNS | _EVENT_LETTERS) & set(inside) else None
    if opener == "[" or any(is_letter(text) and text.isupper() for text in inside):
        return expectation(reader) if letter == "E" else variance(reader)
    return None


RULES = {
    "𝟙": indicator_function,
    "𝔼": expectation,
    "ℙ": probability,
    r"\var": variance,
    r"\cov": covariance,
}
