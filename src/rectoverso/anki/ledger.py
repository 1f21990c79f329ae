"""What earlier builds published, note by note. The lock holds it, and each package its own part.

Anki replaces a note, and the learner's tags with it, whenever its time is newer. So a note keeps
its time for as long as it does not change, and only the ledger can tell.
"""

import hashlib
from collections.abc import Iterable
from itertools import accumulate, chain
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from rectoverso.anki import notetypes
from rectoverso.anki.numbering import Numbering
from rectoverso.anki.record import Past, Record
from rectoverso.core.model import Note

_Key = TypeVar("_Key")


class Stamp(NamedTuple):
    time: int
    digest: str


class Ledger(NamedTuple):
    records: dict[str, Record]
    """By GUID."""
    types: dict[int, Stamp]
    decks: dict[str, Stamp]
    """Those that have had a description, which only another one can replace."""

    @property
    def release(self) -> int:
        """The time of the latest change, which orders the releases. No line has to hold it."""
        times = [map(attrgetter(name), self.records.values()) for name in ("stamp", "revised")]
        stamps = chain(self.types.values(), self.decks.values())
        return max(chain(*times, (stamp.time for stamp in stamps)), default=0)


def merge(ledgers: Iterable[Ledger]) -> Ledger:
    merged = Ledger({}, {}, {})
    for ledger in ledgers:
        if not merged.records:
            merged.records.update(ledger.records)
        for guid, record in ledger.records.items():
            if merged.records.get(guid) is not record:
                add_record(merged.records, record)
        for id, stamp in ledger.types.items():
            add_stamp(merged.types, id, stamp)
        for name, stamp in ledger.decks.items():
            add_stamp(merged.decks, name, stamp)
    return merged


def add_record(records: dict[str, Record], record: Record) -> None:
    known = records.setdefault(record.guid, record)
    if known is not record:
        records[record.guid] = _reconciled(*sorted((known, record), key=_age))


def add_stamp(stamps: dict[_Key, Stamp], key: _Key, stamp: Stamp) -> None:
    stamps[key] = max(stamp, stamps.get(key, stamp))


def stamp_note(note: Note, old: Record | None, now: int, release: int, ids: Numbering) -> Record:
    """`old` itself if nothing has changed."""
    key = old.key if old and old.key else _key(note.guid)
    if old and old.is_removed and old.deck and top_level(old.deck) != top_level(note.deck):
        # The search for removed cards still stands in the description of another deck, which the
        # learner may never import again. With a new key, the restored note is out of its reach.
        key = _key(key)
    is_same = old and old.digest == note.digest and old.id == note.id and old.key == key
    if old and is_same and old.deck == note.deck and old.is_complete and not old.is_removed:
        return old
    content = note.content
    new = Record(
        note.id,
        note.deck,
        note.guid,
        now,
        release,
        0,
        note.digest,
        note.checksums,
        key,
        next(ids.notes),
        tuple(zip(notetypes.ordinals(content), ids.cards, strict=False)),
        bool(content.clozes),
        False,
        tuple(sorted(content.tags)),
    )
    if old is None:
        return new
    # Anki skips a note whose time is equal, so an edit within the second gets a later one.
    stamp = old.stamp if is_same else max(now, old.stamp + 1)
    return _succeeding(old, new._replace(stamp=stamp, revision=old.revision + 1), old)


def with_ids_of(published: Record, record: Record) -> Record:
    """Of two builds that each gave a note its ids, the one that learners have is right."""
    if record is published:
        return record
    kept = _succeeding(record, record, published)
    is_same = (kept.note_id, kept.cards) == (record.note_id, record.cards)
    return record if is_same else kept.revise(record.revised)


def restamp(old: Stamp | None, digest: str, release: int) -> Stamp:
    return old if old and old.digest == digest else Stamp(release, digest)


def top_level(deck: str) -> str:
    """In one case, as Anki compares names."""
    return deck.partition("::")[0].casefold()


def with_parents(deck: str) -> list[str]:
    return list(accumulate(deck.split("::"), "{}::{}".format))


def same_deck(one: str, other: str) -> bool:
    return one.casefold() == other.casefold()


def _age(record: Record) -> tuple[Any, ...]:
    return record.stamp, record.revision, record.revised, record.note_id, record


def _reconciled(older: Record, newer: Record) -> Record:
    """One record for two of the same note. The newer wins, and nothing of either past is lost."""
    has_same_text = (older.digest, older.id) == (newer.digest, newer.id)
    # A build that has not seen the older record takes the note for a new one, with a later id.
    is_later = older.stamp < newer.stamp
    is_recreated = is_later and newer.revision == 0
    has_later_id = is_later and older.revised and 0 < older.note_id < newer.note_id
    is_unedited = has_same_text and not (newer.past.checksums or newer.past.keys)
    ids = older if is_recreated or (older.revised and not newer.revised) else newer
    if is_unedited and (is_recreated or has_later_id):
        record = _succeeding(newer, older, ids)
    else:
        record = _succeeding(older, newer, ids)
        is_same = has_same_text and older.key == newer.key
        if is_recreated:
            record = record._replace(revision=older.revision + 1)
        elif not (is_later or is_same) and older.checksums and newer.checksums:
            # Two texts under one time: whichever stays must replace the other.
            record = record._replace(stamp=newer.stamp + 1, revision=newer.revision + 1)
    record = record._replace(revised=max(older.revised, newer.revised))
    return next((known for known in (newer, older) if known[:-1] == record[:-1]), record)


def _succeeding(old: Record, new: Record, ids: Record) -> Record:
    """`new`, with `old` in its past, and with the ids of `ids` where that has some."""
    card_ids = {
        ordinal: id
        for record in (old, new, ids)
        for ordinal, id in record.past.cards + record.cards
        if id
    }
    cards = tuple((ordinal, card_ids.pop(ordinal, 0)) for ordinal in new.ordinals)
    checksums = new.checksums or (old.checksums if old.digest == new.digest else "")
    texts = {*old.past.checksums, *new.past.checksums, *_indexed(old.checksums)}
    decks = {*old.past.decks, *new.past.decks, old.deck}
    past = Past(
        tuple(sorted(deck for deck in decks if not same_deck(deck, new.deck))),
        tuple(sorted({*old.past.keys, *new.past.keys, old.key} - {new.key, ""})),
        tuple(sorted(card_ids.items())),
        tuple(sorted(texts.difference(_indexed(checksums)))),
        old.past.is_partial or new.past.is_partial,
    )
    return new._replace(
        checksums=checksums,
        note_id=ids.note_id or old.note_id or new.note_id,
        cards=cards,
        tags=tuple(sorted({*old.tags, *new.tags})),
        past=past,
        line="",
    )


def _indexed(checksums: str) -> Iterable[tuple[int, str]]:
    return enumerate(checksums.split(",")) if checksums else ()


def _key(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()[:12]
