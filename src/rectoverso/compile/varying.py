r"""A card with `vary`, `\plug`, `\compute` or a plot. No other card imports this."""

from rectoverso.algebra.compute import Unworkable
from rectoverso.compile.compiled import Verdict
from rectoverso.compile.notes import RenderedCard, render_card
from rectoverso.compile.verification import Verifier
from rectoverso.core import limits
from rectoverso.core.diagnostic import Diagnostic, error, has_errors, warning
from rectoverso.core.memo import Memo
from rectoverso.core.model import Card
from rectoverso.markup.calculator import Calculator
from rectoverso.markup.formulas import Formula, Placed
from rectoverso.markup.text import Renderer

_USUAL_COUNT = 24


def render_variants(
    card: Card, draft: RenderedCard, renderer: Renderer, lang: str, memo: Memo
) -> RenderedCard:
    """`draft` is the card rendered without a calculator, which has given its statements."""
    problems = draft.diagnostics
    count = _count(card, problems)
    statements = [*draft.vary, *draft.given]
    if not count or any(p.severity == "error" for s in statements for p in s.formula.problems):
        return draft
    calculator = Calculator(_texs(draft.given), lang, memo)
    try:
        as_given = calculator.draw(_texs(draft.vary), count) if draft.vary else ()
    except Unworkable as failure:
        span = draft.vary[failure.line].span(0)
        problems.append(error(failure.code or "bad-vary", failure.message, span, failure.hint))
        return draft
    rendered = render_card(card, renderer, calculator)
    rendered.given.extend(draft.vary[line] for line in as_given)
    if len(calculator.variants) > 1 and not renderer.slots and not has_errors(rendered.diagnostics):
        message = "these values change nothing on the card"
        hint = r"show them with \plug{…} or \compute{…}"
        rendered.diagnostics.append(warning("unused-vary", message, card.vary[0].span(0, 1), hint))
    return rendered


def _count(card: Card, problems: list[Diagnostic]) -> int:
    if card.variants is None:
        return _USUAL_COUNT
    digits, span = card.variants.value.lstrip("0"), card.variants.span()
    if not (digits.isascii() and digits.isdigit()):
        problems.append(error("bad-value", "`variants` takes a whole number, from 1 up", span))
    elif len(digits) > 9 or int(digits) > limits.VARIANTS:
        problems.append(error("limit", f"a card has at most {limits.VARIANTS} variants", span))
    else:
        return int(digits)
    return 0


def _texs(statements: list[Placed]) -> tuple[str, ...]:
    return tuple(statement.formula.tex for statement in statements)


def verify_variants(
    card: Card, rendered: RenderedCard, calculator: Calculator, verifier: Verifier
) -> tuple[list[Verdict], list[Diagnostic]]:
    """The findings of the first variant that is refuted, or else of the very first."""
    first = None
    for number in range(len(calculator.variants)):
        variant = rendered.variant(number)
        definitions = [
            Placed(Formula("", tex, [(tex, 0)]), card.vary[0], 0)
            for tex in calculator.definitions(number, variant.texs())
        ]
        verdicts, problems = verifier.verify(
            card, variant._replace(given=definitions + variant.given)
        )
        if any(problem.code == "refuted" for problem in problems):
            values = calculator.values_of(number)
            return verdicts, [
                p._replace(message=p.message + values) if p.code == "refuted" else p
                for p in problems
            ]
        first = first or (verdicts, problems)
        if has_errors(problems) and not number:
            break
    return first or ([], [])
