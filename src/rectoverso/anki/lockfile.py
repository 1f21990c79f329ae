"""The ledger as text: `rectoverso.lock`, in a project and in each of its packages.

Each line is a JSON value that stands alone, in any order and any number of times. So whatever a
merge leaves, conflict markers included, reads as the history of both sides.
"""

import json
from collections.abc import Iterator
from functools import lru_cache
from json.encoder import encode_basestring as _quoted
from typing import Any, NamedTuple

from rectoverso.anki.ledger import Ledger, Stamp, add_record, add_stamp
from rectoverso.anki.record import NO_PAST, Cards, Past, Record
from rectoverso.core.resources import template

FORMAT = 2

_PASSED_OVER = ("#", "<<<<<<<", "|||||||", "=======", ">>>>>>>")
_COLUMNS = [str, str, str, int, int, int, str, str, str, int, list, dict]
_decode = json.JSONDecoder().raw_decode
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class Lock(NamedTuple):
    namespaces: dict[str, int]
    """Each with the number of its line. There are two after a merge of two projects."""
    ledger: Ledger


class BadLine(ValueError):
    def __init__(self, reason: str, number: int) -> None:
        super().__init__(reason)
        self.number = number


class Reader:
    """A project's packages repeat the lines of its lock, and each is parsed only once."""

    def __init__(self) -> None:
        self._records: dict[str, Record] = {}
        self._shared: dict[Any, Any] = {}
        self._latest: tuple[str, Lock] | None = None

    def read(self, text: str) -> Lock:
        """Raises BadLine. The result may be shared, and must not be changed."""
        if self._latest and self._latest[0] == text:
            return self._latest[1]
        lock = Lock({}, Ledger({}, {}, {}))
        lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        for number, line in enumerate(map(str.strip, lines), 1):
            if record := self._records.get(line):
                add_record(lock.ledger.records, record)
            elif line and not line.startswith(_PASSED_OVER):
                try:
                    self._read_line(line, number, lock)
                except BadLine:
                    raise
                except (ValueError, TypeError, AttributeError, RecursionError, OverflowError):
                    raise BadLine("a line of its history is damaged", number) from None
        self._latest = text, lock
        return lock

    def _read_line(self, line: str, number: int, lock: Lock) -> None:
        value, end = _decode(line)
        if end < len(line):
            raise ValueError(line)
        if type(value) is list:
            self._records[line] = record = self._record(value, line)
            add_record(lock.ledger.records, record)
            return
        match value:
            case {"format": int(found), "namespace": str(namespace)} if found == FORMAT:
                lock.namespaces[namespace] = number
            case {"format": int(found)} if found > FORMAT:
                raise BadLine("a later version of Rectoverso made it", number)
            case {"type": int(id), "stamp": int(time), "digest": str(digest)}:
                add_stamp(lock.ledger.types, id, Stamp(time, digest))
            case {"deck": str(name), "stamp": int(time), "digest": str(digest)}:
                add_stamp(lock.ledger.decks, name, Stamp(time, digest))
            case _:
                raise ValueError(line)

    def _record(self, row: list[Any], line: str) -> Record:
        if list(map(type, row)) != _COLUMNS:
            raise ValueError(line)
        more = row.pop()
        tags = _texts(more.pop("tags")) if "tags" in more else ()
        # Most notes have the same deck and tags as many others.
        row[1], row[10] = self._shared.setdefault(row[1], row[1]), _cards(row[10])
        row += bool(more.pop("cloze", False)), bool(more.pop("removed", False))
        row += self._shared.setdefault(tags, tags), _past(more) if more else NO_PAST, line
        return checked(Record._make(row))


def checked(record: Record) -> Record:
    """Raises ValueError for one that Anki's database could not hold."""
    bits = abs(record.stamp) | abs(record.note_id)
    for ordinal, id in record.cards + record.past.cards:
        bits |= abs(ordinal) | abs(id)
    if bits >> 62 or not record.key.isprintable():
        raise ValueError(record.guid)
    return record


def to_bytes(namespace: str, ledger: Ledger) -> bytes:
    notes = sorted(record.line or _line(record) for record in ledger.records.values())
    lines = [*template("project/lock").splitlines(), *_opening(namespace, ledger), *notes, ""]
    return "\n".join(lines).encode(errors="backslashreplace")


def with_line(record: Record) -> Record:
    """For a record that will be written more than once."""
    return Record._make((*record[:-1], _line(record)))


def _opening(namespace: str, ledger: Ledger) -> Iterator[str]:
    yield _encode({"format": FORMAT, "namespace": namespace})
    for kind, stamps in (("type", ledger.types), ("deck", ledger.decks)):
        for key, (time, digest) in sorted(stamps.items()):
            yield _encode({kind: key, "stamp": time, "digest": digest})


def _line(record: Record) -> str:
    """Written out, since a JSON encoder takes longer to start than to write so short a value."""
    id, deck, guid, stamp, revised, revision, digest, checksums, key, note_id, cards = record[:11]
    pairs = ",".join([f"[{ordinal},{card_id}]" for ordinal, card_id in cards])
    return (
        f"[{_quoted(id)},{_quoted(deck)},{_quoted(guid)},{stamp},{revised},{revision},"
        f"{_quoted(digest)},{_quoted(checksums)},{_quoted(key)},{note_id},[{pairs}],"
        f"{_more(record.is_cloze, record.is_removed, record.tags, record.past)}]"
    )


@lru_cache(maxsize=1024)
def _more(is_cloze: bool, is_removed: bool, tags: tuple[str, ...], past: Past) -> str:
    checksums: dict[int, list[str]] = {}
    for field, checksum in past.checksums:
        checksums.setdefault(field, []).append(checksum)
    more = {
        "cloze": is_cloze,
        "removed": is_removed,
        "tags": tags,
        "former_decks": past.decks,
        "former_keys": past.keys,
        "former_cards": past.cards,
        "former_checksums": checksums,
        "partial": past.is_partial,
    }
    return _encode({name: value for name, value in more.items() if value})


def _past(more: dict[str, Any]) -> Past:
    fields = more.get("former_checksums", {}).items()
    return Past(
        _texts(more.get("former_decks", ())),
        _texts(more.get("former_keys", ())),
        _cards(more.get("former_cards", ())),
        tuple((int(field), checksum) for field, found in fields for checksum in _texts(found)),
        bool(more.get("partial")),
    )


def _cards(pairs: list[Any]) -> Cards:
    return tuple([(int(ordinal), int(id)) for ordinal, id in pairs])


def _texts(values: list[Any]) -> tuple[str, ...]:
    return tuple(map(str, values))
