"""Reading a package of any of Anki's three generations, ours or not."""

import json
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, NamedTuple

from rectoverso.core import limits
from rectoverso.core.diagnostic import InputError
from rectoverso.workspace import files

MANIFEST = "rectoverso.json"
"""The entry that marks a package as ours."""

# Newest first: a current package keeps a one-note decoy under the oldest name.
_COLLECTIONS = ("collection.anki21b", "collection.anki21", "collection.anki2")


class StoredType(NamedTuple):
    id: int
    name: str
    is_cloze: bool
    fields: tuple[str, ...]
    templates: tuple[tuple[str, str], ...]
    """The front and the back of each."""
    stamp: int
    preamble: str = ""
    """The LaTeX that Anki puts before each `[latex]`."""


class StoredNote(NamedTuple):
    guid: str
    type: StoredType
    fields: dict[str, str]
    tags: tuple[str, ...]
    stamp: int
    deck: str
    """That of its first card."""
    ordinals: tuple[int, ...]
    id: int = 0
    card_ids: tuple[int, ...] = ()
    """One for each ordinal."""


class Collection(NamedTuple):
    notes: list[StoredNote]
    """In the order in which they were made or, in a package of ours, in that of the decks."""
    descriptions: dict[str, str]


class StoredPackage:
    """Reads only what is asked for. Any failure is an InputError."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._budget = limits.UNPACKED_BYTES
        with self._reporting():
            self._archive = zipfile.ZipFile(path)
        self._entries = set(self._archive.namelist())
        self._collection_name = next((n for n in _COLLECTIONS if n in self._entries), "")
        self._is_current = self._collection_name == _COLLECTIONS[0]
        if not self._collection_name:
            self.close()
            raise self._failure("it holds no collection")

    def close(self) -> None:
        self._archive.close()

    def entry(self, name: str) -> bytes | None:
        """A file of the archive that is not Anki's own."""
        return self._unpack(name, is_zstd=False) if name in self._entries else None

    @cached_property
    def collection(self) -> Collection:
        data = bytearray(self._unpack(self._collection_name, self._is_current))
        with self._reporting(), closing(sqlite3.connect(":memory:")) as database:
            data[18:20] = b"\1\1"  # SQLite opens no write-ahead database in memory
            database.deserialize(data)
            database.create_collation("unicase", lambda a, b: (a > b) - (a < b))
            database.text_factory = lambda text: text.decode(errors="replace")
            # A view could compute rows without end.
            if database.execute("SELECT 1 FROM sqlite_master WHERE type = 'view'").fetchone():
                raise ValueError("its database is not Anki's")
            return _read_collection(database, is_ours=MANIFEST in self._entries)

    @cached_property
    def media_names(self) -> dict[str, str]:
        """The archive's entry for each name. A name may be anything: never use it as a path."""
        if "media" not in self._entries:
            return {}
        listing = self._unpack("media", self._is_current)
        with self._reporting():
            if not self._is_current:
                entries = {str(name): entry for entry, name in json.loads(listing or "{}").items()}
            else:
                names = (_text(message, 1) for message in _protobuf(listing, 1))
                entries = {name: str(index) for index, name in enumerate(names)}
        return {name: entry for name, entry in entries.items() if entry in self._entries}

    def medium(self, name: str) -> bytes:
        return self._unpack(self.media_names[name], self._is_current)

    def _unpack(self, name: str, is_zstd: bool) -> bytes:
        with self._reporting(), self._archive.open(name) as packed:
            if is_zstd:
                return self._decompress(packed)
            self._spend(self._archive.getinfo(name).file_size)
            return packed.read()

    def _decompress(self, packed: IO[bytes]) -> bytes:
        import zstandard

        chunks = []
        try:
            for chunk in zstandard.ZstdDecompressor().read_to_iter(packed):
                self._spend(len(chunk))
                chunks.append(chunk)
        except zstandard.ZstdError as failure:
            raise ValueError(failure) from failure
        return b"".join(chunks)

    def _spend(self, size: int) -> None:
        self._budget -= size
        if self._budget < 0:
            message = f"this package unpacks to more than {limits.UNPACKED_BYTES // 2**20} MB"
            raise InputError("limit", message, files.span_of(self.path))

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as failure:
            raise self._failure(failure.strerror or str(failure)) from failure
        except (zipfile.BadZipFile, zlib.error, sqlite3.Error, EOFError, RuntimeError) as failure:
            raise self._failure(str(failure)) from failure
        except (ValueError, LookupError, TypeError, AttributeError, MemoryError) as failure:
            raise self._failure(f"it is damaged ({failure})") from failure

    def _failure(self, reason: str) -> InputError:
        message = f"cannot read this package: {reason}"
        return InputError("unreadable-package", message, files.span_of(self.path))


