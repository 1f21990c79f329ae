"""One formula, from its author's TeX to checked HTML."""

from functools import lru_cache
from itertools import chain, groupby
from typing import TYPE_CHECKING, NamedTuple

from rectoverso.core import limits
from rectoverso.core.diagnostic import Span, TextDiagnostic
from rectoverso.core.model import Text
from rectoverso.markup import clozes, inert
from rectoverso.markup.scanner import Maths
from rectoverso.tex import drawing, judgement
from rectoverso.tex.commands import KNOWN
from rectoverso.tex.definitions import DEFINERS, PREDEFINED, Macro, Macros
from rectoverso.tex.macros import Runaway, expand, runs_away
from rectoverso.tex.mathjax import Rejection
from rectoverso.tex.quick import surely_fine
from rectoverso.tex.tokens import OPAQUE, TexError, Token, is_blank, join, spaced, split, texts_of

if TYPE_CHECKING:
    from rectoverso.markup.calculator import Calculator

# Commands for the checker alone, and what stands in their place when the formula is drawn.
_IN_FORMULAS: Macros = {r"\unchecked": Macro((0,), ((),))}
_IN_STATEMENTS: Macros = _IN_FORMULAS | {r"\answer": Macro(("x",))}
_CALCULATED = frozenset((r"\plug", r"\compute"))
# In a statement, a name stands for its value anyway.
_UNPLUGGED: Macros = {r"\plug": Macro(("{", 0, "}"), ((),))}
_MOST_REMEMBERED = 20_000


class Formula(NamedTuple):
    html: str
    """Without its delimiters."""
    tex: str
    r"""For the checker: with macros expanded and clozes filled in, and still with `\unchecked`."""
    tokens: list[Token] | None = None
    """The tokens of `tex`, when it is not the author's own."""
    problems: tuple[TextDiagnostic, ...] = ()
    variants: tuple["Formula", ...] = ()
    r"""For a formula with `\plug` or `\compute`, one for each variant of its card."""

    def origin(self, offset: int) -> int:
        """The offset in the author's formula of an offset in `tex`."""
        return judgement.token_at(self.tokens, offset)[1] if self.tokens else offset


class Placed(NamedTuple):
    """A formula, with the text that it stands in and its offset there."""

    formula: Formula
    text: Text
    start: int

    def span(self, offset: int) -> Span:
        """The place in the file of an offset in the formula's `tex`."""
        return self.text.span(self.start + self.formula.origin(offset), 1)


