"""What earlier builds published, note by note. Every package carries it, as its manifest.

Anki replaces a note, and the learner's tags with it, whenever its time is newer. So a note keeps
its time for as long as it does not change, and only the ledger can tell.
"""

import hashlib
import json
from collections.abc import Container, Iterable
from typing import Any, NamedTuple

from rectoverso.anki import notetypes
from rectoverso.anki.notetypes import NOTE_TYPES
from rectoverso.core.model import Note

MANIFEST = "rectoverso.json"
FORMAT = 1


class Record(NamedTuple):
    stamp: int
    """The note's time in Anki, in seconds."""
    revision: int
    """Counts changes to this record, also those that Anki does not stamp, such as a move."""
    digest: str
    id: str
    key: str
    deck: str
    """Empty for a removed note whose top-level deck is gone too."""
    ordinals: tuple[int, ...]
    is_cloze: bool
    has_moved: bool = False
    """Ever: a learner may have skipped any number of releases."""
    is_removed: bool = False
    former_keys: tuple[str, ...] = ()


class TypeRecord(NamedTuple):
    stamp: int
    digest: str


class Ledger(NamedTuple):
    records: dict[str, Record]
    """By GUID."""
    types: dict[int, TypeRecord]
    described: frozenset[str] = frozenset()
    """The decks that have had a description, which only another one can replace."""


class Manifest(NamedTuple):
    namespace: str
    ledger: Ledger
    carried: dict[str, Record]
    """Notes that are not in the package: those removed, and those of parts left unbuilt."""

    def to_bytes(self) -> bytes:
        records, types, described = self.ledger
        document = {
            "format": FORMAT,
            "namespace": self.namespace,
            "notes": records,
            "carried": dict(sorted(self.carried.items())),
            "types": types,
            "described": sorted(described),
        }
        return json.dumps(document, separators=(",", ":"), check_circular=False).encode()


def parse_manifest(data: bytes) -> Manifest:
    """Raises ValueError for anything but a manifest of this format."""
    try:
        document = json.loads(data)
        if document["format"] != FORMAT:
            raise ValueError("a later version of Rectoverso made it")
        types = {int(id): TypeRecord(int(t[0]), str(t[1])) for id, t in document["types"].items()}
        ledger = Ledger(
            _records(document["notes"]), types, frozenset(map(str, document["described"]))
        )
        return Manifest(str(document["namespace"]), ledger, _records(document["carried"]))
    except (LookupError, TypeError, AttributeError, RecursionError) as failure:
        raise ValueError("its manifest is damaged") from failure


def _records(rows: dict[str, list[Any]]) -> dict[str, Record]:
    return {
        guid: Record(
            int(stamp),
            int(rev),
            digest,
            id,
            key,
            deck,
            tuple(cards),
            cloze,
            moved,
            gone,
            tuple(keys),
        )
        for guid, (
            stamp,
            rev,
            digest,
            id,
            key,
            deck,
            cards,
            cloze,
            moved,
            gone,
            keys,
        ) in rows.items()
    }


def merge(ledgers: Iterable[Ledger]) -> Ledger:
    """The newest record of each note and of each type wins."""
    records: dict[str, Record] = {}
    types: dict[int, TypeRecord] = {}
    described: set[str] = set()
    for ledger in ledgers:
        for guid, record in ledger.records.items():
            records[guid] = max(record, records.get(guid, record))
        for id, kind in ledger.types.items():
            types[id] = max(kind, types.get(id, kind))
        described |= ledger.described
    return Ledger(records, types, frozenset(described))


def stamp_note(note: Note, old: Record | None, now: int) -> Record:
    ordinals, is_cloze = notetypes.ordinals(note.content), bool(note.content.clozes)
    if old is None:
        return Record(now, 0, note.digest, note.id, _key(note.guid), note.deck, ordinals, is_cloze)
    key, former_keys = old.key or _key(note.guid), old.former_keys
    if old.is_removed and top_level(old.deck) != top_level(note.deck):
        # The search for removed cards still stands in the description of another deck, which the
        # learner may never import again. With a new key, the restored note is out of its reach.
        key, former_keys = _key(key), (*former_keys, key)
    is_same = old.digest == note.digest and old.id == note.id and old.key == key
    if is_same and old.deck == note.deck and not old.is_removed:
        return old
    return Record(
        old.stamp if is_same else _later(old.stamp, now),
        old.revision + 1,
        note.digest,
        note.id,
        key,
        note.deck,
        ordinals,
        is_cloze,
        has_moved=old.has_moved or not same_deck(old.deck, note.deck),
        former_keys=former_keys,
    )


def retire(record: Record, top_levels: Container[str]) -> Record:
    retired = record._replace(is_removed=True)
    if top_level(record.deck) not in top_levels:
        retired = retired._replace(deck="")
    return record if retired == record else retired._replace(revision=record.revision + 1)


def stamp_types(old: dict[int, TypeRecord], now: int) -> dict[int, TypeRecord]:
    stamped = {}
    for kind in NOTE_TYPES:
        digest, earlier = kind.digest, old.get(kind.id, TypeRecord(now - 1, ""))
        is_same = earlier.digest == digest
        stamped[kind.id] = earlier if is_same else TypeRecord(_later(earlier.stamp, now), digest)
    return stamped


def top_level(deck: str) -> str:
    """In one case, as Anki compares names."""
    return deck.partition("::")[0].casefold()


def same_deck(one: str, other: str) -> bool:
    return one.casefold() == other.casefold()


def _later(stamp: int, now: int) -> int:
    """Anki skips a note whose time is equal, so an edit within the second gets a later one."""
    return max(now, stamp + 1)


def _key(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()[:12]
