"""Choosing the ranges that the author has left open, and the points within them."""

from collections.abc import Callable
from itertools import accumulate
from math import ceil, floor, inf, isfinite, nan
from statistics import median

from rectoverso.algebra.compute.curves import Curve, Function, Graph, Range
from rectoverso.algebra.compute.setting import Unworkable, blaming
from rectoverso.core import limits
from rectoverso.plots.picture import Picture, Points, Series
from rectoverso.plots.tracing import trace

_USUAL = (-5.0, 5.0)
_USUAL_TERMS = 12
_TAIL = 0.0005
"""The probability that the picture of a distribution may leave out on each side."""
_DISCRETE = ("sequence", "mass")


def frame(graph: Graph, decimal_mark: str) -> Picture:
    if len(graph.curves) > limits.CURVES:
        with blaming(graph.curves[limits.CURVES].line):
            raise Unworkable(f"a plot has at most {limits.CURVES} curves", code="limit")
    low, high = width = graph.width or _width(graph.curves)
    series, heights = [], []
    for index, curve in enumerate(graph.curves):
        bounds = [bound.holds for bound in graph.bounds if bound.curve == index]
        with blaming(curve.line):
            drawn, reached = _series(curve, width, bounds)
        series.append(drawn)
        heights += reached + [0.0] * bool(bounds or curve.kind in ("density", "mass"))
    if any(curve.kind in _DISCRETE for curve in graph.curves):
        margin = max(0.6, (high - low) / 50)
        width = low - margin, high + margin
    return Picture(
        graph.variable, width, graph.height or _height(heights), tuple(series), decimal_mark
    )


def _series(
    curve: Curve, width: Range, bounds: list[Callable[[float], bool]]
) -> tuple[Series, list[float]]:
    """With the heights that the picture should have room for."""
    if curve.kind == "vertical":
        return Series("line", Points([curve.function(0)] * 2, [-inf, inf])), []
    within = [_restricted(curve.function, holds) for holds in bounds]
    if curve.kind in _DISCRETE:
        ranks = _ranks(max(width[0], curve.domain[0]), min(width[1], curve.domain[1]))
        points, *shaded = (Points(ranks, list(map(f, ranks))) for f in (curve.function, *within))
        drawn = Series("bars" if curve.kind == "mass" else "dots", points, tuple(shaded))
        heights = [y for y in points.ys if abs(y) < 1e150]
    else:
        xs, ys, heights = trace(curve.function, *width)
        drawn = Series("line", Points(xs, ys), tuple(Points(*trace(f, *width)[:2]) for f in within))
    if not heights:
        raise Unworkable(f"this curve has no point between {width[0]:g} and {width[1]:g}")
    return drawn, heights


def _restricted(function: Function, holds: Callable[[float], bool]) -> Function:
    return lambda x: function(x) if holds(x) else nan


def _ranks(low: float, high: float) -> list[float]:
    if floor(high) - ceil(low) >= limits.POINTS_IN_A_PLOT:
        message = f"a curve has at most {limits.POINTS_IN_A_PLOT} terms or bars"
        raise Unworkable(message, r"give it a narrower range, as in n \in [0, 20]", code="limit")
    return list(map(float, range(ceil(low), floor(high) + 1)))


def _width(curves: list[Curve]) -> Range:
    """Distributions and sequences say where they are; a function follows them."""
    ranges = []
    for curve in [c for c in curves if c.kind not in ("function", "vertical")] or curves:
        with blaming(curve.line):
            ranges.append(_own_width(curve))
    return min(low for low, _ in ranges), max(high for _, high in ranges)


def _own_width(curve: Curve) -> Range:
    if curve.kind == "vertical":
        return curve.function(0) - 1, curve.function(0) + 1
    if curve.kind == "sequence":
        return curve.domain[0], curve.domain[0] + _USUAL_TERMS
    if curve.kind != "function":
        return _most_of(curve)
    xs = [_USUAL[0] + index * (_USUAL[1] - _USUAL[0]) / 200 for index in range(201)]
    sizes = {x: abs(y) for x in xs if isfinite(y := curve.function(x))}
    if len(sizes) < 2:
        return _USUAL
    # Past this, an exponential would flatten all the rest of its curve.
    ceiling = 30 * max(median(sizes.values()), 1)
    first, *_, last = [x for x, size in sizes.items() if size <= ceiling] * 2
    margin = (last - first) / 10 or 1
    low, high = first - margin * (first == min(sizes)), last + margin * (last == max(sizes))
    return max(low, _USUAL[0]), min(high, _USUAL[1])


def _most_of(law: Curve) -> Range:
    start, end = law.domain
    bulk = law.bulk or (law.domain if isfinite(end - start) else _USUAL)
    low, high = max(start, bulk[0]), min(end, bulk[1])
    step = (high - low) / 200
    xs = [low + (index + 0.5) * step for index in range(200)]
    if law.kind == "mass":
        xs, step = list(map(float, range(ceil(low), floor(high) + 1, ceil(step) or 1))), 0
    masses = [y if isfinite(y := law.function(x)) else 0 for x in xs]
    if law.kind == "density" and min(masses) == max(masses):
        return low - 40 * step, high + 40 * step  # a flat density shows by its edges
    total = sum(masses)
    below = accumulate(masses)
    kept = [
        x
        for x, mass, upto in zip(xs, masses, below, strict=True)
        if upto >= _TAIL * total and upto - mass <= (1 - _TAIL) * total
    ]
    low, high = max(kept[0] - step, start), min(kept[-1] + step, end)
    # An end of the support that is near is worth showing.
    near = (high - low) / 2
    return start if low - start <= near else low, end if end - high <= near else high


def _height(heights: list[float]) -> Range:
    low, high = min(heights, default=0.0), max(heights, default=0.0)
    if high - low <= 1e-9 * max(abs(low), abs(high), 1e-90):
        low, high = (min(0, 2 * low), max(0, 2 * high)) if abs(low) > 1e-90 else (-1, 1)
    # The axis is worth showing, unless that would flatten the curves.
    extent = high - low
    low, high = 0 if 0 < low < extent else low, 0 if -extent < high < 0 else high
    margin = 0.07 * (high - low)
    return low - margin * (low != 0), high + margin