class Formulas:
    """Compiles the formulas of one deck, card after card."""

    def __init__(self, macros: Macros, judge: judgement.Judge) -> None:
        self._deck_macros = self._macros = macros
        self._judge = judge
        self._labels: drawing.Labels = {}
        own = (item for item in macros.items() if item[1] is not PREDEFINED.get(item[0]))
        self._known = _known_under(frozenset(own))
        if len(self._known) > _MOST_REMEMBERED:
            self._known.clear()
        self._is_judged = False
        self._runaways: set[str] = set()
        self._calculator: Calculator | None = None
        self.lacks_calculator = False

    def start_card(self, calculator: "Calculator | None" = None) -> None:
        self._macros = self._deck_macros
        self._labels = {}
        self._calculator = calculator
        self.lacks_calculator = False

    def calculator(self) -> "Calculator | None":
        """Few cards need one, so a card is first rendered without, and again if it has asked."""
        self.lacks_calculator = self._calculator is None
        return self._calculator

    def knows(self, command: str) -> bool:
        return any(command in known for known in (self._macros, KNOWN, _IN_FORMULAS, _CALCULATED))

    def statement(self, maths: Maths) -> Formula:
        r"""A line of `given`, `claim`, `vary` or a plot, which may hold `\answer`."""
        self._own_macros(split(maths.tex))
        try:
            tokens = expand(self._expand(maths), _UNPLUGGED)
            if call := next((token for token in tokens if token[0] in _CALCULATED), None):
                message = r"\compute belongs in the card's text; here, the expression is enough"
                raise TexError("cannot-compute", message, call)
            return self._checked(tokens, maths, _IN_STATEMENTS)
        except TexError as failure:
            return _failed(failure, maths)

    def compile(self, maths: Maths) -> Formula:
        tex = maths.tex
        is_alone = self._macros is self._deck_macros and not maths.marks
        if is_alone and (known := self._known.get(tex)):
            return known
        texts = split(tex)
        if not maths.marks and self._macros.keys().isdisjoint(texts) and surely_fine(texts):
            formula = Formula(inert.maths(tex), tex)
        else:
            self._own_macros(texts)
            self._is_judged = False
            try:
                tokens = self._expand(maths)
                if not _CALCULATED.isdisjoint(texts_of(tokens)):
                    return self._calculated(tokens, maths)
                formula = self._checked(tokens, maths, _IN_FORMULAS)
            except TexError as failure:
                return _failed(failure, maths)
            # Each file keeps MathJax's answers for its next edit, so each must ask for its own.
            is_alone = is_alone and self._macros is self._deck_macros and not self._is_judged
            is_alone = is_alone and drawing.CROSS_REFERENCES.isdisjoint(texts)
        if is_alone:
            self._known[tex] = formula
        return formula

    def _own_macros(self, texts: list[str]) -> None:
        """A definition holds for the rest of its card, and no further."""
        if self._macros is self._deck_macros and not DEFINERS.isdisjoint(texts):
            self._macros = dict(self._macros)

    def _calculated(self, tokens: list[Token], maths: Maths) -> Formula:
        if not (calculator := self.calculator()):
            return Formula("", "")
        variants: list[Formula] = []
        alike: dict[str, Formula] = {}
        for number, plugged in enumerate(calculator.plug(tokens)):
            if (formula := alike.get(tex := join(plugged))) is None:
                _check_length(len(tex))
                alike[tex] = formula = self._checked(plugged, maths, _IN_FORMULAS)
            if errors := [problem for problem in formula.problems if problem.severity == "error"]:
                # What fails from the first variant on is seldom the fault of its values.
                message = errors[0].message + (calculator.values_of(number) if number else "")
                return Formula("", "", problems=(errors[0]._replace(message=message),))
            variants.append(formula)
        if (undefined := calculator.undefined_variant(tuple(v.tex for v in variants))) is not None:
            call = next(token for token in tokens if token[0] in _CALCULATED)
            message = f"this formula is undefined{calculator.values_of(undefined)}"
            hint = r"rule such values out under `vary`; if it is on purpose, use \unchecked{…}"
            raise TexError("bad-vary", message, call, hint)
        warnings = tuple(dict.fromkeys(p for formula in variants for p in formula.problems))
        return variants[0]._replace(problems=warnings, variants=tuple(variants))

    def _checked(self, tokens: list[Token], maths: Maths, own: Macros) -> Formula:
        drawn = expanded = _tidied(tokens, maths)
        texts = texts_of(expanded)
        if not maths.marks and surely_fine(texts):
            return Formula(inert.maths(tex := "".join(texts)), tex, expanded)
        if not own.keys().isdisjoint(texts):
            drawn = _tidied(expand(tokens, own), maths)
        mended = drawing.mend(drawn, self._labels)
        faults = (
            judgement.fault(side, mended.excused, chain(self._macros, own, _CALCULATED), self._ask)
            for side in (clozes.sides(mended.tokens, maths) if maths.marks else [mended.tokens])
        )
        fault = next(filter(None, faults), None)
        problems = tuple(_in_source(p, maths) for p in ([fault] if fault else mended.warnings))
        filled = spaced(clozes.side(expanded, None)) if maths.marks else expanded
        html = _to_html(spaced(mended.tokens), bool(maths.marks))
        return Formula(html, "" if fault else "".join(texts_of(filled)), filled, problems)

    def _ask(self, tex: str) -> Rejection | None:
        self._is_judged = True
        return self._judge(tex)

    def _expand(self, maths: Maths) -> list[Token]:
        _check_length(len(maths.tex))
        if len(clozes.numbers(maths)) > limits.CLOZES_IN_A_FORMULA:
            message = f"a formula holds at most {limits.CLOZES_IN_A_FORMULA} cloze numbers"
            raise TexError("limit", message, (" ", 0))
        tokens = clozes.tokens_of(maths)
        if "%" in maths.tex:
            tokens = drawing.read_percent_in_text(tokens)
        # Finding a runaway takes the whole budget, which a deck must not pay on every card.
        if self._runaways and self._macros is self._deck_macros:
            for token in tokens:
                if token[0] in self._runaways:
                    raise Runaway(token)
        try:
            tokens = expand(tokens, self._macros)
        except Runaway as runaway:
            if self._macros is self._deck_macros and runs_away(runaway.name, self._macros):
                self._runaways.add(runaway.name)
            raise
        _check_length(len(tokens))
        if lost := clozes.lost_mark(tokens, maths):
            raise TexError("bad-cloze", "a macro drops this cloze", ("{", lost.start))
        return tokens


@lru_cache(maxsize=4)
def _known_under(macros: frozenset[tuple[str, Macro]]) -> dict[str, Formula]:
    """The formulas compiled so far, which all decks with these macros of their own share."""
    return {}


def _failed(failure: TexError, maths: Maths) -> Formula:
    return Formula("", "", problems=(_in_source(failure.problem, maths),))


def _tidied(tokens: list[Token], maths: Maths) -> list[Token]:
    return spaced(clozes.regroup(tokens, maths) if maths.marks else tokens)


def _check_length(length: int) -> None:
    if length > limits.FORMULA_CHARACTERS:
        message = (
            f"this formula is longer than the limit of {limits.FORMULA_CHARACTERS:,} characters"
        )
        raise TexError("limit", message, (" ", 0))


def _to_html(tokens: list[Token], has_clozes: bool) -> str:
    if not has_clozes:
        return inert.maths("".join(texts_of(tokens)))
    pieces = []
    for is_mark, run in groupby(texts_of(tokens), key=lambda text: text[0] == OPAQUE):
        text = "".join(run)
        pieces.append(
            text.replace(OPAQUE, "") if is_mark else inert.in_cloze_note(inert.maths(text))
        )
    return "".join(pieces)


def _in_source(problem: TextDiagnostic, maths: Maths) -> TextDiagnostic:
    """Underline what the author typed, which is a macro's name if the fault came out of it."""
    typed = next(iter(split(maths.tex[problem.offset : problem.offset + 80])), " ")
    return problem._replace(length=1 if is_blank(typed) else len(typed))
