"""A picture as SVG. The only user of matplotlib, which takes a second to import.

It draws on a bare figure: matplotlib's own axes would take three quarters of the time, for each of
a card's variants.
"""

import io
import re
from collections.abc import Iterator
from itertools import groupby
from math import floor, isnan, log10, nan
from typing import Any

import matplotlib
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

from rectoverso.algebra.compute.curves import Range
from rectoverso.plots.picture import HEIGHT, WIDTH, Picture, Points, Series, look

_FONT_SIZE = 13
_DIGIT_WIDTH = 0.6 * _FONT_SIZE
# templates/cards/style.css repeats these for the legend, and inverts both at night.
_COLOURS = ("#1f5fae", "#c4540a", "#22733a", "#8b2fa0")
_DASHES = ("solid", (0, (3, 1.5)), (0, (1, 1.2)), (0, (4, 1.2, 1, 1.2)))
_MARKERS = "os^D"
_INK = "#4b5059"
# Starting from the defaults keeps the author's matplotlibrc out of the picture.
_STYLE: Any = {
    **{key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"},
    "svg.hashsalt": "rectoverso",
    "svg.fonttype": "none",
    "font.size": _FONT_SIZE,
    "text.color": _INK,
    "text.parse_math": False,
}
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))


def to_svg(picture: Picture) -> bytes:
    with matplotlib.rc_context(_STYLE):
        figure = Figure((WIDTH / 72, HEIGHT / 72), dpi=72, frameon=False)
        _Canvas(figure, picture).draw()
        canvas: Any = FigureCanvasSVG(figure)
        canvas.print_svg(svg := io.StringIO(), metadata=_NO_METADATA)
    text = svg.getvalue()
    text = re.sub(
        r"'DejaVu Sans'[^;\"]*", "Helvetica, Arial, sans-serif", text[text.index("<svg") :]
    )
    # A hundredth of a pixel is enough, and a package may hold hundreds of plots.
    text = re.sub(r"(?<=\d\.\d\d)\d+(?![^<>]*</text)", "", text)
    return " ".join(text.split()).encode()


