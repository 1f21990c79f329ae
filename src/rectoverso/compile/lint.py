"""Warnings about one card that is valid but is probably not what its author meant."""

import re
from collections.abc import Iterator

from rectoverso.core.diagnostic import Diagnostic, warning
from rectoverso.core.model import Card, Text
from rectoverso.deckfile import keys

_SHORTEST_GIVEAWAY = 12
_KEY_LINE = re.compile(r"\n *(- )?(\w[\w ?]{0,16}?) ?:(?!\S)")
_NEVER_PROSE = ("recto", "verso", "bonus", "cloze", "inverted", "inversée", "carte inversée ?")


def lint_card(card: Card) -> Iterator[Diagnostic]:
    if card.recto and card.verso and len(card.verso.value) >= _SHORTEST_GIVEAWAY:
        yield from _giveaway(card.recto, card.verso)
    texts = [card.recto, card.verso, card.cloze, card.bonus, *card.hints]
    for step in card.steps:
        texts += step.hint, step.step
    for text in texts:
        if text and "\n" in text.value and "```" not in text.value:
            yield from _swallowed_keys(text, card)


def _giveaway(recto: Text, verso: Text) -> Iterator[Diagnostic]:
    answer, question = verso.value.lower().rstrip(". "), recto.value.lower()
    start = question.find(answer)
    end = start + len(answer)
    is_whole = start >= 0 and not (question[:start][-1:].isalnum() or question[end:][:1].isalnum())
    if is_whole and len(answer) >= _SHORTEST_GIVEAWAY:
        message = "the question contains its own answer"
        yield warning("answer-in-question", message, recto.span(start, len(answer)))


def _swallowed_keys(text: Text, card: Card) -> Iterator[Diagnostic]:
    for line in _KEY_LINE.finditer(text.value):
        dash, written = line.groups()
        key = keys.CARD.find(written) or (keys.STEP.find(written) if card.steps else None)
        # "Source : …" and "Question : …" start sentences too, so a capital is no key's there.
        is_key = key and (written.islower() or written.lower() in _NEVER_PROSE)
        if key and is_key and (dash or not getattr(card, key.name, None)):
            yield warning(
                "swallowed-key",
                f"`{written}:` is part of the text above it, and not a key",
                text.span(line.start(2), len(written)),
                "indent it less, to line up with the other keys",
            )
