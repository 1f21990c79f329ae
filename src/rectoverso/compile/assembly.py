"""Compiled files put together: ids made unique, notes given their GUIDs, duplicates found."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rectoverso.anki.notetypes import guid
from rectoverso.compile.compiled import CompiledCard, CompiledDeck, CompiledFile, Draft, Verdict
from rectoverso.core import ids
from rectoverso.core.diagnostic import Diagnostic, InputError, Span, error, warning
from rectoverso.core.model import DeckInfo, Note, Slot
from rectoverso.core.source import Source
from rectoverso.deckfile import edits
from rectoverso.workspace import files
from rectoverso.workspace.attachments import Medium
from rectoverso.workspace.project import Project

_Place = tuple[Path, int]
_Firsts = dict[str, _Place]
"""Where each value was first seen."""

_REPEATS = {
    "duplicate-question": "this deck already asks this question",
    "duplicate-answer": "two inverted cards have this verso, so their reversed cards look the same",
}


class Assembly(NamedTuple):
    notes: list[Note]
    """Those of the selected files, in source order."""
    held_back: list[Note]
    """Those whose tags the project excludes, which are checked but not packaged."""
    diagnostics: list[Diagnostic]
    verdicts: list[Verdict]
    new_ids: dict[Path, list[edits.Edit]]
    """The insertions that would give each selected file its missing ids."""
    elsewhere: dict[str, str]
    """The deck of each note of the files that are not selected, by GUID."""
    decks: dict[str, DeckInfo]
    """Of the whole project, by name: the first that has a description, or else the first."""
    media: dict[str, Medium]


def assemble(project: Project, compiled: Mapping[Path, CompiledFile]) -> Assembly:
    return _Assembler(project, compiled).run()


class _Assembler:
    def __init__(self, project: Project, compiled: Mapping[Path, CompiledFile]) -> None:
        self.namespace = project.namespace or ""
        self.selected = set(project.selected)
        self.excludes = cache(project.settings.excludes)
        self.compiled = compiled
        self.result = Assembly([], [], [], [], {}, {}, {}, {})
        self.filled: set[tuple[Path, Slot]] = set()
        self.sources: dict[Path, Source] = {}
        self.card_ids: _Firsts = {}
        self.guids: _Firsts = {}
        self.texts: defaultdict[tuple[str, str], _Firsts] = defaultdict(dict)
        decks = [deck for file in compiled.values() for deck in file.decks]
        drafts = [card.drafts for deck in decks for card in deck.cards]
        self.taken = ids.Taken(own[0].id for own in drafts if not own[0].slot)
        # Those that are derived are as unique as their ids.
        self.written_guids = {draft.guid for own in drafts for draft in own if draft.guid}

    def run(self) -> Assembly:
        result = self.result
        for path, file in self.compiled.items():
            if path in self.selected:
                result.diagnostics.extend(file.diagnostics)
                result.media.update(file.media)
            for deck in file.decks:
                known = result.decks.get(deck.name)
                if not known or (deck.description and not known.description):
                    result.decks[deck.name] = DeckInfo(deck.lang, deck.description)
                self.add_deck(path, deck)
        order = {file.name: index for index, file in enumerate(self.compiled.values())}
        result.diagnostics[:] = sorted(
            dict.fromkeys(result.diagnostics),
            key=lambda d: (order.get(d.span.file, -1), d.span.line, d.span.column),
        )
        return result

    def add_deck(self, path: Path, deck: CompiledDeck) -> None:
        result, is_selected, file = self.result, path in self.selected, self.compiled[path].name
        for card in deck.cards:
            named = self.name_notes(path, card)
            if not is_selected:
                result.elsewhere.update((note_guid, deck.name) for _, note_guid, _ in named)
                continue
            main = card.drafts[0].content
            notes = result.held_back if self.excludes(main.tags) else result.notes
            for draft, note_guid, id in named:
                own = draft.content, draft.digest, draft.checksums, card.media, file, card.line
                notes.append(Note(note_guid, id, deck.name, *own))
            if card.verdicts:
                result.verdicts.extend(v._replace(card=named[0][2]) for v in card.verdicts)
            self.check_repeat("duplicate-question", main.recto, path, deck, card)
            if main.inverted:
                self.check_repeat("duplicate-answer", main.verso, path, deck, card)

    def name_notes(self, path: Path, card: CompiledCard) -> list[tuple[Draft, str, str]]:
        """Each with its GUID and its id."""
        main, steps = card.drafts[0], card.drafts[1:]
        problems_before = len(self.result.diagnostics)
        card_id = self.identify(path, main, self.taken, self.card_ids)
        named = [(main, main.guid or guid(self.namespace, card_id, card.is_cloze), card_id)]
        if steps:
            taken, firsts = ids.Taken(step.id for step in steps if not step.slot), _Firsts()
            for step in steps:
                id = self.identify(path, step, taken, firsts)
                step_guid = step.guid or guid(self.namespace, card_id, card.is_cloze, id)
                named.append((step, step_guid, f"{card_id}/{id}"))
                self.record_id(path, step.slot, id)
        # A step's line comes before the one that closes its card, when both go at one place.
        self.record_id(path, main.slot, card_id)
        if self.written_guids and len(self.result.diagnostics) == problems_before:
            for draft, note_guid, _ in named:
                if note_guid in self.written_guids:
                    self.check_unique("guid", note_guid, self.guids, (path, draft.offset))
        return named

    def identify(self, path: Path, draft: Draft, taken: ids.Taken, firsts: _Firsts) -> str:
        if draft.slot:
            return taken.claim(draft.id)
        self.check_unique("id", draft.id, firsts, (path, draft.offset))
        return draft.id

    def record_id(self, path: Path, slot: Slot | None, id: str) -> None:
        # Cards that share their steps through an alias share the place of their ids.
        if slot and path in self.selected and (path, slot) not in self.filled:
            self.filled.add((path, slot))
            self.result.new_ids.setdefault(path, []).append(edits.fill(slot, id))

    def check_unique(self, kind: str, value: str, firsts: _Firsts, place: _Place) -> None:
        first = firsts.setdefault(value, place)
        if first is not place and not self.selected.isdisjoint((first[0], place[0])):
            earlier = self.span(first)
            self.result.diagnostics.append(
                error(
                    "duplicate-id",
                    f"the {kind} `{value}` is also used at {earlier.file}:{earlier.line}",
                    self.span(place),
                    f"delete the {kind} of the new card, whichever of the two that is",
                    earlier,
                )
            )

    def check_repeat(
        self, code: str, html: str, path: Path, deck: CompiledDeck, card: CompiledCard
    ) -> None:
        place = path, card.question_offset
        first = self.texts[code, deck.name].setdefault(html.replace("\n", " "), place)
        if first is not place and html and code not in card.allow:
            hint = f"if that is meant, add `allow: [{code}]` to this card"
            found = warning(code, _REPEATS[code], self.span(place), hint, self.span(first))
            self.result.diagnostics.append(found)

    def span(self, place: _Place) -> Span:
        """From the first visible character at the place to the end of its line."""
        path, offset = place
        with suppress(InputError):
            if path not in self.sources:
                self.sources[path] = files.read_source(path)
            source = self.sources[path]
            while source.text[offset : offset + 1].isspace():
                offset += 1
            return source.span(offset, len(source.text))
        return Span(self.compiled[path].name)
