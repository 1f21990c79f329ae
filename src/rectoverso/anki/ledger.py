"""What earlier builds published, note by note. The lock holds it, and each package its own part.

Anki replaces a note, and the learner's tags with it, whenever its time is newer. So a note keeps
its time for as long as it does not change, and only the ledger can tell.
"""

import hashlib
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, count
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from rectoverso.anki import notetypes
from rectoverso.core.model import Note

Cards = tuple[tuple[int, int], ...]
"""The ordinal and Anki's id of each card of a note. An id is 0 until one is given."""

_Key = TypeVar("_Key")
_ID_STEP = 999
"""What Anki adds, on import, to an id that is taken."""


class Past(NamedTuple):
    """What a note has had and has no longer: a learner may have skipped any number of releases."""

    decks: tuple[str, ...] = ()
    """With "" for one whose name the first release did not keep."""
    keys: tuple[str, ...] = ()
    cards: Cards = ()
    checksums: tuple[tuple[int, str], ...] = ()
    """Each with the index of its field."""
    is_partial: bool = False
    """Whether there were tags or texts that are not recorded."""


NO_PAST = Past()


class Record(NamedTuple):
    id: str
    deck: str
    guid: str
    stamp: int
    """The note's time in Anki, in seconds."""
    revised: int
    """The release that last changed this record; 0 if its package does not say."""
    revision: int
    """Counts changes to this record, also those that Anki does not stamp, such as a move."""
    digest: str
    checksums: str
    """Of each content field; empty if they are not known."""
    key: str
    note_id: int
    """Anki syncs by ids, so a note whose id changed would reach two devices as two notes."""
    cards: Cards
    is_cloze: bool = False
    is_removed: bool = False
    tags: tuple[str, ...] = ()
    """All that the author ever gave."""
    past: Past = NO_PAST
    line: str = ""
    """As it was read, so that an unchanged record costs nothing to write."""

    @property
    def ordinals(self) -> tuple[int, ...]:
        return tuple(ordinal for ordinal, _ in self.cards)

    def revise(self, release: int, **changes: Any) -> "Record":
        return self._replace(revised=release, revision=self.revision + 1, line="", **changes)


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
        for record in ledger.records.values():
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


def stamp_note(note: Note, old: Record | None, now: int, release: int) -> Record:
    """`old` itself if nothing has changed. Any new ids are left to `give_ids`."""
    key = old.key if old and old.key else _key(note.guid)
    if old and old.is_removed and old.deck and top_level(old.deck) != top_level(note.deck):
        # The search for removed cards still stands in the description of another deck, which the
        # learner may never import again. With a new key, the restored note is out of its reach.
        key = _key(key)
    is_same = old and old.digest == note.digest and old.id == note.id and old.key == key
    if old and is_same and old.deck == note.deck and old.checksums and not old.is_removed:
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
        notetypes.checksums(notetypes.content_fields(content)),
        key,
        0,
        tuple([(ordinal, 0) for ordinal in notetypes.ordinals(content)]),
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


def give_ids(records: dict[str, Record], release: int) -> None:
    """Give ids to the notes and cards that have none, or have the same as another."""
    # The first release kept no id for a removed note.
    held = [record for record in records.values() if record.note_id or not record.is_removed]
    note_ids = [record.note_id for record in held]
    card_ids = [id for record in held for _, id in record.cards + record.past.cards]
    used_by_notes, used_by_cards = {0, *note_ids}, {0, *card_ids}
    if len(used_by_notes) > len(note_ids) and len(used_by_cards) > len(card_ids):
        return
    new = [record for record in held if not record.note_id]
    # Which of two notes keeps an id must not depend on the order of the files.
    known = sorted(filter(attrgetter("note_id"), held), key=attrgetter("deck", "guid"))
    # Anki reads an id as a time of creation, in milliseconds. Two authors who build within the
    # same second start from different ones.
    first = release * 1000 + 1 + (zlib.crc32(new[0].guid.encode()) % 1000 if new else 0)
    notes, cards = _Ids(used_by_notes, first), _Ids(used_by_cards, first)
    for record in known + new:
        note_id, own = notes.claim(record.note_id), cards.claim_all(record.cards)
        former = cards.claim_all(record.past.cards)
        if (note_id, own, former) != (record.note_id, record.cards, record.past.cards):
            record = record.revise(release) if record.revised != release else record
            past = record.past._replace(cards=former) if former else record.past
            records[record.guid] = record._replace(note_id=note_id, cards=own, past=past)


class _Ids:
    def __init__(self, used: set[int], first: int) -> None:
        self._used = used
        self._claimed = {0}
        self._fresh = self._unused(count(first))

    def claim(self, id: int) -> int:
        if id in self._claimed:
            # The first release gave the packages of one build the same ids, so this is the one
            # that most learners have.
            id = next(self._unused(count(id, _ID_STEP)) if id else self._fresh)
            self._used.add(id)
        self._claimed.add(id)
        return id

    def claim_all(self, cards: Cards) -> Cards:
        return cards and tuple([(ordinal, self.claim(id)) for ordinal, id in cards])

    def _unused(self, ids: Iterator[int]) -> Iterator[int]:
        return (id for id in ids if id not in self._used)


def top_level(deck: str) -> str:
    """In one case, as Anki compares names."""
    return deck.partition("::")[0].casefold()


def same_deck(one: str, other: str) -> bool:
    return one.casefold() == other.casefold()


def _age(record: Record) -> tuple[Any, ...]:
    return record.stamp, record.revision, record.revised, record.note_id, record


def _reconciled(older: Record, newer: Record) -> Record:
    """One record for two of the same note. The newer wins, and nothing of either past is lost."""
    has_same_text = (older.digest, older.id) == (newer.digest, newer.id)
    # A build that has not seen the older record takes the note for a new one, with a later id.
    is_later = older.stamp < newer.stamp
    is_reborn = is_later and newer.revision == 0
    has_later_id = is_later and older.revised and 0 < older.note_id < newer.note_id
    is_unedited = has_same_text and not (newer.past.checksums or newer.past.keys)
    ids = older if is_reborn or (older.revised and not newer.revised) else newer
    if is_unedited and (is_reborn or has_later_id):
        record = _succeeding(newer, older, ids)
    else:
        record = _succeeding(older, newer, ids)
        is_same = has_same_text and older.key == newer.key
        if is_reborn:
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
