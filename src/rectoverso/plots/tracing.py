"""Following a function closely enough to find its poles, its jumps and the ends of its domain."""

from itertools import pairwise
from math import inf, isfinite, isnan, nan
from typing import NamedTuple

from rectoverso.algebra.compute.curves import Function

_INTERVALS = 240
_HALVINGS = 24
_MOST_ZOOMS = 80
_SMOOTH = 0.002
"""A bend of less than this share of the height cannot be seen."""
_NEAR_A_POLE = 0.025
"""The share of the width, on each side of a pole, that has no say in the height of the picture."""


class Trace(NamedTuple):
    xs: list[float]
    ys: list[float]
    """nan parts two pieces of the curve."""
    heights: list[float]
    """The values that the picture should have room for."""


def trace(function: Function, low: float, high: float) -> Trace:
    step = (high - low) / _INTERVALS
    grid = [low + index * step for index in range(_INTERVALS)] + [high]
    points = _Points(function, low, high)
    values = list(map(points.at, grid))
    usual = sorted(filter(isfinite, values))
    if not usual:
        return Trace([], [], [])
    outliers = len(usual) // 50
    height = usual[-1 - outliers] - usual[outliers] or usual[-1] - usual[0] or 1.0
    tolerance = _SMOOTH * max(height, 1e-9 * abs(usual[len(usual) // 2]))

    edges = [pair for pair in pairwise(grid) if isnan(points[pair[0]]) != isnan(points[pair[1]])]
    for left, right in edges[:_MOST_ZOOMS]:
        points.find_edge(*((right, left) if isnan(points[left]) else (left, right)), tolerance)
    bends = [0.0, *(points.bend(x, step) for x in grid[1:-1]), 0.0]
    sharp = [i for i in range(1, _INTERVALS) if bends[i] >= max(*bends[i - 1 : i + 2], tolerance)]
    for index in sorted(sharp, key=bends.__getitem__, reverse=True)[:_MOST_ZOOMS]:
        points.find_break(grid[index], step, tolerance)

    xs = sorted(points)
    defined = [x for x in xs if isfinite(points[x])]
    margin = _NEAR_A_POLE * (high - low)
    calm = [points[x] for x in defined if all(abs(x - pole) > margin for pole in points.poles)]
    eighth = len(usual) // 8
    return Trace(xs, [points[x] for x in xs], calm or usual[eighth : -eighth or None])


class _Points(dict[float, float]):
    def __init__(self, function: Function, low: float, high: float) -> None:
        self._function = function
        self._low, self._high = low, high
        self.poles: list[float] = []

    def at(self, x: float) -> float:
        x = min(max(x, self._low), self._high)
        if x not in self:
            y = self._function(x)
            self[x] = y if abs(y) < 1e150 else nan
        return self[x]

    def bend(self, x: float, step: float) -> float:
        if not self._low < x < self._high:
            return 0.0
        bend = abs(self.at(x - step) - 2 * self.at(x) + self.at(x + step))
        return bend if isfinite(bend) else 0.0

    def find_edge(self, inside: float, outside: float, tolerance: float) -> None:
        """Go to the very end of the domain, where a root is steep and a logarithm has no bound."""
        ys = []
        for _ in range(_HALVINGS):
            middle = (inside + outside) / 2
            inside, outside = (inside, middle) if isnan(self.at(middle)) else (middle, outside)
            ys.append(self[inside])
        self._note_growth(inside, ys, tolerance)

    def find_break(self, x: float, step: float, tolerance: float) -> None:
        """Zoom in on a bend. A smooth one flattens out, and a jump or a pole does not."""
        peaks = []
        for _ in range(_HALVINGS):
            step /= 2
            near = [x + offset * step for offset in range(-2, 3)]
            x = max(near, key=lambda candidate: self.bend(candidate, step))
            if any(isnan(self.at(other)) for other in near):
                self.poles.append(x)
                return
            if self.bend(x, step) < tolerance:
                return
            peaks.append(max(abs(self.at(x + offset * step)) for offset in (-1, 0, 1)))
        around = sorted(other for other in self if abs(other - x) < 1.5 * step)
        for left, right in pairwise(around):
            if abs(self[left] - self[right]) > tolerance:
                self[(left + right) / 2] = nan
        self._note_growth(x, peaks, tolerance)

    def _note_growth(self, x: float, ys: list[float], tolerance: float) -> None:
        if 10 * tolerance < abs(ys[-1] - ys[len(ys) // 2]) < inf:
            self.poles.append(x)
