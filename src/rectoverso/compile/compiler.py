"""Compiling one deck file: all the work that needs no other deck file."""

from collections.abc import Sequence
from pathlib import Path

from rectoverso.anki import notetypes
from rectoverso.compile.compiled import (
    CompiledCard,
    CompiledDeck,
    CompiledFile,
    Depth,
    Draft,
    Verdict,
)
from rectoverso.compile.lint import lint_card
from rectoverso.compile.notes import RenderedCard, drill_contents, main_content, render_card
from rectoverso.compile.verification import Verifier
from rectoverso.core import ids, limits
from rectoverso.core.diagnostic import Diagnostic, error, has_errors, warning
from rectoverso.core.memo import Memo
from rectoverso.core.model import BLANK_FIELD, Card, Content, Deck, Step, Text
from rectoverso.deckfile.reader import read_decks
from rectoverso.markup.formulas import Formulas
from rectoverso.markup.text import Renderer
from rectoverso.tex import mathjax
from rectoverso.tex.preamble import read_preamble
from rectoverso.workspace import files
from rectoverso.workspace.attachments import Attachments, fingerprint
from rectoverso.workspace.settings import Settings

_BLANK = Content("")


def compile_file(
    path: Path, data: bytes, root: Path, settings: Settings, depth: Depth, memo: Memo
) -> CompiledFile:
    source = files.decode(files.display_name(path), data)
    decks, diagnostics, repairs = read_decks(source, settings.defaults)
    attachments = Attachments(root, path.parent)
    compiled = [
        DeckCompiler(deck, settings, attachments, depth, memo, diagnostics).run() for deck in decks
    ]
    return CompiledFile(
        source.name,
        fingerprint(data),
        compiled,
        diagnostics,
        repairs,
        attachments.media,
        attachments.used,
    )


class DeckCompiler:
    def __init__(
        self,
        deck: Deck,
        settings: Settings,
        attachments: Attachments,
        depth: Depth,
        memo: Memo,
        diagnostics: list[Diagnostic],
    ) -> None:
        self.deck = deck
        self.memo = memo
        self.is_outline = depth == "outline"
        self.diagnostics = diagnostics
        macros, problems = read_preamble(deck.macros, attachments.preamble, settings.preamble)
        if not self.is_outline:
            self.diagnostics += problems
        formulas = Formulas(macros, lambda tex: memo.recall(tex, lambda: mathjax.judge(tex)))
        self.renderer = Renderer(formulas, attachments)
        self.verifier = Verifier(deck, memo, proves_all=depth == "prove")

    def run(self) -> CompiledDeck:
        deck = self.deck
        description = self._description(deck.description) if deck.description else ""
        return CompiledDeck(deck.name, deck.lang, description, self.cards(deck.cards))

    def cards(self, cards: Sequence[Card]) -> list[CompiledCard]:
        # One stage at a time over many cards is faster than every stage on each card in turn.
        rendered = [None if self.is_outline else self._render(c) for c in cards]
        return list(map(self._card, cards, rendered))

    def _description(self, text: Text) -> str:
        rendered = self._render(Card(recto=text))
        if not self.is_outline:
            self.diagnostics += rendered.diagnostics
            if rendered.media:
                message = "Anki imports the media of notes alone, so this picture will not show"
                hint = "move it to a card"
                self.diagnostics.append(warning("unpackaged-media", message, text.span(), hint))
        return rendered.question.html

    def _render(self, card: Card) -> RenderedCard:
        rendered = render_card(card, self.renderer)
        if card.vary or self.renderer.formulas.lacks_calculator:
            from rectoverso.compile.varying import render_variants

            return render_variants(card, rendered, self.renderer, self.deck.lang, self.memo)
        return rendered

    def _card(self, card: Card, rendered: RenderedCard | None) -> CompiledCard:
        drilled = card.steps if card.drill else ()
        contents, verdicts = (
            self._check(card, rendered) if rendered else ([_BLANK] * (1 + len(drilled)), [])
        )
        question = card.question
        drafts = [_draft(card, question, contents[0])]
        for step, content in zip(drilled, contents[1:], strict=False):
            drafts.append(_draft(step, step.hint or step.step or question, content))
        return CompiledCard(
            tuple(drafts),
            card.cloze is not None,
            question.source.line(question.start) if question.source else 0,
            question.start,
            rendered.media if rendered else (),
            card.allow,
            tuple(verdicts),
            card.start,
            card.end,
        )

    def _check(self, card: Card, rendered: RenderedCard) -> tuple[list[Content], list[Verdict]]:
        problems = rendered.diagnostics
        contents = [main := main_content(card, self.deck, rendered)]
        asked = (main.recto, main.verso) if card.inverted and card.verso else (main.recto,)
        if not problems and any(map(BLANK_FIELD.fullmatch, asked)):
            message = "a question of this card shows nothing, so Anki would call it empty"
            problems.append(error("bad-card", message, card.question.span()))
        # Each drilled note repeats the question and the steps before its own.
        if (
            card.drill
            and len(main.recto + main.steps) * len(card.steps) > limits.DRILLED_CHARACTERS
        ):
            message = "this derivation is too long to drill"
            problems.append(error("limit", message, card.question.span(), "split it in two"))
        elif card.drill:
            contents += drill_contents(main, rendered.steps)
        verdicts: list[Verdict] = []
        if not has_errors(problems):
            verdicts, refutations = self._verify(card, rendered)
            problems += refutations
        problems += lint_card(card)
        self.diagnostics += (problem for problem in problems if not problem.is_among(card.allow))
        return contents, verdicts

    def _verify(self, card: Card, rendered: RenderedCard) -> tuple[list[Verdict], list[Diagnostic]]:
        if not (card.vary and rendered.calculator):
            return self.verifier.verify(card, rendered)
        from rectoverso.compile.varying import verify_variants

        return verify_variants(card, rendered, rendered.calculator, self.verifier)


def _draft(owner: Card | Step, question: Text, content: Content) -> Draft:
    fields = notetypes.content_fields(content)
    return Draft(
        owner.id.value if owner.id else ids.slug(question.value),
        owner.slot,
        owner.guid.value if owner.guid else "",
        (owner.id or question).start,
        content,
        notetypes.digest(fields, content.tags),
        notetypes.checksums(fields),
    )
