"""The elements of the sets that values are drawn from. A long one is never written out."""

from collections.abc import Callable
from math import ceil, floor, log10
from typing import Any, NamedTuple

from rectoverso.algebra.compute.setting import Numeric, Unworkable
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Expr
from rectoverso.algebra.syntax.sets import Interval, Listed, SetOperation
from rectoverso.core import limits

_NOISE = 1e-9


class Element(NamedTuple):
    value: Any
    """A float, mostly; None if it has no value."""
    node: Expr


class Domain(NamedTuple):
    size: int
    at: Callable[[int], Element]


def with_both_signs(node: Expr) -> Expr:
    """{±1} is {1, -1}."""
    if not isinstance(node, Listed):
        return node
    elements: list[Expr] = []
    for element in node.args:
        is_double = isinstance(element, ex.PlusMinus)
        elements += [element.args[0], ex.Neg(element.args[0])] if is_double else [element]
    return Listed(*elements)


def is_bounded(collection: Expr) -> bool:
    match collection:
        case Listed():
            return not any(
                isinstance(end, ex.Dots) for end in collection.args[:1] + collection.args[-1:]
            )
        case Interval():
            return not ex.occurs(ex.INFINITY, collection)
        case SetOperation(sign, [first, second]):
            sides = [is_bounded(first), is_bounded(second)]
            return all(sides) if sign == "∪" else any(sides) if sign == "∩" else sides[0]
    return False


def domain_of(
    collection: Expr, numeric: Callable[[Expr], Numeric]
) -> tuple[Callable[[dict[str, Any]], Domain], frozenset[str]]:
    """The set as a function of the values so far, and the names that it needs.

    An intersection or a difference gives too many: membership is then tested as a condition.
    """
    parts = _parts(collection)
    functions = {
        node: numeric(node) for part in parts for node in part.args if not isinstance(node, ex.Dots)
    }
    needs = frozenset().union(*(function.names for function in functions.values()))

    def domain(values: dict[str, Any]) -> Domain:
        elements = {node: Element(function(values), node) for node, function in functions.items()}
        return _union([_domain(part, [elements.get(node) for node in part.args]) for part in parts])

    if needs:
        return domain, needs
    fixed = domain({})
    return lambda _: fixed, needs


def _parts(collection: Expr) -> list[Expr]:
    if not isinstance(collection, SetOperation):
        return [collection]
    bounded = list(filter(is_bounded, collection.args))
    return [part for side in bounded[: 2 if collection.name == "∪" else 1] for part in _parts(side)]


def _union(domains: list[Domain]) -> Domain:
    size = sum(domain.size for domain in domains)
    if size > limits.VALUES_IN_A_SET:
        raise Unworkable(f"a set holds at most {limits.VALUES_IN_A_SET:,} values", code="limit")

    def at(index: int) -> Element:
        for domain in domains[:-1]:
            if index < domain.size:
                return domain.at(index)
            index -= domain.size
        return domains[-1].at(index)

    return Domain(size, at)


def _domain(collection: Expr, listed: list[Element | None]) -> Domain:
    """None stands for the dots."""
    elements = [element for element in listed if element]
    if isinstance(collection, Listed) and len(elements) == len(listed):
        return Domain(len(elements), elements.__getitem__)
    if not all(isinstance(e.value, float) and abs(e.value) < 1e15 for e in elements):
        raise Unworkable("the ends of this set must be real numbers, below 10^15")
    decimals = max((len(n.decimals) for n in ex.find(ex.Number, collection)), default=0)
    if isinstance(collection, Interval):
        return _interval(collection.name, elements[0].value, elements[1].value, decimals)
    return _progression(elements, listed.index(None), decimals)


def _interval(brackets: str, low: float, high: float, decimals: int) -> Domain:
    """In steps of a power of ten: that of the ends' last digit, or finer, to make ten steps."""
    if high > low:
        decimals = max(decimals, ceil(1 - log10(high - low) - _NOISE))
    start, end = low * 10**decimals, high * 10**decimals
    first = ceil(start - _NOISE) if brackets[0] == "[" else floor(start + _NOISE) + 1
    last = floor(end + _NOISE) if brackets[1] == "]" else ceil(end - _NOISE) - 1
    return Domain(max(last - first + 1, 0), lambda index: _decimal(first + index, decimals))


def _progression(elements: list[Element], known: int, decimals: int) -> Domain:
    """The first `known` elements stand before the dots, and the first two give the step."""
    first, last = elements[0], elements[-1]
    step = _decimal(1, decimals)
    if known > 1:
        step = Element(elements[1].value - first.value, ex.sub(elements[1].node, first.node))
    expected = [first.value + index * step.value for index in range(known)]
    if not step.value or any(
        abs(e.value - v) > _NOISE for e, v in zip(elements, expected, strict=False)
    ):
        raise Unworkable("the steps of this set are not equal", "list its values, without dots")
    size = floor((last.value - first.value) / step.value + _NOISE) + 1
    units = [element.value * 10**decimals for element in (first, step)]
    is_decimal = all(abs(unit - round(unit)) < _NOISE for unit in units)

    def at(index: int) -> Element:
        if is_decimal:
            return _decimal(round(units[0]) + index * round(units[1]), decimals)
        node = ex.Add(first.node, ex.Mul(ex.integer(index), step.node))
        return Element(first.value + index * step.value, node)

    return Domain(max(size, 0), at)


def _decimal(units: int, decimals: int) -> Element:
    whole, fraction = divmod(abs(units), 10**decimals)
    number = ex.Number(f"{whole}.{fraction:0{decimals}}".rstrip("0").rstrip("."))
    return Element(units / 10**decimals, ex.Neg(number) if units < 0 else number)
