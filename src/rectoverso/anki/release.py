"""The notes of one build set against the baseline: their stamps, their changes, their packages."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from rectoverso.anki import ledger
from rectoverso.anki.baseline import Baseline
from rectoverso.anki.changes import compare
from rectoverso.anki.ledger import Ledger, Manifest, Record, top_level
from rectoverso.anki.searches import Searches, searches_for, to_html
from rectoverso.core.model import DeckInfo, Note
from rectoverso.core.phrases import words

# Anki takes no empty description in place of an earlier one.
_NO_DESCRIPTION = "<span></span>"


class Release:
    def __init__(
        self,
        notes: Sequence[Note],
        baseline: Baseline,
        project_guids: Collection[str],
        is_whole: bool,
        now: int,
    ) -> None:
        before = baseline.ledger.records
        self.baseline = baseline
        self.records = {n.guid: ledger.stamp_note(n, before.get(n.guid), now) for n in notes}
        self.types = ledger.stamp_types(baseline.ledger.types, now)
        unbuilt = [guid for guid in before if guid not in self.records]
        self.changes = compare(baseline, notes, self.records, unbuilt if is_whole else ())
        top_levels = {top_level(deck) for deck in {note.deck for note in notes}}
        self.carried = {
            guid: ledger.retire(before[guid], top_levels) if is_whole else before[guid]
            for guid in unbuilt
            if guid in baseline.own
        }
        # A card that is back in a file left unbuilt must leave the search all the same.
        self._restored = {g for g, r in self.carried.items() if r.is_removed and g in project_guids}

    @property
    def searches(self) -> Searches:
        return self._searches(self.records | self.carried)

    def package(
        self,
        notes: Sequence[Note],
        namespace: str,
        decks: Mapping[str, DeckInfo],
        media: Mapping[str, bytes],
    ) -> bytes:
        from rectoverso.anki.writer import Package, to_bytes

        records = {note.guid: self.records[note.guid] for note in notes}
        names = {name for deck in {n.deck: None for n in notes} for name in _with_parents(deck)}
        descriptions = {name: self._description(name, decks, notes) for name in sorted(names)}
        described = frozenset(name for name, text in descriptions.items() if text)
        if len(records) == len(self.records):
            # The only package may be the next build's only baseline, so it carries everything.
            carried, described = self.carried, described | self.baseline.ledger.described
        else:
            history = self._history_of(set(map(top_level, names)))
            carried = {guid: record for guid, record in history.items() if record.is_removed}
        manifest = Manifest(namespace, Ledger(records, self.types, described), carried)
        stamps = {id: kind.stamp for id, kind in self.types.items()}
        return to_bytes(Package(notes, records, stamps, descriptions, media, manifest.to_bytes()))

    @cached_property
    def _history(self) -> dict[str, dict[str, Record]]:
        """The removed and the moved notes, by top-level deck; under "", those that have none."""
        groups: dict[str, dict[str, Record]] = {}
        for guid, record in (self.records | self.carried).items():
            if record.is_removed or record.has_moved:
                groups.setdefault(top_level(record.deck), {})[guid] = record
        return groups

    def _history_of(self, top_levels: set[str]) -> dict[str, Record]:
        groups = (self._history.get(top, {}) for top in ("", *top_levels))
        return {guid: record for group in groups for guid, record in group.items()}

    def _description(self, name: str, decks: Mapping[str, DeckInfo], notes: Sequence[Note]) -> str:
        text = decks[name].description if name in decks else ""
        if "::" not in name:
            lang = decks[name].lang if name in decks else notes[0].content.lang
            text += to_html(self._searches(self._history_of({top_level(name)})), words(lang))
        return text or (_NO_DESCRIPTION if name in self.baseline.ledger.described else "")

    def _searches(self, records: Mapping[str, Record]) -> Searches:
        return searches_for(r for guid, r in records.items() if guid not in self._restored)


def _with_parents(deck: str) -> list[str]:
    parts = deck.split("::")
    return ["::".join(parts[: end + 1]) for end in range(len(parts))]
