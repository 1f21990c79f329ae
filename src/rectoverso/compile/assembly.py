"""Compiled files put together: ids made unique, notes given their GUIDs, duplicates found."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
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
        self.excludes = project.settings.excludes
        self.compiled = compiled
        self.result = Assembly([], [], [], [], {}, {}, {}, {})
        self.filled: set[tuple[Path, Slot]] = set()
        self.sources: dict[Path, Source] = {}
        self.first_places: dict[tuple[str, ...], _Place] = {}
        self.taken = ids.Taken(
            card.drafts[0].id for _, _, card in self.cards() if not card.drafts[0].slot
        )

    def cards(self) -> Iterator[tuple[Path, CompiledDeck, CompiledCard]]:
        for path, file in self.compiled.items():
            for deck in file.decks:
                for card in deck.cards:
                    yield path, deck, card

    def run(self) -> Assembly:
        result = self.result
        for path, file in self.compiled.items():
            for deck in file.decks:
                known = result.decks.get(deck.name)
                if not known or (deck.description and not known.description):
                    result.decks[deck.name] = DeckInfo(deck.lang, deck.description)
            if path in self.selected:
                result.diagnostics.extend(file.diagnostics)
                result.media.update(file.media)
        for path, deck, card in self.cards():
            self.add(path, deck, card)
        order = {file.name: index for index, file in enumerate(self.compiled.values())}
        result.diagnostics[:] = sorted(
            dict.fromkeys(result.diagnostics),
            key=lambda d: (order.get(d.span.file, -1), d.span.line, d.span.column),
        )
        return result

    def add(self, path: Path, deck: CompiledDeck, card: CompiledCard) -> None:
        main, *steps = card.drafts
        problems_before = len(self.result.diagnostics)
        card_id = self.identify(path, main, self.taken, "")
        named = [(main, "")]
        if steps:
            taken = ids.Taken(step.id for step in steps if not step.slot)
            named += [(step, self.identify(path, step, taken, card_id)) for step in steps]
        repeats_an_id = len(self.result.diagnostics) > problems_before
        # A step's line comes before the one that closes its card, when both go at one place.
        self.record_ids(path, [*named[1:], (main, card_id)])
        is_selected, name = path in self.selected, self.compiled[path].name
        notes = self.result.held_back if self.excludes(main.content.tags) else self.result.notes
        for draft, step_id in named:
            note_guid = draft.guid or guid(self.namespace, card_id, card.is_cloze, step_id)
            if not repeats_an_id:
                self.check_unique(("guid", note_guid), (path, draft.offset))
            if not is_selected:
                self.result.elsewhere[note_guid] = deck.name
            else:
                id = f"{card_id}/{step_id}" if step_id else card_id
                notes.append(
                    Note(
                        note_guid,
                        id,
                        deck.name,
                        draft.content,
                        draft.digest,
                        card.media,
                        name,
                        card.line,
                    )
                )
        if is_selected:
            self.result.verdicts.extend(v._replace(card=card_id) for v in card.verdicts)
            self.check_repeats(path, deck, card)

    def identify(self, path: Path, draft: Draft, taken: ids.Taken, card_id: str) -> str:
        if draft.slot:
            return taken.claim(draft.id)
        self.check_unique(("id", card_id, draft.id), (path, draft.offset))
        return draft.id

    def record_ids(self, path: Path, named: list[tuple[Draft, str]]) -> None:
        for draft, id in named:
            # Cards that share their steps through an alias share the place of their ids.
            if draft.slot and path in self.selected and (path, draft.slot) not in self.filled:
                self.filled.add((path, draft.slot))
                self.result.new_ids.setdefault(path, []).append(edits.fill(draft.slot, id))

    def check_unique(self, key: tuple[str, ...], place: _Place) -> None:
        first = self.first_places.setdefault(key, place)
        if first is not place and not self.selected.isdisjoint((first[0], place[0])):
            kind, value, earlier = key[0], key[-1], self.span(first)
            self.result.diagnostics.append(
                error(
                    "duplicate-id",
                    f"the {kind} `{value}` is also used at {earlier.file}:{earlier.line}",
                    self.span(place),
                    f"delete the {kind} of the new card, whichever of the two that is",
                    earlier,
                )
            )

    def check_repeats(self, path: Path, deck: CompiledDeck, card: CompiledCard) -> None:
        content, place = card.drafts[0].content, (path, card.question_offset)
        repeats = [("duplicate-question", content.recto, "this deck already asks this question")]
        if content.inverted:
            message = "two inverted cards have this verso, so their reversed cards look the same"
            repeats.append(("duplicate-answer", content.verso, message))
        for code, html, message in repeats:
            first = self.first_places.setdefault((code, deck.name, html.replace("\n", " ")), place)
            if html and first is not place and code not in card.allow:
                hint = f"if that is meant, add `allow: [{code}]` to this card"
                found = warning(code, message, self.span(place), hint, self.span(first))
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
