"""A `plot` block as a figure. Its legend is HTML, so that it wraps and MathJax draws its maths."""

import re
import unicodedata
from html import unescape
from typing import TYPE_CHECKING, NamedTuple

from rectoverso import plots
from rectoverso.algebra.compute import Unworkable
from rectoverso.core.diagnostic import error
from rectoverso.core.model import Text
from rectoverso.markup import inert
from rectoverso.markup.calculator import Calculator
from rectoverso.markup.formulas import Placed
from rectoverso.markup.placeholders import PLACEHOLDER
from rectoverso.tex.tokens import TexError, join, tokenize
from rectoverso.workspace.attachments import Attachments

if TYPE_CHECKING:
    from rectoverso.markup.text import Renderer

BLOCK = re.compile(r'<pre><code class="language-plot">(.*?)</code></pre>', re.DOTALL)
_FENCE = re.compile(r"[`~]{3}[ \t]*plot\b")
# The last colon that stands outside formulas and braces, and starts no `:=`.
_LEGEND = re.compile(r"((?:[^$\\{]|\$[^$]*+\$|(?>\\\(.*?\\\)))+):(?!=)\s*")
_LAYOUT = re.compile(r"\\(?:text|math|operator)[a-z]*|\\(?:left|right|quad)\b|\\[,;! ]")
_SIGNS = {
    "sim": "∼",
    "in": "∈",
    "le": "≤",
    "leq": "≤",
    "ge": "≥",
    "geq": "≥",
    "times": "×",
    "mapsto": "↦",
    "sqrt": "√",
    "infty": "∞",
    "dots": "…",
    "cdot": "·",
}


class _Line(NamedTuple):
    legend: tuple[int, int]
    statement: Placed


class PlotBlocks:
    """Renders the blocks of one text, in order."""

    def __init__(
        self, renderer: "Renderer", text: Text, attachments: Attachments, is_cloze: bool
    ) -> None:
        self._renderer, self._text, self._attachments = renderer, text, attachments
        self._is_cloze = is_cloze
        self._position = 0

    def render(self, code: str) -> str:
        """`code` is the HTML that Markdown has made of the block's content."""
        fence = _FENCE.search(self._text.value, self._position)
        self._position = start = fence.end() if fence else self._position
        calculator = self._renderer.formulas.calculator()
        if not calculator or PLACEHOLDER.search(code):
            return ""
        written = filter(None, map(str.strip, unescape(code).split("\n")))
        lines = [self._line(line) for line in written if not line.startswith("%")]
        if any(p.severity == "error" for line in lines for p in line.statement.formula.problems):
            return ""
        try:
            drawn = [self._plot(lines, calculator, n) for n in range(len(calculator.variants))]
        except Unworkable as failure:
            span = lines[failure.line].statement.span(0) if lines else self._text.span(start - 4, 4)
            problem = error(failure.code or "bad-plot", failure.message, span, failure.hint)
            self._renderer.diagnostics.append(problem)
            return ""
        try:
            images = list(map(self._image, drawn, self._descriptions(lines, calculator)))
        except TexError as failure:
            self._renderer.diagnostics.append(self._text.diagnose(failure.problem, start))
            return ""
        return f"<figure>{self._renderer.varied(images)}{self._legend(lines, drawn[0])}</figure>"

    def _line(self, written: str) -> _Line:
        start = max(self._text.value.find(written, self._position), 0)
        self._position = end = start + len(written)
        legend = _LEGEND.match(written)
        formula = start + legend.end() if legend else start
        words = (start, start + len(legend[1].rstrip()) if legend else start)
        return _Line(words, self._renderer.statement(self._text, formula, end))

    def _plot(self, lines: list[_Line], calculator: Calculator, number: int) -> plots.Plot:
        texs = tuple(" ".join(line.statement.formula.tex.split()) for line in lines)
        request = plots.Request(texs, *calculator.context(texs, number), calculator.decimal_mark)
        return calculator.memo.recall(request, lambda: plots.plot(request))

    def _image(self, plot: plots.Plot, description: str) -> str:
        self._attachments.media[plot.name] = plot.svg
        if plot.name not in self._renderer.media:
            self._renderer.media.append(plot.name)
        size = f'width="{plots.WIDTH}" height="{plots.HEIGHT}"'
        return f'<img class="rv-plot" src="{plot.name}" {size} alt="{inert.as_text(description)}">'

    def _legend(self, lines: list[_Line], plot: plots.Plot) -> str:
        items = []
        for (legend, _), key in zip(lines, plot.keys, strict=True):
            words = self._renderer.words(*legend, self._is_cloze)
            if key and (words or key.name):
                label = words or rf"\({inert.as_text(key.name)}\)"
                look = f"rv-key-{key.style} rv-colour-{key.colour} rv-mark-{key.mark}"
                items.append(f'<span class="rv-key {look}">{label}</span>')
        return f"<figcaption>{''.join(items)}</figcaption>" if items else ""

    def _descriptions(self, lines: list[_Line], calculator: Calculator) -> list[str]:
        """For each variant, the block itself as a screen reader can say it."""
        columns = []
        for legend, statement in lines:
            words = self._text.value[slice(*legend)].replace("%", r"\%")
            # In a \text, only a \plug or a \compute changes.
            label = rf"\text{{{words}: }}" if words else ""
            tokens = tokenize(rf"{label}\plug{{{statement.formula.tex}}}")
            columns.append([_spoken(join(plugged)) for plugged in calculator.plug(tokens)])
        return list(map("; ".join, zip(*columns, strict=True)))


def _spoken(tex: str) -> str:
    def sign(command: re.Match[str]) -> str:
        name = command[1].removeprefix("var").replace("ambda", "amda")
        case = "CAPITAL" if name[0].isupper() else "SMALL"
        try:
            return unicodedata.lookup(f"GREEK {case} LETTER {name}")
        except KeyError:
            return _SIGNS.get(name, f" {command[1]} ")

    tex = re.sub(r"\\(?:text|math|operator)[a-z]*\{([^{}]*)\}", r"\1", tex.replace("{,}", ","))
    tex = re.sub(r"\\([a-zA-Z]+)", sign, _LAYOUT.sub("", tex).replace("}{", "}/{"))
    tex = re.sub(r"\{([\w,.]*)\}", r"\1", re.sub(r" [dt]?frac ", "", tex))
    return " ".join(tex.translate(str.maketrans("{}", "()", "$\\")).split())