def _read_collection(database: sqlite3.Connection, is_ours: bool) -> Collection:
    has_tables = database.execute("SELECT 1 FROM sqlite_master WHERE name = 'notetypes'").fetchone()
    types, decks = _from_tables(database) if has_tables else _from_json(database)
    cards: dict[int, list[tuple[int, int, int]]] = {}
    query = "SELECT nid, ord, did, odid, id FROM cards ORDER BY due"
    for note_id, ordinal, deck, home, id in database.execute(query):
        cards.setdefault(note_id, []).append((int(ordinal), home or deck, int(id)))
    notes = []
    query = "SELECT id, guid, mid, mod, tags, flds FROM notes ORDER BY id"
    for note_id, guid, type_id, stamp, tags, values in database.execute(query):
        kind, own = types[type_id], sorted(cards.get(note_id, ()))
        deck_name = decks[own[0][1]][0] if own and own[0][1] in decks else "Default"
        fields = dict(zip(kind.fields, values.split("\x1f"), strict=False))
        ordinals, ids = tuple(card[0] for card in own), tuple(card[2] for card in own)
        held = fields, tuple(tags.split()), int(stamp), deck_name, ordinals
        notes.append(StoredNote(str(guid), kind, *held, int(note_id), ids))
    if is_ours:
        positions = {note_id: position for position, note_id in enumerate(cards)}
        notes.sort(key=lambda note: positions.get(note.id, 0))
    return Collection(notes, dict(decks.values()))


_Definitions = tuple[dict[int, StoredType], dict[int, tuple[str, str]]]


def _from_json(database: sqlite3.Connection) -> _Definitions:
    models, decks = map(json.loads, database.execute("SELECT models, decks FROM col").fetchone())
    types = {
        int(id): StoredType(
            int(id),
            str(model["name"]),
            model.get("type") == 1,
            tuple(str(field["name"]) for field in model["flds"]),
            tuple((str(card["qfmt"]), str(card["afmt"])) for card in model["tmpls"]),
            int(model.get("mod", 0)),
            str(model.get("latexPre", "")),
        )
        for id, model in models.items()
    }
    return types, {int(id): (str(d["name"]), str(d.get("desc", ""))) for id, d in decks.items()}


def _from_tables(database: sqlite3.Connection) -> _Definitions:
    types = {}
    query = "SELECT id, name, mtime_secs, config FROM notetypes"
    for id, name, stamp, config in database.execute(query).fetchall():
        fields = database.execute("SELECT name FROM fields WHERE ntid = ? ORDER BY ord", (id,))
        cards = database.execute("SELECT config FROM templates WHERE ntid = ? ORDER BY ord", (id,))
        templates = tuple((_text(card, 1), _text(card, 2)) for (card,) in cards)
        is_cloze = b"\1" in _protobuf(config, 1)
        names = tuple(field for (field,) in fields)
        types[id] = StoredType(id, name, is_cloze, names, templates, stamp, _text(config, 5))
    decks = {
        id: (name.replace("\x1f", "::"), _text(b"".join(_protobuf(kind, 1)), 4))
        for id, name, kind in database.execute("SELECT id, name, kind FROM decks")
    }
    return types, decks


def _text(message: bytes, number: int) -> str:
    return b"".join(_protobuf(message, number)).decode(errors="replace")


def _protobuf(message: bytes, number: int) -> Iterator[bytes]:
    """The raw values of one field. Anki's schemas are AGPL, and five fields need no library."""
    position = 0

    def varint() -> int:
        nonlocal position
        value = 0
        for shift in range(0, 70, 7):
            value |= (message[position] & 0x7F) << shift
            position += 1
            if message[position - 1] < 0x80:
                break
        return value

    while position < len(message):
        field, wire_type = divmod(varint(), 8)
        start = position
        if wire_type == 0:
            varint()
        else:
            size = varint() if wire_type == 2 else {1: 8, 5: 4}[wire_type]
            start, position = position, position + size
        if field == number:
            yield message[start:position]
