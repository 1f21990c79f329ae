"""From the statements of a `plot` block to an SVG picture."""

import hashlib
from typing import NamedTuple

from rectoverso.algebra.compute.curves import read_graph
from rectoverso.algebra.compute.setting import Variant, blaming
from rectoverso.plots.framing import frame
from rectoverso.plots.picture import HEIGHT, WIDTH, look

__all__ = ["HEIGHT", "WIDTH", "Key", "Plot", "Request", "plot"]


class Request(NamedTuple):
    lines: tuple[str, ...]
    given: tuple[str, ...]
    variant: Variant
    decimal_mark: str


class Key(NamedTuple):
    """How a line of the block is drawn, for the legend."""

    style: str
    colour: int
    mark: int
    name: str = ""
    """What to call it if the author has not."""


class Plot(NamedTuple):
    name: str
    svg: bytes
    keys: tuple[Key | None, ...]


def plot(request: Request) -> Plot:
    """Raises Unworkable."""
    with blaming(variant=request.variant):
        graph = read_graph(*request[:3])
        picture = frame(graph, request.decimal_mark)
    from rectoverso.plots.drawing import to_svg

    keys = {b.line: Key("area", *look(b.curve)) for b in graph.bounds}
    names = [curve.name for curve in graph.curves]
    for index, (curve, series) in enumerate(zip(graph.curves, picture.series, strict=True)):
        is_telling = len(names) > 1 and names.count(curve.name) == 1
        keys[curve.line] = Key(series.style, *look(index), curve.name * is_telling)
    return Plot(_name(request), to_svg(picture), tuple(map(keys.get, range(len(request.lines)))))


def _name(request: Request) -> str:
    """From what is asked, not from the bytes: another matplotlib must not change a note."""
    lines, given, variant, mark = request
    parts = (*lines, "", *given, "", *map("=".join, variant), mark)
    digest = hashlib.sha256("\n".join("".join(part.split()) for part in parts).encode())
    return f"rv-{digest.hexdigest()[:24]}.svg"
