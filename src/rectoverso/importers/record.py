"""What was imported before, so that a later import can tell an edited card from a new one.

The decks alone cannot say whether a card differs from its source because someone edited the
card or the source, nor that a draft was deleted on purpose.
"""

import json
import re
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from rectoverso.core.diagnostic import InputError, Span
from rectoverso.core.model import Card
from rectoverso.importers.document import read_json
from rectoverso.importers.harvest import texts_of
from rectoverso.workspace import files
from rectoverso.workspace.attachments import fingerprint

NAME = "imported.json"
_KEPT_CHARACTERS = 160
_NEAREST = 25
_LEAST_LIKENESS = 0.6


class Record(NamedTuple):
    id: str
    key: str
    """The GUID or the id that the source itself gave the card, if any."""
    file: str
    deck: str
    digest: str
    question: str
    answer: str
    """Both are cut short: they only serve to recognise the card once its source has changed."""


def describe(card: Card, key: str, file: str, deck: str) -> Record:
    texts = [" ".join(value.split()) for value in texts_of(card)]
    digest = fingerprint(repr((texts, card.inverted, sorted(card.tags))).encode(errors="replace"))
    question, answer = map(_abridged, (texts[0], " ".join(texts[1:])))
    id = card.id.value if card.id else ""
    # With its folder, to tell two courses' notes.md apart; without the rest, which may move.
    place = "/".join(Path(file).absolute().parts[-2:]) if file else ""
    return Record(id, key, place, deck, digest[:16], question, answer)


def read_records(path: Path) -> list[Record]:
    if not files.is_file(path):
        return []
    source = files.decode(files.display_name(path), files.read_bytes(path, 2**30))
    try:
        records = [Record(**fields) for fields in read_json(source)]
        if all(isinstance(value, str) for record in records for value in record):
            return records
    except (TypeError, InputError):
        pass
    hint = "restore it from version control; or delete it, and deleted cards will come back"
    message = "this record of earlier imports is damaged"
    raise InputError("bad-settings", message, Span(source.name), hint)


def records_bytes(records: Iterable[Record]) -> bytes:
    """One line a card, so that version control can merge two imports."""
    lines = (json.dumps(record._asdict(), ensure_ascii=False) for record in records)
    return ("[\n" + ",\n".join(lines) + "\n]\n").encode(errors="replace")


def match(found: Sequence[Record], known: Sequence[Record]) -> dict[int, int]:
    """For each card found that was there before, its place among the known ones."""
    matcher = _Matcher(found, known)
    matcher.pair(lambda r: r.key and (r.key, r.digest))
    matcher.pair(lambda r: r.key)
    matcher.pair(lambda r: (r.file, r.digest))
    matcher.pair(lambda r: r.digest)
    matcher.pair(lambda r: (r.deck, r.question))
    matcher.follow_moves()
    matcher.pair(lambda r: (r.file, r.question))
    matcher.pair_alike()
    return matcher.pairs


class _Matcher:
    def __init__(self, found: Sequence[Record], known: Sequence[Record]) -> None:
        self.found = found
        self.known = known
        self.pairs: dict[int, int] = {}
        self._free = dict.fromkeys(range(len(known)))

    def pair(self, trait: Callable[[Record], Hashable]) -> None:
        self._pair(trait, lambda one, other: 1)

    def follow_moves(self) -> None:
        """A file that holds the cards of a file that is gone is that file, moved."""
        present = {record.file for record in self.found}
        pairs = (
            (self.found[one].file, self.known[other].file) for one, other in self.pairs.items()
        )
        moves = {old: new for new, old in pairs if old and old not in present}
        self.known = [
            record._replace(file=moves.get(record.file, record.file)) for record in self.known
        ]

    def pair_alike(self) -> None:
        """A card that left a file when one much like it came is that card, reworded."""
        self._pair(lambda record: record.file, _likeness)

    def _pair(
        self, trait: Callable[[Record], Hashable], likeness: Callable[[Record, Record], float]
    ) -> None:
        waiting: dict[Hashable, deque[int]] = {}
        for index in self._free:
            if value := trait(self.known[index]):
                waiting.setdefault(value, deque()).append(index)
        for index, record in enumerate(self.found if waiting else ()):
            if index in self.pairs or not (queue := waiting.get(trait(record))):
                continue
            near = (i for i in islice(queue, _NEAREST) if _may_be_same(record, self.known[i]))
            scores = {other: likeness(record, self.known[other]) for other in near}
            best = max(scores, key=scores.__getitem__, default=None)
            if best is not None and scores[best] >= _LEAST_LIKENESS:
                self.pairs[index] = best
                queue.remove(best)
                del self._free[best]


def _may_be_same(one: Record, other: Record) -> bool:
    return one.key == other.key or not one.key or not other.key


def _likeness(one: Record, other: Record) -> float:
    if not one.answer or not other.answer:
        return _shared(one.question, other.question)
    if one.answer == other.answer and len(one.answer) > 12:
        return 1
    return (_shared(one.question, other.question) + _shared(one.answer, other.answer)) / 2


def _shared(one: str, other: str) -> float:
    """Of the words and signs of two texts, the share that both have."""
    first, second = (set(re.findall(r"\w+|[-+=<>]", text.lower())) for text in (one, other))
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def _abridged(text: str) -> str:
    """The end, because drafts start with their heading; a mark tells long texts apart."""
    if len(text) <= _KEPT_CHARACTERS:
        return text
    return f"{fingerprint(text.encode(errors='replace'))[:8]}…{text[-_KEPT_CHARACTERS:]}"
