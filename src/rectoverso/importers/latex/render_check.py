"""LaTeX draws more than Anki can. A draft that `check` would refuse is reported, not written."""

from rectoverso.core.diagnostic import Span, TextDiagnostic
from rectoverso.core.model import Card
from rectoverso.importers.collector import Collector
from rectoverso.importers.latex.tree import UNCLOSED
from rectoverso.importers.texts import texts_of
from rectoverso.markup.formulas import Formulas
from rectoverso.markup.scanner import Maths, scan
from rectoverso.tex import mathjax
from rectoverso.tex.definitions import PREDEFINED, Macros


class RenderCheck:
    def __init__(self, macros: Macros, collector: Collector) -> None:
        self._formulas = Formulas(PREDEFINED | macros, mathjax.judge)
        self._collector = collector

    def checked(self, card: Card, span: Span) -> Card | None:
        """The card, without its bonus if need be."""
        if card.bonus and self._fault(card.bonus.value, False):
            card = card._replace(bonus=None)
        for value in texts_of(card):
            if UNCLOSED in value:
                self._collector.leave_out("this holds a formula that is never closed", span)
                return None
            if fault := self._fault(value, card.cloze is not None and value == card.cloze.value):
                is_unknown = fault.code == "unknown-command"
                hint = "define it in the preamble, or put its package beside the course"
                message = f"this gave no card: {fault.message}"
                self._collector.leave_out(message, span, hint if is_unknown else "")
                return None
        return card

    def _fault(self, value: str, is_cloze: bool) -> TextDiagnostic | None:
        pieces, problems = scan(value, clozes=is_cloze)
        self._formulas.start_card()
        for maths in pieces:
            if isinstance(maths, Maths):
                problems += self._formulas.compile(maths).problems
        return next((problem for problem in problems if problem.severity == "error"), None)
