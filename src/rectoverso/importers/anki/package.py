"""The notes of an `.apkg` as cards that keep their GUIDs."""

import re
from collections.abc import Callable
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from urllib.parse import unquote

from rectoverso.anki.reader import StoredNote, StoredPackage
from rectoverso.core.diagnostic import Span
from rectoverso.core.model import Card, Deck
from rectoverso.core.variants import first_only
from rectoverso.importers import language
from rectoverso.importers.anki import own_notes
from rectoverso.importers.anki.html import FieldConverter
from rectoverso.importers.anki.macros import DeckMacros
from rectoverso.importers.anki.templates import lay_out
from rectoverso.importers.collector import Candidate, Collector, Sibling, attachment_path
from rectoverso.importers.fields import card_from
from rectoverso.importers.texts import citation, clean, deck_name, identifier, text
from rectoverso.workspace import files
from rectoverso.workspace.attachments import IMAGES, SOUNDS

_DRAWS_DOLLARS = re.compile(r"katex|inlineMath", re.IGNORECASE)


def read(path: Path, collector: Collector, advance: Callable[[float], None]) -> None:
    with closing(StoredPackage(path)) as package:
        _Reader(package, collector).read(advance)


class _Reader:
    def __init__(self, package: StoredPackage, collector: Collector) -> None:
        self.package = package
        self.collector = collector
        self.name = files.display_name(package.path)
        self.citation = citation(Path(package.path.name))
        self.span = Span(self.name)
        self.drills = own_notes.find_drills(package.collection.notes)
        self.decks: dict[tuple[str, str], Deck] = {}
        by_deck: dict[str, list[StoredNote]] = {}
        for note in package.collection.notes:
            by_deck.setdefault(note.deck, []).append(note)
        self.macros = {name: DeckMacros(notes) for name, notes in by_deck.items()}
        self.converter = cache(partial(FieldConverter, self._medium))
        self.copies: dict[str, str] = {}

    def read(self, advance: Callable[[float], None]) -> None:
        notes = self.package.collection.notes
        steps = {note.guid for drilled in self.drills.values() for note in drilled.values()}
        for index, note in enumerate(notes):
            advance(index / len(notes))
            if note.guid in steps:
                continue
            # A package has no lines, so a note's place is its number and its first words.
            start = " ".join(re.sub(r"<[^<>]*>", " ", " ".join(note.fields.values())[:400]).split())
            self.span = Span(self.name, index + 1, 1, 1, start[:80])
            if not (own_notes.is_own(note) and self._add_own(note)):
                self._add(note)

    def _add_own(self, note: StoredNote) -> bool:
        """False if it was emptied in Anki, and is no longer a card of ours."""
        card = own_notes.own_card(note, self.drills, self.converter(is_own=True))
        if not (card.cloze or (card.recto and (card.verso or card.steps))):
            return False
        deck = self._deck(note.deck, language.code(note.fields["Language"]) or "en")
        is_varied = any(first_only(field) != field for field in note.fields.values())
        loss = "a package has no `vary`: this card keeps only its first variant" * is_varied
        self.collector.add(
            Candidate(card, deck, self.span, built=own_notes.digest(note), loss=loss)
        )
        return True

    def _add(self, note: StoredNote) -> None:
        content = "".join(note.fields.values())
        if "Image Occlusion" in note.type.name or "::image-occlusion:" in content:
            self.collector.leave_out("a deck file cannot hide parts of a picture", self.span)
            return
        draws_dollars = any(_DRAWS_DOLLARS.search(front) for front, _ in note.type.templates)
        converter = self.converter(dollars_are_maths=draws_dollars)
        deck = self._deck(note.deck, "")
        for index, layout in enumerate(lay_out(self.macros[note.deck].taken_from(note))):
            guid = None if index else identifier(note.guid)
            start = Card(guid=guid, inverted=layout.inverted, tags=note.tags, source=self.citation)
            written = [(clean(n), converter.to_markdown(html)) for n, html in layout.fields if html]
            if card := card_from(written, start, self.collector, self.span):
                sibling = Sibling(note.guid, layout.ordinal, layout.is_reverse) if index else None
                self.collector.add(Candidate(card, deck, self.span, sibling=sibling))

    def _deck(self, name: str, lang: str) -> Deck:
        if (name, lang) not in self.decks:
            html = self.package.collection.descriptions.get(name, "")
            converter = self.converter(is_own=bool(lang))
            description = text(converter.to_markdown(_without_housekeeping(html)))
            macros = None if lang else text("\n".join(self.macros[name].definitions.values()))
            self.decks[name, lang] = Deck(deck_name(name), (), lang, description, macros=macros)
        return self.decks[name, lang]

    def _medium(self, written: str) -> str | None:
        name = written if written in self.package.media_names else unquote(written)
        if not name.lower().endswith(IMAGES + SOUNDS):
            self.collector.leave_out(f"a card cannot show {name[:80]}", self.span)
            return None
        if name not in self.package.media_names:
            missing = str(attachment_path(name))
            hint = f"export with media, or save it as {missing} beside the deck file"
            self.collector.warn("missing-media", f"the package lacks {name}", self.span, hint)
            return missing
        if name not in self.copies:
            self.copies[name] = self.collector.attach(name, self.package.medium(name))
        return self.copies[name]


def _without_housekeeping(description: str) -> str:
    """A build ends a description with advice about its own release."""
    return description.partition("<details")[0] if "Key:" in description else description
