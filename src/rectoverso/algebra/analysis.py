"""Numerical integrals, series, limits and derivatives, which give up rather than guess.

They work in any `Arithmetic`, so that the quick screen needs no import and its suspicions are
confirmed by the same method with more digits.
"""

import math
from collections.abc import Callable
from itertools import pairwise

from rectoverso.algebra.arithmetic import Arithmetic, Number, Undefined, Unsettled

Function = Callable[[Number], Number]
NO_VALUE = (Undefined, ValueError, ZeroDivisionError, TypeError)
"""What evaluating raises where an expression is not defined."""
CANNOT_EVALUATE = (*NO_VALUE, OverflowError, Unsettled)


def accuracy(arithmetic: Arithmetic) -> float:
    """The relative error that these methods stay within."""
    return 1e-6 if arithmetic.is_quick else 1e-11


def is_infinite(value: Number) -> bool:
    return bool(abs(value) == math.inf)


def derivative(f: Function, point: Number, arithmetic: Arithmetic) -> Number:
    step = arithmetic.number(f"1e-{arithmetic.digits // 6 + 2}")
    return (f(point + step) - f(point - step)) / (2 * step)


def integral(
    f: Function, low: Number, high: Number, kinks: list[Number], arithmetic: Arithmetic
) -> Number:
    if low == high:
        return 0
    if high < low:
        return -integral(f, high, low, kinks, arithmetic)
    points = [low, *sorted({kink for kink in (0, *kinks) if low < kink < high}), high]
    pieces = [_double_exponential(f, a, b, arithmetic) for a, b in pairwise(points)]
    if not any(mass for _, mass in pieces):
        raise Unsettled  # a narrow peak may lie between the nodes
    return sum(value for value, _ in pieces)


def _double_exponential(
    f: Function, low: Number, high: Number, arithmetic: Arithmetic
) -> tuple[Number, Number]:
    """The integrals of f and of |f|, by nodes that crowd towards both ends."""
    exp, tolerance = arithmetic.function("exp"), accuracy(arithmetic)

    def term(t: float) -> Number:
        growth = exp(arithmetic.number(repr(t)))
        stretch, weight = exp(growth - 1 / growth), growth + 1 / growth
        if is_infinite(low) or is_infinite(high):
            x = high - stretch if is_infinite(low) else low + stretch
            weight *= stretch
        else:
            width = (high - low) / (1 + stretch)
            x = high - width if t > 0 else low + width * stretch
            weight *= width * stretch / (1 + stretch)
        if x in (low, high):
            raise Unsettled
        return f(x) * weight

    total = term(0.0)
    mass, reach = abs(total), []
    for direction in (-0.5, 0.5):
        count, negligible = 0, 0
        while negligible < 2 and count < 12:
            try:
                value = term((count + 1) * direction)
            except CANNOT_EVALUATE as error:
                if negligible or (not mass and count > 4):
                    break
                raise error if count < 3 else Unsettled from None
            total, mass, count = total + value, mass + abs(value), count + 1
            negligible = negligible + 1 if abs(value) < mass * tolerance * 1e-2 else 0
        if mass and not negligible:
            raise Unsettled
        reach.append(count - (negligible == 2))
    step = 0.5
    for level in range(6):
        previous, step = total * step, step / 2
        for index in range(1 - (reach[0] << level + 1), reach[1] << level + 1, 2):
            value = term(index * step)
            total, mass = total + value, mass + abs(value)
        if abs(total * step - previous) <= mass * step * tolerance:
            return total * step, mass
    raise Unsettled


