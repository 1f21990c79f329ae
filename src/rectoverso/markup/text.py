"""A card's texts as HTML fields."""

import re
from collections.abc import Sequence
from itertools import filterfalse
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from rectoverso.core import variants
from rectoverso.core.clozes import OPENING, Mark
from rectoverso.core.diagnostic import Diagnostic, InputError, TextDiagnostic
from rectoverso.core.model import Text
from rectoverso.markup import inert, placeholders, prose
from rectoverso.markup.foreign import foreign_notation
from rectoverso.markup.formulas import Formula, Formulas, Placed
from rectoverso.markup.scanner import Maths, scan
from rectoverso.workspace.attachments import SOUNDS, Attachments

if TYPE_CHECKING:
    from rectoverso.markup.calculator import Calculator

_CLOZE_LIKE = re.compile(r"\{\{ ?[cC] ?\d[\d, ]*+:|\{c\d[\d,]*+::")
_COMMAND = re.compile(r"(?<![:\\])\\[a-zA-Z]+")
_DELIMITED = re.compile(r"(\$\$?|\\\()(.*?)(?:\$\$?|\\\))")
_REMOTE = re.compile(r"https?://", re.IGNORECASE)


class Rendered(NamedTuple):
    text: Text
    html: str
    pieces: list[Maths | Mark]
    formulas: list[Formula]
    """One for each Maths among the pieces."""

    @property
    def cloze_numbers(self) -> tuple[int, ...]:
        marks = (m for p in self.pieces for m in (p.marks if isinstance(p, Maths) else (p,)))
        return tuple(sorted({number for mark in marks for number in mark.numbers}))

    def variant(self, number: int) -> "Rendered":
        """For the checker: only the formulas change."""
        return self._replace(
            formulas=[f.variants[number] if f.variants else f for f in self.formulas]
        )


