"""Read sets and conditions, and say what it takes to belong to a set."""

from itertools import pairwise

from rectoverso.algebra import extension
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.syntax.expressions import (
    FALSE,
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    Binder,
    Call,
    Compare,
    Div,
    Dots,
    Expr,
    Holds,
    IsInteger,
    Named,
    Neg,
    Not,
    Or,
    Symbol,
    all_of,
    child,
    compare,
    indicator,
    sub,
    substitute,
)
from rectoverso.algebra.syntax.lexemes import WORD, group_end, is_letter, is_number, spelled
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.syntax.reader import Reader
from rectoverso.algebra.syntax.statements import (
    COMPARISONS,
    Link,
    is_name,
    split_at,
    split_list,
    with_decimals,
)

NUMBER_SETS = {rf"\mathbb{{{name}}}": name for name in "NZQRC"} | dict(
    zip("𝐍𝐙𝐐𝐑𝐂", "NZQRC", strict=True)
)
NUMBER_SETS[r"\mathbb{K}"] = "R"  # it is ℝ or ℂ, and a proof says that it took ℝ
_CONJUNCTIONS = (",", "∩", *(WORD + word for word in (" et ", " and ", "et", "and")))
_DISJUNCTIONS = ("∪", *(WORD + word for word in (" ou ", " or ", "ou", "or")))
COMPLEMENTS = ([*"^{c}"], [*"^{C}"], ["^", "{", r"\complement", "}"])
EVENT_SIGNS = COMPARISONS | {*"∩∪∈∉¬", r"\mid"}


class NumberSet(Named):
    """N, Z, Q, R or C, then + or - for a sign, then * without 0."""


class Interval(Named):
    """Named by its brackets: [], ][, [[ or ]]."""

    template = "{name[0]}{0}, {1}{name[1]}"


class Listed(Expr):
    """A set by its elements, among which may be `Dots`."""

    def shown(self) -> str:
        return rf"\{{{', '.join(map(tex, self.args))}\}}"


class Such(Binder):
    """The values of a variable for which the body holds."""

    template = r"\{{{name} : {0}\}}"
    is_operator = False


class SetOperation(Named):
    """Named ∪, ∩ or ∖."""

    template = "{0} {name} {1}"


class Tuples(Expr):
    """A set, then the sizes of its superscript: ℝ, n and p for the n × p matrices."""


class Member(Expr):
    __match_args__ = ("element", "set")
    template = "{0} ∈ {1}"
    element: Expr = child(0)
    set: Expr = child(1)


def read_set(reader: Reader, texts: list[str]) -> Expr:
    for sign in "∖∪∩":
        if len(parts := _split_sets(texts, sign)) > 1:
            return SetOperation(sign, *(read_set(reader, part) for part in parts))
    if texts and texts[0] in NUMBER_SETS:
        return _number_set(reader, NUMBER_SETS[texts[0]], texts[1:])
    match texts:
        case ["∅"] | [r"\{", r"\}"]:
            return Listed()
        case [r"\integers", "[", *ends, "]"] if len(bounds := reader.read_list(ends)) == 2:
            return Listed(bounds[0], Dots(), bounds[1])
        case [r"\{", *listed, r"\}"]:
            return _in_braces(reader, listed)
        case ["[" | "]" | "(" as opener, *ends, "[" | "]" | ")" as closer]:
            parts = split_list(ends, ";" if ";" in ends else ",")
            commas = [at for at, text in enumerate(ends) if is_number(text) and "," in text]
            if len(parts) == len(commas) == 1:  # ]-2,2[ looked as if it had a decimal comma
                low, _, high = ends[at := commas[0]].partition(",")
                parts = [[*ends[:at], low], [high, *ends[at + 1 :]]]
            if len(parts) == 2:
                brackets = opener.replace("(", "]") + closer.replace(")", "[")
                return Interval(brackets, *(reader.read(with_decimals(p)) for p in parts))
        case _ if is_name(texts):
            if set(texts) & set(reader.bound):
                raise Declined("a set that varies with an index is not understood")
            return Symbol(spelled(texts))
    raise Declined("this set is not understood")


