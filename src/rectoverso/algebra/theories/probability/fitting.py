"""Move the numbers of a model until its equations hold, as ℙ(A) = 0.3 and Var(X) = 4 must."""

import math
from collections.abc import Callable
from operator import mul

Vector = list[float]
_STEP = 1e-6
_FIRST_STEPS = 4
"""These are held short, or may overshoot."""


def fitted(start: Vector, gaps: Callable[[Vector], Vector]) -> Vector | None:
    """A point near the start at which every gap vanishes, by Gauss and Newton's least steps."""
    point, previous = start, math.inf
    for count in range(25):
        here = gaps(point)
        if (worst := max(map(abs, here))) < 1e-13:
            return point
        if count > _FIRST_STEPS and worst > previous / 2:
            return None  # at this pace, the steps that are left will not do
        previous = worst
        moved = (gaps([*point[:at], x + _STEP, *point[at + 1 :]]) for at, x in enumerate(point))
        columns = [[(b - a) / _STEP for a, b in zip(here, there, strict=True)] for there in moved]
        step = _least_solution([list(row) for row in zip(*columns, strict=True)], here)
        size = max(1, max(map(abs, step)) / max(1.5, *map(abs, point)))
        point = [x - change / size for x, change in zip(point, step, strict=True)]
    return None


def _least_solution(rows: list[Vector], targets: Vector) -> Vector:
    """The shortest vector whose product with each row is its target. Repeated rows are skipped."""
    solution, basis = [0.0] * len(rows[0]), list[Vector]()
    for row, target in zip(rows, targets, strict=True):
        new = row
        for earlier in basis:
            share = _dot(new, earlier) / _dot(earlier, earlier)
            new = [a - share * b for a, b in zip(new, earlier, strict=True)]
        if _dot(new, new) > 1e-9 * _dot(row, row):
            length = (target - _dot(row, solution)) / _dot(row, new)
            solution = [a + length * b for a, b in zip(solution, new, strict=True)]
            basis.append(new)
    return solution


def _dot(first: Vector, second: Vector) -> float:
    return math.fsum(map(mul, first, second))