class _Canvas:
    def __init__(self, figure: Figure, picture: Picture) -> None:
        self.figure, self.picture = figure, picture
        is_discrete = all(series.style != "line" for series in picture.series)
        self.x_ticks = self.ticks(picture.width, 7, is_discrete)
        if max(map(len, self.x_ticks.values())) > 4:
            self.x_ticks = self.ticks(picture.width, 4, is_discrete)
        self.y_ticks = self.ticks(picture.height, 6, False)
        left = 8 + _DIGIT_WIDTH * max(map(len, self.y_ticks.values()))
        right = WIDTH - 12 - _DIGIT_WIDTH * len(picture.variable)
        self.box = Bbox.from_extents(left, 24, right, HEIGHT - 8)

    def ticks(self, extent: Range, most: int, is_whole: bool) -> dict[float, str]:
        low, high = extent
        locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=is_whole)
        values = [float(value) for value in locator.tick_values(low, high)]
        step = values[1] - values[0]
        decimals = max(0, -floor(log10(step) + 1e-6))
        form = ".4g" if step > 1e5 or (decimals > 4 and max(-low, high) < 1e-3) else f".{decimals}f"
        labels = {
            value: format(value, form) if abs(value) > step / 2 else "0"
            for value in values
            if low - step / 1e6 <= value <= high + step / 1e6
        }
        signs = {ord("."): self.picture.decimal_mark, ord("-"): "−"}
        return {
            value: re.sub(r"e\+?(-?)0?", r"e\1", text).translate(signs)
            for value, text in labels.items()
        }

    def x(self, value: float) -> float:
        low, high = self.picture.width
        return float(self.box.x0 + self.box.width * (value - low) / (high - low))

    def y(self, value: float) -> float:
        """Far outside the picture is as good as infinitely far, and browsers draw it better."""
        low, high = self.picture.height
        share = (value - low) / (high - low)
        return (
            nan if isnan(share) else float(self.box.y0 + self.box.height * min(max(share, -20), 20))
        )

    def draw(self) -> None:
        self.axes()
        bars = [series for series in self.picture.series if series.style == "bars"]
        for index, series in enumerate(self.picture.series):
            colour, mark = look(index)
            if series.style == "bars":
                place = sum(other.style == "bars" for other in self.picture.series[:index])
                self.bars(series, _COLOURS[colour], place, len(bars))
            elif series.style == "dots":
                self.dots(series, _COLOURS[colour], _MARKERS[mark])
            else:
                self.curve(series, _COLOURS[colour], _DASHES[mark])

    def axes(self) -> None:
        left, bottom, right, top = self.box.extents
        grid = [(self.x(x), y) for x in self.x_ticks for y in (bottom, top, nan)]
        grid += [(x, self.y(y)) for y in self.y_ticks for x in (left, right, nan)]
        self.line(grid, color=_INK, alpha=0.2, linewidth=0.8)
        x0, y0 = self.x(0), self.y(0)
        is_discrete = all(series.style != "line" for series in self.picture.series)
        axes = [(left, y0), (right, y0), (nan, nan)] if bottom <= y0 <= top else []
        axes += [(x0, bottom), (x0, top)] if left <= x0 <= right and not is_discrete else []
        self.line(axes, color=_INK, linewidth=1)
        for x, label in self.x_ticks.items():
            self.text(self.x(x), bottom - 17, label, ha="center")
        for y, label in self.y_ticks.items():
            self.text(left - 6, self.y(y) - 4.5, label, ha="right")
        level = y0 if bottom <= y0 <= top else bottom
        self.text(right + 6, level - 3, self.picture.variable, style="italic")

    def curve(self, series: Series, colour: str, dashes: Any) -> None:
        for piece in (piece for points in series.shaded for piece in self.pieces(points)):
            base = [(piece[-1][0], self.y(0)), (piece[0][0], self.y(0))]
            area = Polygon(piece + base, facecolor=colour, alpha=0.28, linewidth=0, transform=None)
            self.add(area)
        self.line(self.placed(series.points), color=colour, linestyle=dashes, linewidth=2.2)

    def dots(self, series: Series, colour: str, marker: str) -> None:
        size = min(6, max(2, self.box.width / len(series.points.xs) / 1.5))
        for points in series.shaded:
            self.line(self.stems(points, 0), color=colour, alpha=0.28, linewidth=size)
        self.line(
            self.placed(series.points), color=colour, linestyle="", marker=marker, markersize=size
        )

    def bars(self, series: Series, colour: str, place: int, count: int) -> None:
        width = min(0.8 * (self.x(1) - self.x(0)), 36) / count
        shift = (place - (count - 1) / 2) * width
        style = {"color": colour, "linewidth": width, "solid_capstyle": "butt"}
        self.line(self.stems(series.points, shift), alpha=0.35 if series.shaded else 1, **style)
        for points in series.shaded:
            self.line(self.stems(points, shift), **style)

    def placed(self, points: Points) -> list[tuple[float, float]]:
        return [(self.x(x), self.y(y)) for x, y in zip(*points, strict=True)]

    def pieces(self, points: Points) -> Iterator[list[tuple[float, float]]]:
        runs = groupby(self.placed(points), key=lambda point: isnan(point[1]))
        return (list(run) for is_gap, run in runs if not is_gap)

    def stems(self, points: Points, shift: float) -> list[tuple[float, float]]:
        return [(x + shift, y) for x, top in self.placed(points) for y in (self.y(0), top, nan)]

    def line(self, points: list[tuple[float, float]], **style: Any) -> None:
        self.add(Line2D([x for x, _ in points], [y for _, y in points], **style))

    def text(self, x: float, y: float, words: str, **style: Any) -> None:
        self.figure.text(x / WIDTH, y / HEIGHT, words, **style)

    def add(self, artist: Any) -> None:
        artist.set(
            transform=self.figure.dpi_scale_trans.frozen().scale(1 / 72),
            clip_box=self.box.padded(3.5),
        )
        self.figure.add_artist(artist, clip=False)
