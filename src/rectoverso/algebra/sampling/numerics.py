"""Numerical integrals, series, limits and derivatives, which give up rather than guess.

They work in any `Arithmetic`, so that floats need no import, and what they suspect is
confirmed by the same method with more digits.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import pairwise

from rectoverso.algebra.sampling.arithmetic import (
    CANNOT_EVALUATE,
    NO_VALUE,
    Arithmetic,
    Mismatch,
    Number,
    Undefined,
    Unsettled,
    as_real,
    is_infinite,
    show,
)

Function = Callable[[Number], Number]
MAX_ORDER = 12


def accuracy(arithmetic: Arithmetic) -> float:
    """The relative error that these methods stay within."""
    return 1e-6 if arithmetic.is_quick else 1e-11


def derivative(f: Function, point: Number, order: int, arithmetic: Arithmetic) -> Number:
    """A central difference. The body may be a matrix, which only Python's operators touch."""
    if not 0 <= order <= MAX_ORDER:
        raise Unsettled
    if arithmetic.is_quick and order > 2:
        raise OverflowError  # only more digits can tell
    digits = arithmetic.digits
    step = arithmetic.number(f"1e-{min(digits // 6 + 2, digits // (order + 2) + 1)}")
    terms = [
        f(point + (order - 2 * k) * step) * ((-1) ** k * math.comb(order, k))
        for k in range(order + 1)
    ]
    return sum(terms[1:], terms[0]) / (2 * step) ** order


def zeros(f: Function, low: Number, high: Number) -> list[Number]:
    """Where a function is seen to change sign, on a grid over the interval or its middle."""
    start = low if not is_infinite(low) else min(high, 0) - 40
    width = (high if not is_infinite(high) else max(low, 0) + 40) - start
    found, signs = [], []
    for count in range(65):
        with suppress(*CANNOT_EVALUATE):
            point = start + width * count / 64
            signs.append((point, as_real(f(point)) > 0))
    for (a, sign), (b, other) in pairwise(signs):
        with suppress(*CANNOT_EVALUATE):
            for _ in range(55 if sign != other else 0):
                middle = (a + b) / 2
                a, b = (middle, b) if (as_real(f(middle)) > 0) == sign else (a, middle)
            found += [a] if sign != other else []
    return found


def integral(
    f: Function, low: Number, high: Number, kinks: list[Number], arithmetic: Arithmetic
) -> Number:
    if low == high:
        return 0
    if high < low:
        return -integral(f, high, low, kinks, arithmetic)
    points = [low]
    for kink in sorted((0, *kinks)):
        points += [kink] if points[-1] + 1e-12 < kink < high - 1e-12 else []
    pieces = [_piece(f, a, b, arithmetic) for a, b in pairwise([*points, high])]
    if not any(mass for _, mass in pieces) and (is_infinite(high - low) or high - low > 30):
        raise Unsettled  # a narrow peak may lie between the nodes
    total = sum(value for value, _ in pieces)
    if total != total:
        raise Undefined
    return total


def _piece(f: Function, low: Number, high: Number, arithmetic: Arithmetic) -> tuple[Number, Number]:
    """The integrals of f and of |f|."""
    if not is_infinite(high - low):
        previous = math.inf, math.inf
        for order in (4, 7, 14, 28):
            terms = [f(low + (high - low) * x) * ((high - low) * w) for x, w in _gauss(order)]
            value, mass = sum(terms), sum(map(abs, terms))
            # The two sides of a pole cancel in the value, but not in the mass.
            is_steady = abs(mass - previous[1]) < mass / 20 or not mass
            if is_steady and abs(value - previous[0]) <= mass * accuracy(arithmetic) / 10:
                return value, mass
            previous = value, mass
    try:
        return _double_exponential(f, low, high, arithmetic)
    except Unsettled:
        if infinity := _diverging(f, low, 1, arithmetic) + _diverging(f, high, -1, arithmetic):
            return infinity, 1
        if is_infinite(low) or not is_infinite(high):
            raise
    # A slow oscillation, such as sin x / x, makes an alternating series of its arches.
    half_turn = arithmetic.constants["π"]
    arches = series(
        lambda k: _piece(f, low + k * half_turn, low + (k + 1) * half_turn, arithmetic)[0],
        0,
        arithmetic,
        may_diverge=False,
    )
    return arches, 1


@cache
def _gauss(order: int) -> list[tuple[float, float]]:
    """The nodes and weights of Gauss and Legendre on [0, 1]."""
    rule = []
    for index in range(order):
        x, slope = math.cos(math.pi * (index + 0.75) / (order + 0.5)), 1.0
        for _ in range(6):
            value, lower = 1.0, 0.0
            for n in range(1, order + 1):
                value, lower = ((2 * n - 1) * x * value - (n - 1) * lower) / n, value
            slope = order * (x * value - lower) / (x * x - 1)
            x -= value / slope
        rule.append(((1 - x) / 2, 1 / ((1 - x * x) * slope**2)))
    return rule


def _diverging(f: Function, end: Number, side: int, arithmetic: Arithmetic) -> Number:
    """±∞ if f keeps its sign towards an end and falls no faster than 1/x does; else 0."""
    weights = []
    for exponent in (4, 7, 8, 9, 10, 13) if not arithmetic.is_quick else ():
        far = 10**exponent + exponent
        distance = far if is_infinite(end) else 1 / arithmetic.number(str(far))
        try:
            weights.append(
                as_real(f(-side * far if is_infinite(end) else end + side * distance)) * distance
            )
        except CANNOT_EVALUATE:
            return 0
    if not weights or not all(b * a > 0 and abs(b) > abs(a) * 0.999 for a, b in pairwise(weights)):
        return 0
    return arithmetic.constants["∞"] * (1 if weights[0] > 0 else -1)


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


def series(
    term: Function, start: int, arithmetic: Arithmetic, *, may_diverge: bool = True
) -> Number:
    terms: list[Number] = []
    total: Number = 0
    tolerance = accuracy(arithmetic)
    for index in range(start, start + (14 if arithmetic.is_quick else 150 if may_diverge else 25)):
        terms.append(term(index))
        total += terms[-1]
        if len(terms) > 8 and all(abs(t) < abs(total) * tolerance * 1e-3 for t in terms[-4:]):
            return total
    # Acceleration would give a divergent series a value too, so look at the far terms first.
    near, far = (abs(term(start + index)) for index in (40, 80))
    alternates = (terms[-1] * terms[-2].conjugate()).real < 0
    if not far < near * (0.95 if alternates else 0.45):
        if may_diverge and (infinity := _diverging(term, math.inf, -1, arithmetic)):
            return infinity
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
    if arithmetic.is_quick:
        return _limit(f, point, side, is_whole, arithmetic, (2, 3, 4))
    try:
        return _limit(f, point, side, is_whole, arithmetic, (10, 15, 20))
    except Unsettled:  # ln x / √x takes longer
        return _limit(f, point, side, is_whole, arithmetic, (40, 55, 70))


def _limit(
    f: Function,
    point: Number,
    side: int,
    is_whole: bool,
    arithmetic: Arithmetic,
    exponents: tuple[int, int, int],
) -> Number:
    # Of both parities, so that (-1)^n does not seem to converge.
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
        raise Mismatch(f"it tends to {show(found[0])} from above, but {show(found[1])} from below")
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
