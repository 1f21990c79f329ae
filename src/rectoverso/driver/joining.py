"""The compiled parts of a large file, put back at their places in it."""

from collections.abc import Sequence

from rectoverso.compile.compiled import CompiledCard, CompiledDeck, CompiledFile
from rectoverso.core.diagnostic import Diagnostic, Span
from rectoverso.core.source import Source
from rectoverso.deckfile.parts import Part


def join(
    source: Source, fingerprint: str, parts: Sequence[tuple[Part, CompiledFile]]
) -> CompiledFile:
    whole = CompiledFile(source.name, fingerprint, [], [], (), {}, {})
    decks: dict[int, CompiledDeck] = {}
    for part, compiled in parts:
        shift = _Shift(source, part)
        for deck in compiled.decks:
            joined = decks.setdefault(part.document, deck._replace(cards=[]))
            joined.cards.extend(map(shift.card, deck.cards))
        whole.diagnostics.extend(map(shift.diagnostic, compiled.diagnostics))
        whole.media.update(compiled.media)
        whole.attachments.update(compiled.attachments)
    # Each part has repeated what there is to say of its header.
    diagnostics = list(dict.fromkeys(whole.diagnostics))
    return whole._replace(decks=list(decks.values()), diagnostics=diagnostics)


class _Shift:
    def __init__(self, source: Source, part: Part) -> None:
        self._file = source.name
        self._header_height = part.header.count("\n")
        self._lines_of_header = source.line(part.document) - 1
        self._lines = source.line(part.start) - 1 - self._header_height
        self._offset = part.start - len(part.header)

    def card(self, card: CompiledCard) -> CompiledCard:
        by = self._offset
        drafts = [
            draft._replace(
                offset=draft.offset + by,
                slot=draft.slot and draft.slot._replace(offset=draft.slot.offset + by),
            )
            for draft in card.drafts
        ]
        return card._replace(
            drafts=tuple(drafts),
            line=card.line + self._lines,
            question_offset=card.question_offset + by,
            start=card.start + by,
            end=card.end + by,
            verdicts=tuple([v._replace(span=self._span(v.span)) for v in card.verdicts]),
        )

    def diagnostic(self, found: Diagnostic) -> Diagnostic:
        related = found.related and self._span(found.related)
        return found._replace(span=self._span(found.span), related=related)

    def _span(self, span: Span) -> Span:
        if span.file != self._file or not span.line:
            return span
        lines = self._lines if span.line > self._header_height else self._lines_of_header
        return span._replace(line=span.line + lines)