def _split_sets(texts: list[str], sign: str) -> list[list[str]]:
    """Cut at the last sign outside braces: the brackets of intervals cannot be counted."""
    depth = 0
    for index in reversed(range(len(texts))):
        depth += (texts[index] in ("}", r"\}")) - (texts[index] in ("{", r"\{"))
        if texts[index] == sign and not depth:
            return [texts[:index], texts[index + 1 :]]
    return [texts]


def _number_set(reader: Reader, name: str, scripts: list[str]) -> Expr:
    marks = set(scripts) - set("^_{}")
    if marks <= {*"·+-><≥0", r"\star"} and (name != "C" or marks <= {"·"}):
        sign = "+" if marks & set("+>≥") else "-" if marks & set("-<") else ""
        is_starred = marks & {*"·><", r"\star"} or (name in "NZ" and "+" in marks)
        return NumberSet(name + sign + "*" * bool(is_starred))
    if scripts[:2] == ["^", "{"] and group_end(scripts, 1) == len(scripts):
        return Tuples(NumberSet(name), *map(reader.read, split_list(scripts[2:-1], "×")))
    raise Declined("this set is not understood")


def _in_braces(reader: Reader, texts: list[str]) -> Expr:
    match split_list(texts, ":", r"\mid"):
        case [[variable, *domain], test] if is_letter(variable) and domain[:1] in ([], ["∈"]):
            inside = [variable, *domain, ",", *test] if domain else test
            return Such(variable, reader.binding(variable, lambda: read_condition(reader, inside)))
    parts = split_list(texts, ";" if ";" in texts else ",")
    return Listed(*(reader.read(with_decimals(part)) for part in parts))


def membership(element: Expr, collection: Expr) -> Expr:
    """The condition for belonging to a set."""
    match collection:
        case NumberSet(name):
            parts: list[Expr] = [IsInteger(element)] if name[0] in "NZ" else []
            if name[0] == "N" or "+" in name:
                parts.append(compare(element, ">" if "*" in name else "≥", ZERO))
            elif "-" in name:
                parts.append(compare(element, "<" if "*" in name else "≤", ZERO))
            elif "*" in name:
                parts.append(compare(element, "≠", ZERO))
            return all_of(*parts)
        case Interval(brackets, [low, high]):
            signs = "≤" if brackets[0] == "[" else "<", "≤" if brackets[1] == "]" else "<"
            return all_of(*between(low, element, high, *signs))
        case Listed() if Dots() not in collection.args:
            return Or(*(compare(element, "=", value) for value in collection.args))
        case Listed():
            return _in_progression(element, collection.args)
        case Such():
            return substitute(collection.body, {collection.name: element})
        case SetOperation("∖", [kept, Listed() as removed]) if Dots() not in removed.args:
            exclusions = (compare(element, "≠", value) for value in removed.args)
            return all_of(membership(element, kept), *exclusions)
        case SetOperation(sign, [first, second]):
            one, other = membership(element, first), membership(element, second)
            return (
                Or(one, other) if sign == "∪" else all_of(one, Not(other) if sign == "∖" else other)
            )
        case Symbol(name):
            return Holds(Call("𝟙_" + name, element))
    raise Declined("this set is not understood")


def _in_progression(element: Expr, listed: tuple[Expr, ...]) -> Expr:
    first, last = listed[0], INFINITY if listed[-1] == Dots() else listed[-1]
    if first == Dots() or listed.count(Dots()) > 1:
        raise Declined("this set is not understood")
    bounds = between(first, element, last, "≤", "≤")
    if listed[1] == Dots() or (first, listed[1].name) in ((ZERO, "1"), (ONE, "2")):
        return all_of(IsInteger(element), *bounds)
    return all_of(IsInteger(Div(sub(element, first), sub(listed[1], first))), *bounds)


def between(low: Expr, element: Expr, high: Expr, lower_sign: str, upper_sign: str) -> list[Expr]:
    bounds: list[Expr] = [] if low == Neg(INFINITY) else [compare(low, lower_sign, element)]
    return bounds if high == INFINITY else [*bounds, compare(element, upper_sign, high)]


