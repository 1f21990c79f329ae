"""The learner's notes and cards, read in bulk: no search of Anki's finds a GUID."""

from collections.abc import Container
from typing import NamedTuple

from anki.cards import CardId
from anki.collection import Collection
from anki.decks import DeckId
from anki.notes import NoteId


class HeldCard(NamedTuple):
    id: CardId
    ordinal: int
    home: DeckId
    """Where it returns from a filtered deck."""
    is_filtered: bool
    is_suspended: bool
    data: str


class HeldNote(NamedTuple):
    id: NoteId
    guid: str
    type: int
    stamp: int
    fields: list[str]
    tags: list[str]
    cards: list[HeldCard]


def held_ids(collection: Collection, guids: Container[str]) -> dict[int, str]:
    """Each note's GUID by its id: a GUID may occur twice."""
    assert collection.db
    return {
        id: guid for id, guid in collection.db.all("SELECT id, guid FROM notes") if guid in guids
    }


def held_notes(collection: Collection, guids: Container[str]) -> list[HeldNote]:
    database = collection.db
    assert database
    listed = ",".join(map(str, held_ids(collection, guids)))
    notes = {
        id: HeldNote(id, guid, type, stamp, fields.split("\x1f"), tags.split(), [])
        for id, guid, type, stamp, fields, tags in database.all(
            f"SELECT id, guid, mid, mod, flds, tags FROM notes WHERE id IN ({listed})"
        )
    }
    for id, note, ordinal, deck, home, queue, data in database.all(
        f"SELECT id, nid, ord, did, odid, queue, data FROM cards WHERE nid IN ({listed})"
    ):
        notes[note].cards.append(HeldCard(id, ordinal, home or deck, home != 0, queue == -1, data))
    return list(notes.values())
