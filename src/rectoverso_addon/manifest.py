"""What a package says of its notes' past. Every released format must stay readable here."""

import hashlib
import json
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from . import limits
from .wording import Refusal

MANIFEST = "rectoverso.json"
_LOCK = "rectoverso.lock"
_DERIVED_GUID = re.compile("[0-9a-f]{20}")


class Record(NamedTuple):
    id: str
    deck: str
    is_cloze: bool
    is_removed: bool
    version: tuple[int, int]
    """Orders the packages that hold this note. It starts with a time, in seconds."""
    revision: int
    """Counts the author's changes to the note."""
    former_decks: Sequence[str]
    """An empty name stands for decks that the first release did not record."""
    tags_ever: Sequence[str] = ()
    former_checksums: Mapping[str, Sequence[str]] = {}
    """Of each field's earlier texts, by its index."""
    is_past_whole: bool = False
    has_history: bool = False
    """Whether later packages will list this one's texts and tags among the former ones."""


def parse_manifest(read: Callable[[str], bytes]) -> tuple[str, dict[str, Record]]:
    """The project's namespace, and the records by GUID."""
    document = json.loads(read(MANIFEST))
    if document["format"] == 1:
        records = dict(_first_format(document))
    elif document["format"] == 2:
        records = dict(_second_format(int(document["release"]), read(_LOCK).decode()))
    else:
        raise Refusal("too_new")
    return _name(document["namespace"]), records


def checksum(text: str) -> str:
    return text and f"{zlib.crc32(normalized(text).encode()) & 0xFFFFFF:06x}"


def normalized(text: str) -> str:
    """As Anki stores it."""
    return unicodedata.normalize("NFC", text)


def derives_from(namespace: str, guid: str, record: Record) -> bool:
    """No other project can give a note such a GUID without taking this one's namespace."""
    card, _, step = record.id.partition("/")
    seed = "\x1f".join((namespace, card, "cloze" if record.is_cloze else "standard", step))
    return hashlib.sha256(seed.encode()).hexdigest()[:20] == guid


def is_derived(guid: str) -> bool:
    """False for a GUID that the author kept from a deck made elsewhere."""
    return _DERIVED_GUID.fullmatch(guid) is not None


def _first_format(document: dict[str, Any]) -> Iterator[tuple[str, Record]]:
    for part in ("carried", "notes"):
        for guid, row in document[part].items():
            stamp, revision, _, id, _, deck, _, is_cloze, has_moved, is_removed, _ = row
            if part == "notes" or is_removed:
                version, former = (int(stamp), int(revision)), [""] if has_moved else []
                flags = bool(is_cloze), bool(is_removed)
                yield guid, Record(_name(id), _name(deck), *flags, version, version[1], former)


def _second_format(release: int, lock: str) -> Iterator[tuple[str, Record]]:
    lines = ",".join(line for line in lock.split("\n") if line.startswith("["))
    rows = json.loads(f"[{lines}]")
    for id, deck, guid, _, revised, revision, _, _, _, _, _, extra in rows:
        record = Record(
            _name(id),
            _name(deck),
            "cloze" in extra,
            "removed" in extra,
            (release, int(revised)),
            int(revision),
            [_name(name) for name in extra.get("former_decks", ())],
            [str(tag) for tag in extra.get("tags", ())],
            {index: list(sums) for index, sums in extra.get("former_checksums", {}).items()},
            "partial" not in extra,
            has_history=True,
        )
        yield _name(guid), record


def _name(value: str) -> str:
    if len(str.encode(value)) > limits.NAME_BYTES:  # fails on anything but sound text
        raise Refusal("too_large")
    return value
