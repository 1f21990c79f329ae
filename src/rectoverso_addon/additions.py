"""New notes, cards and templates, through an import of a package written for the purpose.

Only an import keeps the author's ids, by which a sync knows two devices' notes for one.
"""

import json
import sqlite3
import tempfile
import time
import zipfile
from collections.abc import Container, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from anki.collection import Collection, ImportAnkiPackageOptions, ImportAnkiPackageRequest
from anki.decks import DeckId
from anki.errors import BackendError, BackendIOError, DBError
from anki.import_export_pb2 import IMPORT_ANKI_PACKAGE_UPDATE_CONDITION_NEVER
from anki.models import NotetypeId

from .merging import authors_tags
from .package import Note, Package, is_future, read_media
from .step import Step
from .wording import Refusal

_TABLES = {
    "col": "crt, mod, scm, ver, dty, usn, ls, conf, models, decks, dconf, tags",
    "notes": "guid, mid, mod, usn, tags, flds, sfld, csum, flags, data",
    "cards": "nid, did, ord, mod, usn, type, queue, due, ivl, factor, reps, lapses, left, odue, "
    "odid, flags, data",
    "revlog": "cid, usn, ease, ivl, lastIvl, factor, time, type",
}
# Each import overwrites these with its own.
_LEARNERS_OPTIONS = (
    "updateNotes",
    "updateNotetypes",
    "withScheduling",
    "mergeNotetypes",
    "withDeckConfigs",
)


class Addition(NamedTuple):
    note: Note
    """With only the cards to add. Anki leaves the rest of a note that it already has."""
    deck: DeckId


def outdated_types(collection: Collection, package: Package) -> list[int]:
    """Refuses a note type whose fields or templates the learner has added to or reordered."""
    outdated = []
    for id, given in package.types.items():
        if held := collection.models.get(NotetypeId(id)):
            if held["type"] != given["type"] or not all(
                _are_same(held[part], given[part]) for part in ("flds", "tmpls")
            ):
                raise Refusal("type_changed", name=held["name"])
            is_newer = held["mod"] < given["mod"] and not is_future(given["mod"])
            outdated += [id] if is_newer and _look(held) != _look(given) else []
    return outdated


def add(
    step: Step,
    additions: Mapping[str, Addition],
    types: Mapping[int, dict[str, Any]],
    outdated: Container[int],
) -> None:
    collection, types = step.collection, dict(types)
    for id, model in types.items():
        # Anki replaces a note type with one that is stamped later.
        if id not in outdated and collection.models.get(NotetypeId(id)):
            types[id] = model | {"mod": 0}
        elif is_future(model["mod"]):
            types[id] = model | {"mod": int(time.time())}
    options = {key: collection.get_config(key) for key in _LEARNERS_OPTIONS}
    with tempfile.TemporaryDirectory() as folder:
        database, path = Path(folder, "collection.anki2"), Path(folder, "additions.apkg")
        _write_database(collection, database, additions, types)
        with zipfile.ZipFile(path, "w") as archive:
            archive.write(database, database.name)
            archive.writestr("media", "{}")
        never = ImportAnkiPackageOptions(update_notes=IMPORT_ANKI_PACKAGE_UPDATE_CONDITION_NEVER)
        request = ImportAnkiPackageRequest(package_path=str(path), options=never)
        try:
            step.run(collection.import_anki_package, request)
        except (BackendIOError, DBError):
            raise
        except BackendError as failure:  # only Anki can judge a note type
            raise Refusal("damaged") from failure
    collection.models._clear_cache()
    for key, value in options.items():
        if value is None:
            step.run(collection.remove_config, key)
        else:
            step.run(collection.set_config, key, value, undoable=True)


def add_media(collection: Collection, package: Package) -> int:
    """Their names come from their content, so none ever needs replacing. Undo leaves them."""
    folder = Path(collection.media.dir())
    missing = [name for name in package.media if not (folder / name).exists()]
    for name, data in read_media(package, missing):
        collection.media.write_data(name, data)
    return len(missing)


def _are_same(held: list[dict[str, Any]], given: list[dict[str, Any]]) -> bool:
    """By id, since the learner may rename them; by name, where an old Anki dropped the ids."""
    return len(held) == len(given) and all(
        one["id"] == other["id"] if one.get("id") else one["name"] == other["name"]
        for one, other in zip(held, given, strict=True)
    )


def _look(model: dict[str, Any]) -> list[Any]:
    return [model.get("css"), *((t.get("qfmt"), t.get("afmt")) for t in model["tmpls"])]


def _write_database(
    collection: Collection,
    path: Path,
    additions: Mapping[str, Addition],
    types: Mapping[int, dict[str, Any]],
) -> None:
    blank = collection.decks.new_deck_legacy(False)
    decks = {
        id: blank | {"id": id, "name": collection.decks.name(id)}
        for id in {addition.deck for addition in additions.values()}
    }
    with closing(sqlite3.connect(path)) as database, database:
        for table, columns in _TABLES.items():
            database.execute(f"CREATE TABLE {table} (id INTEGER PRIMARY KEY, {columns})")
        database.execute("CREATE TABLE graves (usn, oid, type)")
        database.execute(
            "INSERT INTO col VALUES (1, ?, 0, 0, 11, 0, 0, 0, '{}', ?, ?, '{}', '{}')",
            (collection.crt, json.dumps(types), json.dumps(decks)),
        )
        database.executemany(
            "INSERT INTO notes VALUES (?, ?, ?, ?, -1, ?, ?, '', 0, 0, '')",
            (
                (n.id, guid, n.type, n.stamp, " ".join(authors_tags(n)), "\x1f".join(n.fields))
                for guid, (n, _) in additions.items()
            ),
        )
        database.executemany(
            "INSERT INTO cards VALUES (?, ?, ?, ?, ?, -1, 0, 0, ?, 0, 0, 0, 0, 0, 0, 0, 0, '')",
            (
                (card.id, note.id, deck, ordinal, note.stamp, card.position)
                for note, deck in additions.values()
                for ordinal, card in note.cards.items()
            ),
        )