class Renderer:
    """Renders the texts of one deck, card after card."""

    def __init__(self, formulas: Formulas, attachments: Attachments) -> None:
        self.formulas = formulas
        self._attachments = attachments
        self.diagnostics: list[Diagnostic] = []
        self.media: list[str] = []
        self._text = Text("")
        self._pieces: list[Maths | Mark] = []
        self._stand_ins: dict[int, str] = {}
        self._next_stand_in = 0
        self.slots = 0
        """How many places of the card differ between its variants."""
        self._templates = ""

    def start_card(self, calculator: "Calculator | None" = None) -> None:
        self.formulas.start_card(calculator)
        self.slots = 0
        self.diagnostics = []
        self.media = []

    def render(self, text: Text, *, is_cloze: bool = False) -> Rendered:
        value = text.value
        pieces, problems = scan(value, clozes=is_cloze)
        if problems:
            # Past an unclosed formula the dollars pair up wrongly, so only the first fault is sure.
            self.diagnostics.append(text.diagnose(problems[0]))
            return Rendered(text, inert.escape(value), [], [])
        self._text, self._pieces = text, pieces
        self._stand_ins = stand_ins = {}
        self._next_stand_in = len(pieces)
        self._templates = ""
        formulas: list[Formula] = []
        markdown: list[str] = []
        done = 0
        for index, piece in enumerate(pieces):
            if isinstance(piece, Maths):
                formulas.append(formula := self.formulas.compile(piece))
                stand_ins[index] = self._shown(formula, piece, is_cloze)
                markdown += value[done : piece.start], placeholders.for_formula(index)
            else:
                stand_ins[index] = piece.syntax
                markdown += value[done : piece.start], placeholders.for_mark(index)
            done = piece.end
        html = prose.to_html(masked := "".join(markdown) + value[done:], self._embed)
        if '"language-plot"' in html:
            html = self._with_plots(html, is_cloze)
        if "<table>" in html:
            self._check_cells(masked)
        if "\\" in html and "<code" not in html:
            self._check_commands(html)
        if "[[" in html or "<pre>" in html:
            for problem in foreign_notation(value, html):
                self._fail(problem)
        html = self._filled(inert.in_prose(html), is_cloze) + self._templates
        rendered = Rendered(text, inert.in_hints(html) if is_cloze else html, pieces, formulas)
        if is_cloze or "{{" in value:
            self._check_clozes(rendered, is_cloze)
        return rendered

    def statements(self, texts: Sequence[Text]) -> list[Placed]:
        """The formulas of texts that have one on each line."""
        found = []
        for text in texts:
            for line in re.finditer(r"\S.*", text.value):
                if not line[0].startswith("%"):
                    found.append(self.statement(text, *line.span()))
        return found

    def statement(self, text: Text, start: int, end: int) -> Placed:
        """With or without dollars."""
        tex = text.value[start:end].rstrip()
        if delimited := _DELIMITED.fullmatch(tex):
            tex, start = delimited[2], start + delimited.start(2)
        formula = self.formulas.statement(Maths(start, end, tex, start, display=False))
        self.diagnostics += (text.diagnose(problem, start) for problem in formula.problems)
        return Placed(formula, text, start)

    def words(self, start: int, end: int, is_cloze: bool) -> str:
        """A part of the text being rendered, with formulas but no Markdown."""
        value, html = self._text.value, ""
        pieces, problems = scan(value[start:end])
        self.diagnostics += (self._text.diagnose(problem, start) for problem in problems[:1])
        done = start
        for maths in (piece for piece in pieces if isinstance(piece, Maths)):
            placed = maths._replace(tex_start=start + maths.tex_start)
            html += inert.as_text(value[done : start + maths.start])
            html += self._shown(self.formulas.compile(placed), placed, is_cloze)
            done = start + maths.end
        return html + inert.as_text(value[done:end])

    def varied(self, alternatives: Sequence[str]) -> str:
        """What stands in the text for some HTML that may differ between the card's variants."""
        if len(set(alternatives)) == 1:
            return alternatives[0]
        self.slots += 1
        self._templates += variants.template(self.slots, alternatives)
        return variants.place(self.slots, alternatives)

    def _shown(self, formula: Formula, maths: Maths, is_cloze: bool) -> str:
        for problem in formula.problems:
            self.diagnostics.append(self._text.diagnose(problem, maths.tex_start))
        if not formula.variants:
            return _delimited(formula, maths, is_cloze)
        return self.varied([_delimited(variant, maths, is_cloze) for variant in formula.variants])

    def _with_plots(self, html: str, is_cloze: bool) -> str:
        from rectoverso.markup.plot_blocks import BLOCK, PlotBlocks

        blocks = PlotBlocks(self, self._text, self._attachments, is_cloze)
        return BLOCK.sub(lambda block: self._stand_in(blocks.render(block[1])), html)

    def _stand_in(self, html: str) -> str:
        index, self._next_stand_in = self._next_stand_in, self._next_stand_in + 1
        self._stand_ins[index] = html
        return placeholders.for_formula(index)

    def _filled(self, html: str, is_cloze: bool) -> str:
        if not self._stand_ins:
            return html
        parts = placeholders.PLACEHOLDER.split(html)
        if is_cloze:
            parts[::2] = map(inert.in_cloze_note, parts[::2])
        parts[1::2] = [self._stand_ins.pop(int(index), "") for index in parts[1::2]]
        for index in self._stand_ins:
            if index < len(self._pieces):
                start, end = self._pieces[index][:2]
                self._lost(start, end - start)
        return "".join(parts)

    def _embed(self, target: str, alt: str) -> str:
        alt = placeholders.PLACEHOLDER.sub(self._as_typed, alt)
        written = placeholders.PLACEHOLDER.sub(self._as_typed, unquote(target))
        offset = max(self._text.value.find(written), self._text.value.find(target), 0)
        if _REMOTE.match(target):
            message = "this picture is not in the package: Anki will fetch it at each review"
            hint = "save it beside the deck"
            self._fail(
                TextDiagnostic("remote-media", message, offset, len(written), hint, "warning")
            )
            name = inert.escape(target)
        else:
            try:
                self.media.append(name := self._attachments.medium(written))
            except InputError as failure:
                _, code, message, _, hint, _ = failure.diagnostic
                self._fail(TextDiagnostic(code, message, offset, len(written), hint))
                return ""
        alt = inert.in_cloze_note(inert.maths(alt))
        is_sound = name.endswith(SOUNDS) and not _REMOTE.match(target)
        return self._stand_in(f"[sound:{name}]" if is_sound else f'<img src="{name}" alt="{alt}">')

    def _as_typed(self, placeholder: re.Match[str]) -> str:
        index = int(placeholder[1])
        if index >= len(self._pieces) or not isinstance(piece := self._pieces[index], Maths):
            return ""
        if not piece.marks:
            self._stand_ins.pop(index, None)
        return piece.tex

    def _check_cells(self, masked: str) -> None:
        from rectoverso.markup.markdown import surplus_cells

        # A cell with a formula or a cloze is reported when its stand-in does not come back.
        for cell in filterfalse(placeholders.PLACEHOLDER.search, surplus_cells(masked)):
            self._lost(max(self._text.value.rfind(cell), 0), len(cell))
            return

    def _lost(self, offset: int, length: int) -> None:
        hint = r"is it past a table's last column, in a plot, or in a link? Write \| for a bar"
        self._fail(TextDiagnostic("lost-text", "Markdown drops this", offset, length, hint))

    def _check_commands(self, html: str) -> None:
        if name := next(filter(self.formulas.knows, _COMMAND.findall(html)), None):
            outside = (
                found.start()
                for found in re.finditer(rf"{re.escape(name)}(?![a-zA-Z])", self._text.value)
                if not any(piece.start <= found.start() < piece.end for piece in self._pieces)
            )
            message, hint = f"outside a formula, {name} shows as typed", "put it between dollars"
            self._fail(
                TextDiagnostic(
                    "stray-command", message, next(outside, 0), len(name), hint, "warning"
                )
            )

    def _check_clozes(self, rendered: Rendered, is_cloze: bool) -> None:
        value = rendered.text.value
        strays = stray_clozes(value, is_cloze)
        start, end = strays[0].span() if strays else (0, len(value))
        if is_cloze and (strays or not rendered.cloze_numbers):
            message = "this is not quite a cloze" if strays else "this text hides nothing"
            self._fail(
                TextDiagnostic("bad-cloze", message, start, end - start, "write {{c1::the answer}}")
            )
        elif strays and "`" not in value:
            message = "this will show as typed: only the text under `cloze:` hides anything"
            self._fail(
                TextDiagnostic("stray-cloze", message, start, end - start, severity="warning")
            )

    def _fail(self, problem: TextDiagnostic) -> None:
        self.diagnostics.append(self._text.diagnose(problem))


def stray_clozes(value: str, is_cloze: bool) -> list[re.Match[str]]:
    """What looks like the start of a cloze, and hides nothing."""
    return [
        found
        for found in _CLOZE_LIKE.finditer(value)
        if not (is_cloze and re.match(OPENING, value[found.start() : found.end() + 1]))
    ]


def _delimited(formula: Formula, maths: Maths, is_cloze: bool) -> str:
    html = formula.html
    if not html or html.isspace():
        return ""
    if is_cloze and not maths.marks:
        html = inert.in_cloze_note(html)
    return rf"\[{html}\]" if maths.display else rf"\({html}\)"
