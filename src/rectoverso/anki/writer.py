"""Notes to the bytes of a package. The same input always gives the same bytes.

genanki supplies the schema, the note types and the decks. The rows and the archive are written
here: its own writer stamps all notes alike, leaks a temporary file and is quadratic in decks.
"""

import functools
import hashlib
import io
import json
import sqlite3
import sys
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import chain, islice
from typing import Any, NamedTuple

from rectoverso.anki import notetypes
from rectoverso.anki.ledger import Ledger
from rectoverso.anki.notetypes import NOTE_TYPES, NoteType
from rectoverso.anki.record import Record
from rectoverso.anki.searches import Description
from rectoverso.core.model import Note
from rectoverso.core.workers import meanwhile

# genanki takes `cached_property` from a backport that imports asyncio: an eighth of a small build.
_backport = sys.modules.setdefault("cached_property", functools)
import genanki  # noqa: E402

if _backport is functools:
    del sys.modules["cached_property"]

_DEFAULT_DECK = 1
# They serve syncing and reviews, not an import, and would be a fifth of the time of writing.
_UNUSED_INDEXES = ("ix_notes_usn", "ix_notes_csum", "ix_cards_usn", "ix_cards_sched")
_ROWS_A_STATEMENT = 64
_ALREADY_COMPRESSED = (".avif", ".gif", ".jpeg", ".jpg", ".m4a", ".mp3", ".ogg", ".png", ".webp")

_Row = tuple[int | str, ...]


class Package(NamedTuple):
    notes: Sequence[Note]
    ledger: Ledger
    descriptions: Mapping[str, Description]
    """Of every deck of the package, parents included, by name."""
    media: Mapping[str, bytes]
    manifest: Mapping[str, bytes]
    """The entries that are not Anki's."""


def to_bytes(package: Package) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        # zlib lets other threads run, so all the rest is packed while the collection is made.
        with meanwhile(lambda: _add_the_rest(archive, package)):
            collection = _collection(package)
        _add(archive, "collection.anki2", collection)
    return buffer.getvalue()


def _add_the_rest(archive: zipfile.ZipFile, package: Package) -> None:
    for entry, data in package.manifest.items():
        _add(archive, entry, data)
    names = dict(enumerate(sorted(package.media)))
    _add(archive, "media", json.dumps(names).encode())
    for index, name in names.items():
        _add(archive, str(index), package.media[name], name.endswith(_ALREADY_COMPRESSED))


def _add(archive: zipfile.ZipFile, entry: str, data: bytes, is_dense: bool = False) -> None:
    info = zipfile.ZipInfo(entry)  # dated 1980
    info.create_system, info.external_attr = 3, 0o644 << 16
    method = zipfile.ZIP_STORED if is_dense else zipfile.ZIP_DEFLATED
    archive.writestr(info, data, method, compresslevel=1)


def _collection(package: Package) -> bytes:
    deck_ids = {name: _deck_id(name) for name in package.descriptions}
    with closing(sqlite3.connect(":memory:")) as database:
        genanki.Package([]).write_to_db(database.cursor(), 0, None)
        for index in _UNUSED_INDEXES:
            database.execute(f"DROP INDEX {index}")
        decks = json.loads(database.execute("SELECT decks FROM col").fetchone()[0])
        for name, id in deck_ids.items():
            decks[str(id)] = _deck(id, name, package.descriptions[name])
        used = {notetypes.type_of(note.content).id for note in package.notes}
        models = {
            str(kind.id): _model(kind).to_json(package.ledger.types[kind.id].time, _DEFAULT_DECK)
            for kind in NOTE_TYPES
            if kind.id in used
        }
        database.execute(
            "UPDATE col SET decks=?, models=?", (json.dumps(decks), json.dumps(models))
        )
        database.commit()
        # From here on it lies in one block of memory, which is then serialised without a copy.
        database.deserialize(database.serialize())
        records = [package.ledger.records[note.guid] for note in package.notes]
        notes = map(_note_row, package.notes, records)
        _insert(database, "notes", "(?,?,?,?,-1,?,?,'',0,0,'')", notes)
        cards = _card_rows(package.notes, records, deck_ids)
        _insert(database, "cards", "(?,?,?,?,?,-1,0,0,?,0,0,0,0,0,0,0,0,'')", cards)
        database.commit()
        return database.serialize()


def _insert(database: sqlite3.Connection, table: str, form: str, rows: Iterator[_Row]) -> None:
    """Many rows a statement, which takes a third less time than `executemany`."""
    while batch := list(islice(rows, _ROWS_A_STATEMENT)):
        forms = ",".join([form] * len(batch))
        database.execute(f"INSERT INTO {table} VALUES {forms}", [*chain(*batch)])


def _note_row(note: Note, record: Record) -> _Row:
    content = note.content
    fields = "\x1f".join(notetypes.fields(content, note.id, record.key))
    tags = f" {' '.join(content.tags)} " if content.tags else ""
    return record.note_id, note.guid, notetypes.type_of(content).id, record.stamp, tags, fields


def _card_rows(
    notes: Sequence[Note], records: Sequence[Record], deck_ids: Mapping[str, int]
) -> Iterator[_Row]:
    for position, (note, record) in enumerate(zip(notes, records, strict=True), 1):
        for ordinal, id in record.cards:
            yield id, record.note_id, deck_ids[note.deck], ordinal, record.stamp, position


def _deck(id: int, name: str, description: Description) -> Any:
    if not description.is_always_shown:
        return genanki.Deck(id, name, description.html).to_json()
    # Anki shows only Markdown beside an empty deck. To Markdown, a block on one line stays HTML.
    block = f"<div>{description.html}</div>".replace("\n", "&#10;")
    return genanki.Deck(id, name, block).to_json() | {"md": True}


def _deck_id(name: str) -> int:
    if name.casefold() == "default":
        return _DEFAULT_DECK
    return 2**40 + int(hashlib.sha256(name.casefold().encode()).hexdigest()[:10], 16)


def _model(kind: NoteType) -> Any:
    return genanki.Model(
        kind.id,
        kind.name,
        # With an id of its own, a field or a template survives being renamed by the learner.
        fields=[{"name": name, "id": kind.id + 1 + i} for i, name in enumerate(kind.fields)],
        templates=[
            {"name": t.name, "id": kind.id + 51 + i, "qfmt": t.front, "afmt": t.back}
            for i, t in enumerate(kind.templates)
        ],
        css=kind.css,
        model_type=genanki.Model.CLOZE if kind.is_cloze else genanki.Model.FRONT_BACK,
    )