def series(term: Function, start: int, arithmetic: Arithmetic) -> Number:
    terms: list[Number] = []
    total: Number = 0
    tolerance = accuracy(arithmetic)
    for index in range(start, start + (14 if arithmetic.is_quick else 150)):
        terms.append(term(index))
        total += terms[-1]
        if len(terms) > 8 and all(abs(t) < abs(total) * tolerance * 1e-3 for t in terms[-4:]):
            return total
    # Acceleration would give a divergent series a value too, so look at the far terms first.
    near, far = (abs(term(start + index)) for index in (40, 80))
    alternates = (terms[-1] * terms[-2].conjugate()).real < 0
    if not far < near * (0.95 if alternates else 0.45):
        raise Unsettled
    order = 11 if arithmetic.is_quick else 22
    rough, fine = _levin(terms[:order], arithmetic), _levin(terms[: order + 3], arithmetic)
    if abs(fine - rough) > abs(fine) * tolerance:
        raise Unsettled
    return fine


def _levin(terms: list[Number], arithmetic: Arithmetic) -> Number:
    """Levin's u-transform of the partial sums."""
    skipped = 2  # the first terms are the likeliest to be zero or irregular
    partial, order = sum(terms[:skipped]), len(terms) - skipped - 1
    numerator = denominator = arithmetic.number("0")
    for j, value in enumerate(terms[skipped:]):
        if not value:
            raise Unsettled
        partial += value
        weight = (-1) ** j * math.comb(order, j) * (j + skipped + 1) ** (order - 2) / value
        numerator, denominator = numerator + weight * partial, denominator + weight
    if not denominator:
        raise Unsettled
    return numerator / denominator


def limit(f: Function, point: Number, side: int, is_whole: bool, arithmetic: Arithmetic) -> Number:
    # Of both parities, so that (-1)^n does not seem to converge.
    exponents = (2, 3, 4) if arithmetic.is_quick else (10, 15, 20)
    distances = [arithmetic.number(f"1e{e}") + i for i, e in enumerate(exponents)]
    if is_infinite(point):
        offset = 0 if is_whole else arithmetic.number("0.3")
        return _approach(
            [f((d + offset) * (1 if point > 0 else -1)) for d in distances], arithmetic
        )
    found = []
    for sign in [side] if side else [1, -1]:
        try:
            found.append(_approach([f(point + sign / d) for d in distances], arithmetic))
        except NO_VALUE:
            continue  # a function that lives on one side has its limit on that side
    if not found:
        raise Undefined
    if found[0] != found[-1] and not _is_close(found[0], found[-1], arithmetic):
        raise Undefined
    return found[0]


def limit_of_sums(f: Function, arithmetic: Arithmetic) -> Number:
    """Richardson's extrapolation in 1/n, for a sum that cannot be taken to n = 10²⁰ terms."""
    # Of both parities, so that (-1)^n does not seem to converge.
    counts = range(20, 41, 3) if arithmetic.is_quick else range(40, 131, 5)
    values = {count: f(count) for count in counts}

    def extrapolated(nodes: range) -> Number:
        return sum(
            values[n] * n ** (len(nodes) - 1) / math.prod(n - m for m in nodes if m != n)
            for n in nodes
        )

    rough, fine = extrapolated(counts[1:]), extrapolated(counts)
    if abs(fine - rough) > accuracy(arithmetic) * max(1, abs(fine)):
        raise Unsettled
    return fine


def _is_close(a: Number, b: Number, arithmetic: Arithmetic) -> bool:
    tolerance = 3e-3 if arithmetic.is_quick else accuracy(arithmetic)
    return bool(abs(a - b) < tolerance * max(1, min(abs(a), abs(b))))


def _approach(values: list[Number], arithmetic: Arithmetic) -> Number:
    first, second, third = values
    if _is_close(second, third, arithmetic) and abs(third - second) <= abs(second - first) + 1e-9:
        if not arithmetic.is_quick:
            return third
        return third + (third - second) / 9  # exact for an error that falls as the distance does
    if not any(value.imag for value in values):
        rises = [(b - a).real for a, b in pairwise(values)]
        if rises[0] * rises[1] > 0 and abs(rises[1]) > abs(rises[0]) * 0.99 and abs(third) > 20:
            return arithmetic.constants["∞"] * (1 if rises[0] > 0 else -1)
    raise Unsettled
