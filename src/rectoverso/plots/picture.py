"""What a plot shows, as numbers."""

from typing import Literal, NamedTuple

from rectoverso.algebra.compute.curves import Range

WIDTH, HEIGHT = 330, 210


class Points(NamedTuple):
    xs: list[float]
    ys: list[float]
    """nan parts two pieces of a curve."""


class Series(NamedTuple):
    style: Literal["line", "dots", "bars"]
    points: Points
    shaded: tuple[Points, ...] = ()


class Picture(NamedTuple):
    variable: str
    width: Range
    height: Range
    series: tuple[Series, ...]
    decimal_mark: str


def look(index: int) -> tuple[int, int]:
    """A curve's colour, and its dashes or marker. There are four of each."""
    return index % 4, (index + index // 4) % 4
