"""Foreign text as the values of a deck file: names, ids and the texts of a card."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import PurePath

from rectoverso.core.model import Card, Text
from rectoverso.deckfile.keys import ACTIVE_IN_A_NAME
from rectoverso.deckfile.writer import UNWRITABLE
from rectoverso.importers import prose


def clean(text: str) -> str:
    text = text.replace("\ufeff", "")  # files that were joined keep their byte-order marks
    text = UNWRITABLE.sub(" ", text.replace("\r\n", "\n").replace("\r", "\n"))
    return unicodedata.normalize("NFC", text)


def file_stem(name: str) -> str:
    """A name that needs no quoting in a shell or in Markdown."""
    return "-".join(re.findall(r"\w+", name.lower()))[:50].strip("-") or "untitled"


def deck_name(*parts: str) -> str:
    name = ACTIVE_IN_A_NAME.sub(r"\g<0> ", UNWRITABLE.sub(" ", "::".join(parts)))
    levels = (" ".join(level.split()).strip(": ") for level in name.split("::"))
    return "::".join(filter(None, levels))[:500].rstrip(": ") or "Default"


def text(value: str) -> Text | None:
    return Text(value.strip()) if value.strip() else None


def identifier(value: str) -> Text | None:
    return text(" ".join(UNWRITABLE.sub(" ", value).split()))


def citation(path: PurePath) -> Text:
    """A card's `source`."""
    return Text(prose.escape(clean(path.as_posix())))


def texts_of(card: Card) -> Iterator[str]:
    """The question, then all that answers it."""
    steps = (part for step in card.steps for part in (step.hint, step.step))
    parts = (card.question, card.verso, *steps, card.bonus, *card.hints)
    return (part.value for part in parts if part)


def map_texts(card: Card, change: Callable[[str, bool], str]) -> Card:
    """`change` is given each text in Markdown, and whether it is the card's cloze."""

    def changed(part: Text | None, is_cloze: bool = False) -> Text | None:
        return part and Text(change(part.value, is_cloze))

    return card._replace(
        recto=changed(card.recto),
        cloze=changed(card.cloze, is_cloze=True),
        verso=changed(card.verso),
        bonus=changed(card.bonus),
        source=changed(card.source),
        hints=tuple(filter(None, map(changed, card.hints))),
        steps=tuple(s._replace(hint=changed(s.hint), step=changed(s.step)) for s in card.steps),
    )
