"""The project that receives the cards: what it holds, and where new cards go in it."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from rectoverso import api
from rectoverso.anki import notetypes
from rectoverso.core import ids, limits
from rectoverso.core.diagnostic import InputError
from rectoverso.core.model import Card, Deck
from rectoverso.deckfile import edits, writer
from rectoverso.deckfile.reader import read_decks
from rectoverso.importers.collector import MEDIA_FOLDER
from rectoverso.workspace import files, project

_ATTACHMENT = re.compile(rf"(?<=[({{]){MEDIA_FOLDER}/[\w.-]+")


class ExistingCard(NamedTuple):
    """A card that is already in the project."""

    card: Card
    deck: Deck
    path: Path


class Destination:
    def __init__(self, output: Path) -> None:
        self.output = files.real(output)
        self.root = project.root_for(self.output)
        self.namespace = ""
        self._as_read: dict[Path, bytes | None] = {}
        self._decks = self._deck_files()
        self.cards = list(self._read())
        self._stems = ids.Taken(path.stem.lower() for path in self.output.glob("*.y*ml"))
        self.new_cards: dict[Path, int] = {}
        self.new_attachments: dict[Path, bytes] = {}
        self._new_files: dict[Path, bytes] = {}
        self._insertions: dict[Path, list[edits.Edit]] = {}

    def read(self, path: Path, limit: int = limits.FILE_BYTES) -> bytes | None:
        """A file that what is written will rest on, and that must not change until then."""
        self._as_read[path] = files.read_if_present(path, limit)
        return self._as_read[path]

    @cached_property
    def built(self) -> dict[str, str]:
        """By GUID, the digest of each note's fields as a build would make them now."""
        notes = api.check(list(self._decks)).notes
        return {n.guid: notetypes.digest(notetypes.content_fields(n.content), ()) for n in notes}

    def guid(self, card: Card) -> str:
        """That of its note in a package built from this project."""
        if card.guid:
            return card.guid.value
        return notetypes.guid(self.namespace, card.id.value, bool(card.cloze)) if card.id else ""

    def add(
        self,
        deck: Deck,
        stem: str,
        neighbour: ExistingCard | None,
        attachments: Mapping[str, bytes],
    ) -> None:
        """Put the deck's cards after those of `neighbour`, or else into a new file."""
        fits = neighbour and _macro_lines(deck) <= _macro_lines(neighbour.deck)
        if neighbour and fits and (edit := writer.appending(neighbour.card, deck.cards)):
            path, text = neighbour.path, edit.text
            self._insertions.setdefault(path, []).append(edit)
        else:
            path = self.output / f"{self._stems.claim(files.safe_file_name(stem))}.yaml"
            text = writer.deck_text(
                deck._replace(name=(neighbour.deck if neighbour else deck).name)
            )
            self._new_files[path] = text.encode()
        self.new_cards[path] = self.new_cards.get(path, 0) + len(deck.cards)
        for name in _ATTACHMENT.findall(text):
            if name in attachments and not files.is_file(path.parent / name):
                self.new_attachments[path.parent / name] = attachments[name]

    def write(self, others: Mapping[Path, bytes]) -> None:
        """All that was added, or nothing if a deck was saved since it was read."""
        contents = self.new_attachments | self._new_files | dict(others)
        for path, insertions in self._insertions.items():
            contents[path] = edits.apply(self._as_read[path] or b"", insertions)
        for path in contents:
            if not files.within(self.root, path):
                message = "this is a link that leads out of the project"
                raise InputError("outside-project", message, files.span_of(path))
        guarded = {path: data for path, data in self._as_read.items() if data is not None}
        if contents:
            rewrites = {
                path: files.Rewrite(guarded.get(path), data)
                for path, data in (guarded | contents).items()
            }
            files.write_sources(self.root, rewrites)

    def _read(self) -> Iterator[ExistingCard]:
        for path in self._decks:
            source = files.decode(files.display_name(path), self.read(path) or b"")
            decks, diagnostics, _ = read_decks(source)
            fault = next((d for d in diagnostics if d.severity == "error"), None)
            # Outside the output folder, YAML without cards may be anything, such as settings.
            if fault and (path.is_relative_to(self.output) or any(d.cards for d in decks)):
                hint = "mend this deck first: an import must know every card that is there"
                raise InputError(fault.code, fault.message, fault.span, hint)
            yield from (ExistingCard(card, deck, path) for deck in decks for card in deck.cards)

    def _deck_files(self) -> tuple[Path, ...]:
        for folder in (self.output, self.root):
            try:
                found = project.find_project([folder])
            except InputError as failure:
                if failure.diagnostic.code != "no-decks":
                    raise
            else:
                self.namespace = found.namespace or ""
                return found.selected + found.others
        return ()


def _macro_lines(deck: Deck) -> set[str]:
    return set(deck.macros.value.split("\n")) if deck.macros else set()