@extension.statement("∈", "∉")
def _belongs(reader: Reader, link: Link) -> Expr:
    left = link.left
    names = split_list(left[1:-1], ",") if (left[0], left[-1]) == ("(", ")") else [left]
    if all(map(is_name, names)):
        reader.notation.variables.update(map(spelled, names))
    collection = read_set(reader, link.right)
    if len(names) > 1 and isinstance(collection, Tuples):
        return all_of(*(Member(reader.read(name), collection.args[0]) for name in names))
    member = Member(reader.read(left), collection)
    return member if link.sign.text == "∈" else Not(member)


@extension.statement("=", "≔")
def _names_a_set(reader: Reader, link: Link) -> Expr | None:
    if not is_name(link.left) or link.right[0] != r"\{" or not {":", r"\mid"} & set(link.right):
        return None
    return Compare("=", Symbol(spelled(link.left)), read_set(reader, link.right))


def read_condition(reader: Reader, texts: list[str]) -> Expr:
    """A comparison, a membership or a named event, or several of them."""
    if not texts:
        raise Declined("a condition is missing")
    first, *others = split_at(texts, COMPARISONS | {"∈", "∉"})
    is_member = len(others) == 1 and others[0][0] in "∈∉"
    if is_member and not {*first} & {*_CONJUNCTIONS, "∪"} and len(split_list(texts, ",")) == 1:
        member = Member(reader.read(first), read_set(reader, others[0][1:]))
        return member if others[0][0] == "∈" else Not(member)
    if len(parts := split_list(texts, *_DISJUNCTIONS)) > 1:
        if len(split_list(texts, "∩")) > 1:
            raise Declined("∩ and ∪ together need parentheses", "ambiguous")
        return Or(*(read_condition(reader, part) for part in parts))
    if len(parts := split_list(texts, *_CONJUNCTIONS)) > 1:
        return all_of(*(read_condition(reader, part) for part in parts))
    if not others:
        return _named_event(reader, texts)
    if any(part[0] not in COMPARISONS for part in others):
        raise Declined("this condition is not understood")
    sides = [reader.read(first), *(reader.read(part[1:]) for part in others)]
    links = zip(pairwise(sides), others, strict=True)
    return all_of(*(compare(left, part[0], right) for (left, right), part in links))


def _named_event(reader: Reader, texts: list[str]) -> Expr:
    match split_list(texts, "∖"):
        case [kept, removed]:
            return all_of(read_condition(reader, kept), Not(read_condition(reader, removed)))
    if texts[-4:] in COMPLEMENTS:
        return Not(read_condition(reader, texts[:-4]))
    if texts[0] in ("¬", r"\complement"):
        return Not(read_condition(reader, texts[1:]))
    if texts[0] == r"\bar":
        end = group_end(texts, 1)
        return Not(read_condition(reader, texts[2 : end - 1] + texts[end:]))
    for opener, closer in (("(", ")"), (r"\{", r"\}")):
        if texts[0] == opener and group_end(texts, 0, opener, closer) == len(texts):
            return read_condition(reader, texts[1:-1])
    if texts in (["Ω"], ["∅"]):
        return TRUE if texts == ["Ω"] else FALSE
    if is_name(texts) and texts[0][0] == WORD:
        return Holds(Symbol(spelled(texts)))
    if is_name(texts) and texts[0].isupper():
        return Holds(reader.read(texts))
    raise Declined("it speaks of an event that nothing defines")


@extension.operand("𝟙", "1")
def _indicator(reader: Reader) -> Expr | None:
    is_styled = reader.take() == "𝟙"
    if not reader.accept("_"):
        return indicator(read_condition(reader, reader.enclosed())) if is_styled else None
    subscript = reader.enclosed()
    is_factor = "𝟙" in reader.ahead(4)  # as in 𝟙_A (1 - 𝟙_B)
    if reader.next == "(" and not is_factor and not EVENT_SIGNS & set(subscript):
        return indicator(Member(reader.read(reader.enclosed()), read_set(reader, subscript)))
    return indicator(read_condition(reader, subscript))
