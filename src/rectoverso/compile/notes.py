"""A card's texts laid out as the fields of its notes."""

from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from rectoverso.core.diagnostic import Diagnostic
from rectoverso.core.model import Card, Content, Deck
from rectoverso.core.phrases import Words, words
from rectoverso.markup import inert
from rectoverso.markup.formulas import Placed
from rectoverso.markup.text import Rendered, Renderer

if TYPE_CHECKING:
    from rectoverso.markup.calculator import Calculator


class RenderedStep(NamedTuple):
    hint: Rendered | None
    step: Rendered | None


class RenderedCard(NamedTuple):
    question: Rendered
    hints: list[Rendered]
    steps: list[RenderedStep]
    verso: Rendered | None
    bonus: Rendered | None
    source: Rendered | None
    given: list[Placed]
    claim: list[Placed]
    vary: list[Placed]
    media: tuple[str, ...]
    diagnostics: list[Diagnostic]
    calculator: "Calculator | None"

    def variant(self, number: int) -> "RenderedCard":
        """What one variant says, for the checker."""

        def of(text: Rendered | None) -> Rendered | None:
            return text and text.variant(number)

        return self._replace(
            question=self.question.variant(number),
            hints=[hint.variant(number) for hint in self.hints],
            steps=[RenderedStep(of(hint), of(step)) for hint, step in self.steps],
            verso=of(self.verso),
            bonus=of(self.bonus),
        )

    def texs(self) -> list[str]:
        """All its formulas and statements."""
        texts = [self.question, *self.hints, *chain(*self.steps), self.verso, self.bonus]
        formulas = [formula for text in texts if text for formula in text.formulas]
        return [f.tex for f in formulas] + [s.formula.tex for s in (*self.given, *self.claim)]


def render_card(
    card: Card, renderer: Renderer, calculator: "Calculator | None" = None
) -> RenderedCard:
    """In reading order, because a definition holds for the rest of its card."""
    renderer.start_card(calculator)
    render = renderer.render
    return RenderedCard(
        render(card.question, is_cloze=card.question is card.cloze),
        [*map(render, card.hints)],
        [RenderedStep(s.hint and render(s.hint), s.step and render(s.step)) for s in card.steps],
        card.verso and render(card.verso),
        card.bonus and render(card.bonus),
        card.source and render(card.source),
        renderer.statements(card.given),
        renderer.statements(card.claim),
        renderer.statements(card.vary),
        tuple(renderer.media),
        renderer.diagnostics,
        calculator,
    )


def main_content(card: Card, deck: Deck, rendered: RenderedCard) -> Content:
    question, hints, steps, verso, bonus, source = rendered[:6]
    content = Content(
        recto=question.html,
        verso=_html(verso),
        bonus=_html(bonus),
        hints=_reveal(hints, steps, words(deck.lang)) if hints or steps else "",
        steps=_derivation([_row(step) for step in steps]) if steps else "",
        source=_html(source),
        lang=deck.lang,
        inverted=card.inverted,
        clozes=question.cloze_numbers if card.cloze else (),
        tags=tuple(dict.fromkeys(deck.tags + card.tags)),
    )
    if not content.clozes:
        return content
    # Anki makes a card of a cloze that it finds in any field.
    return content._replace(
        bonus=inert.in_cloze_note(content.bonus),
        hints=inert.in_cloze_note(content.hints),
        source=inert.in_cloze_note(content.source),
    )


def drill_contents(main: Content, steps: Sequence[RenderedStep]) -> list[Content]:
    """One for each step: the earlier steps shown, this one asked."""
    own = words(main.lang)
    rows = [_row(step) for step in steps]
    asked = f'<li><div class="rv-asked">{own.next_step}</div></li>'
    return [
        Content(
            recto=f"<div>{main.recto}</div>{_derivation([*rows[:index], asked])}",
            verso=_html(step or hint),
            hints=_nested([(own.hint, _block("hint", hint))]) if step else "",
            steps=_block("hint", hint) if step else "",
            source=main.source,
            lang=main.lang,
            tags=main.tags,
        )
        for index, (hint, step) in enumerate(steps)
    ]


def _reveal(hints: Sequence[Rendered], steps: Sequence[RenderedStep], own: Words) -> str:
    # In a derivation the numbers belong to the steps.
    items = [
        (own.hint if steps else f"{own.hint} {number}", _block("hint", hint))
        for number, hint in enumerate(hints, 1)
    ]
    for number, (hint, step) in enumerate(steps, 1):
        items += (
            (f"{own.hint} {number}", _block("hint", hint)),
            (f"{own.step} {number}", _block("step", step)),
        )
    return _nested(items)


def _nested(items: Sequence[tuple[str, str]]) -> str:
    """Each `<details>` holds the next, so that they open in order without any script."""
    opened = [f"<details><summary>{label}</summary>{html}" for label, html in items if html]
    return "".join(opened) + "</details>" * len(opened)


def _derivation(rows: Sequence[str]) -> str:
    return f'<ol class="rv-steps">{"".join(rows)}</ol>'


def _row(step: RenderedStep) -> str:
    return f"<li>{_block('hint', step.hint)}{_block('step', step.step)}</li>"


def _block(kind: str, text: Rendered | None) -> str:
    return f'<div class="rv-{kind}">{text.html}</div>' if text else ""


def _html(text: Rendered | None) -> str:
    return text.html if text else ""
