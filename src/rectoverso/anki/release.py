"""The notes of one build set against the baseline: their stamps, their changes, their packages."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from rectoverso.anki import ledger
from rectoverso.anki.baseline import Baseline
from rectoverso.anki.changes import compare
from rectoverso.anki.ledger import Ledger, Manifest, Record, top_level
from rectoverso.anki.searches import Searches, searches_for, to_html
from rectoverso.compiled import CompiledDeck
from rectoverso.model import Note
from rectoverso.wording import words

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
        removed = {change.guid for change in self.changes.removed}
        self.carried = {
            guid: ledger.retire(before[guid]) if guid in removed else before[guid]
            for guid in unbuilt
            if guid in baseline.own or guid in removed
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
        decks: Mapping[str, CompiledDeck],
        media: Mapping[str, bytes],
    ) -> bytes:
        from rectoverso.anki.writer import Package, to_bytes

        records = {note.guid: self.records[note.guid] for note in notes}
        names = {name for deck in {n.deck: None for n in notes} for name in _with_parents(deck)}
        built = {top_level(name) for name in names}
        carried = {
            guid: record
            for top in (*built, None)
            for guid, record in self._carried_by_top_level.get(top, {}).items()
        }
        descriptions = {name: self._description(name, decks, notes) for name in sorted(names)}
        described = frozenset(name for name, text in descriptions.items() if text)
        if len(records) == len(self.records):
            described |= self.baseline.ledger.described
        manifest = Manifest(namespace, Ledger(records, self.types, described), carried)
        stamps = {id: kind.stamp for id, kind in self.types.items()}
        return to_bytes(Package(notes, records, stamps, descriptions, media, manifest.to_bytes()))

    @cached_property
    def _carried_by_top_level(self) -> dict[str | None, dict[str, Record]]:
        """Under None, those of decks that this build does not write: every package has them."""
        groups: dict[str | None, dict[str, Record]] = {}
        for guid, record in self.carried.items():
            top = top_level(record.deck)
            groups.setdefault(top if top in self._moved_by_top_level else None, {})[guid] = record
        return groups

    @cached_property
    def _moved_by_top_level(self) -> dict[str, dict[str, Record]]:
        """Has every top-level deck that this build writes."""
        decks = {record.deck for record in self.records.values()}
        groups: dict[str, dict[str, Record]] = {top_level(deck): {} for deck in decks}
        for guid, record in self.records.items():
            if record.has_moved:
                groups[top_level(record.deck)][guid] = record
        return groups

    def _description(
        self, name: str, decks: Mapping[str, CompiledDeck], notes: Sequence[Note]
    ) -> str:
        text = decks[name].description if name in decks else ""
        if "::" not in name:
            top, carried = top_level(name), self._carried_by_top_level
            orphans = {g: r for g, r in carried.get(None, {}).items() if r.is_removed}
            searches = self._searches(
                self._moved_by_top_level[top] | carried.get(top, {}) | orphans
            )
            text += to_html(
                searches, words(decks[name].lang if name in decks else notes[0].content.lang)
            )
        return text or (_NO_DESCRIPTION if name in self.baseline.ledger.described else "")

    def _searches(self, records: Mapping[str, Record]) -> Searches:
        return searches_for(r for guid, r in records.items() if guid not in self._restored)


def _with_parents(deck: str) -> list[str]:
    parts = deck.split("::")
    return ["::".join(parts[: end + 1]) for end in range(len(parts))]
