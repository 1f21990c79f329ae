"""The notes of one build set against the history: their stamps, the next lock, their packages."""

from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cached_property

from rectoverso.anki import ledger, lockfile, manifest, notetypes
from rectoverso.anki.history import History
from rectoverso.anki.ledger import Ledger, top_level, with_parents
from rectoverso.anki.numbering import Numbering
from rectoverso.anki.record import Record
from rectoverso.anki.searches import Description, Searches, searches_for, to_html
from rectoverso.core.model import DeckInfo, Note
from rectoverso.core.phrases import words

# Anki takes no empty description in place of an earlier one.
_NO_DESCRIPTION = "<span></span>"


class Release:
    def __init__(
        self,
        history: History,
        notes: Sequence[Note],
        decks: Mapping[str, DeckInfo],
        elsewhere: Container[str] | None,
    ) -> None:
        """For a part of the project, `elsewhere` has the GUIDs of the rest, and none is removed."""
        self._namespace = history.namespace
        self._elsewhere = elsewhere or ()
        before = history.ledger
        self._next = max(history.now, before.release + 1)
        earlier = dict(before.records)
        for guid in history.foreign.difference(note.guid for note in notes):
            del earlier[guid]
        first_new = next((note.guid for note in notes if note.guid not in earlier), "")
        ids = Numbering(earlier.values(), self._next, first_new)
        earlier |= {record.guid: record for record in ids.renumbered(history.published)}
        records = {
            note.guid: ledger.stamp_note(
                note, earlier.pop(note.guid, None), history.now, self._next, ids
            )
            for note in notes
        }
        for guid, record in earlier.items():
            is_gone = elsewhere is None and not record.is_removed
            records[guid] = record.revise(self._next, is_removed=True) if is_gone else record
        for guid, record in records.items():
            if not record.line:
                dated = record if record.revised else record._replace(revised=record.stamp)
                records[guid] = lockfile.with_line(dated)
        types = {
            kind.id: ledger.restamp(before.types.get(kind.id), kind.digest, self._next)
            for kind in notetypes.NOTE_TYPES
        }
        self.ledger = Ledger(records, types, dict(before.decks))
        self._decks = {name: self._describe(name, decks, notes) for name in _decks_of(notes)}

    @cached_property
    def number(self) -> int:
        return self.ledger.release

    @property
    def is_new(self) -> bool:
        """Whether it has stamped anything that its history did not hold."""
        return self.number == self._next

    @property
    def searches(self) -> Searches:
        return searches_for(record for group in self._housekeeping.values() for record in group)

    @cached_property
    def lock(self) -> bytes:
        return lockfile.to_bytes(self._namespace, self.ledger)

    def package(self, notes: Sequence[Note], media: Mapping[str, bytes]) -> bytes:
        from rectoverso.anki.writer import Package, to_bytes

        all_records, types, described = self.ledger
        decks = {name: self._decks[name] for name in _decks_of(notes)}
        housekeeping = self._housekeeping_of({top_level(name) for name in decks})
        records = {note.guid: all_records[note.guid] for note in notes}
        records.update((record.guid, record) for record in housekeeping if record.is_removed)
        own = Ledger(records, types, {name: described[name] for name in decks if name in described})
        lock = self.lock if own == self.ledger else lockfile.to_bytes(self._namespace, own)
        entries = manifest.entries(self._namespace, self.number, lock)
        return to_bytes(Package(notes, own, decks, media, entries))

    @cached_property
    def _housekeeping(self) -> dict[str, list[Record]]:
        """The removed and the moved notes, by top-level deck; under "" if that is gone."""
        records = self.ledger.records.values()
        left = set(map(top_level, {record.deck for record in records if not record.is_removed}))
        groups: dict[str, list[Record]] = {}
        for record in records:
            # A card that is back in a file left unbuilt must leave the search all the same.
            if record.guid not in self._elsewhere if record.is_removed else record.past.decks:
                top = top_level(record.deck)
                groups.setdefault(top if top in left else "", []).append(record)
        return groups

    def _housekeeping_of(self, top_levels: Iterable[str]) -> list[Record]:
        return [record for top in ("", *top_levels) for record in self._housekeeping.get(top, ())]

    def _describe(
        self, name: str, decks: Mapping[str, DeckInfo], notes: Sequence[Note]
    ) -> Description:
        text, housekeeping = decks[name].description if name in decks else "", ""
        if "::" not in name and (records := self._housekeeping_of([top_level(name)])):
            below = (note.content.lang for note in notes if top_level(note.deck) == top_level(name))
            lang = decks[name].lang if name in decks else next(below)
            housekeeping = to_html(searches_for(records), words(lang))
        described = self.ledger.decks
        if text or housekeeping or name in described:
            digest = notetypes.digest([text], ())
            described[name] = ledger.restamp(described.get(name), digest, self._next)
            return Description(
                text + housekeeping or _NO_DESCRIPTION, is_always_shown=bool(housekeeping)
            )
        return Description("")


def _decks_of(notes: Iterable[Note]) -> list[str]:
    """Parents included."""
    return sorted({name for deck in {note.deck for note in notes} for name in with_parents(deck)})
