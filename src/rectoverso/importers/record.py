"""What was imported before, so that a later import can tell an edited card from a new one.

The decks alone cannot say whether a card differs from its source because someone edited the
card or the source, nor that a draft was deleted on purpose.
"""

import json
import re
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from rectoverso.core.diagnostic import InputError, Span
from rectoverso.core.model import Card
from rectoverso.importers.harvest import Find
from rectoverso.importers.settings import read_json
from rectoverso.importers.texts import texts_of
from rectoverso.workspace import files
from rectoverso.workspace.attachments import fingerprint

NAME = "imported.json"
EDITION = "2"
"""Raise it in a release whose readers make other text of the same source."""

_KEPT_CHARACTERS = 160
_NEAREST = 25
_LEAST_LIKENESS = 0.6
_LEAST_OVERLAP = 0.7

_MARKUP = re.compile(r"</?(?:br|[biu])>|\*\*|[\s\\$]")

_Phrase = tuple[str, str]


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
    scope: str = ""
    """`file` if the key holds in its file alone, as the ids of a table's rows do."""
    edition: str = "1"
    """That of the readers that gave the digest."""
    reread: str = ""
    """`yes` if the card still has the text that earlier readers made of the same source."""


def describe(card: Card, key: str, file: str, deck: str, scope: str = "") -> Record:
    texts = [" ".join(value.split()) for value in texts_of(card)]
    digest = fingerprint(repr((texts, card.inverted, sorted(card.tags))).encode(errors="replace"))
    question, answer = map(_abridged, (texts[0], " ".join(texts[1:])))
    id = card.id.value if card.id else ""
    # With its folder, to tell two courses' notes.md apart; without the rest, which may move.
    place = "/".join(Path(file).absolute().parts[-2:]) if file else ""
    return Record(id, key, place, deck, digest[:16], question, answer, scope, EDITION)


def adds_nothing(new: Card, old: Card) -> bool:
    """Whether each of its texts is one of the old card's, but for markup."""

    def wordings(card: Card) -> set[str]:
        return {_MARKUP.sub("", text) for text in texts_of(card)}

    is_alike = (new.inverted, set(new.tags)) == (old.inverted, set(old.tags))
    return is_alike and wordings(new) <= wordings(old)


def read_records(path: Path, data: bytes) -> list[Record]:
    source = files.decode(files.display_name(path), data)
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


def match(
    found: Sequence[Record], known: Sequence[Record], finds: Sequence[Find] = ()
) -> dict[int, int]:
    """For each card found that was there before, its place among the known ones."""
    matcher = _Matcher(found, known)
    matcher.pair(lambda r: r.key and (r.key, r.digest, r.file))
    matcher.pair(lambda r: r.key and (r.key, r.file))
    matcher.pair(lambda r: r.key and (r.key, r.digest))
    matcher.pair(lambda r: r.key, _share_a_scope)
    matcher.pair(lambda r: (r.file, r.digest))
    matcher.pair(lambda r: r.digest)
    matcher.pair(lambda r: (r.deck, r.question))
    matcher.follow_moves()
    matcher.pair(lambda r: r.key and (r.key, r.file))
    matcher.pair(lambda r: (r.file, r.question))
    # What an edition made of a syntax that it did not know was a draft, and not this card.
    matcher.since = {index: find.since for index, find in enumerate(finds)}
    matcher.pair_across_editions([find.card for find in finds])
    # A card that left a file when one much like it came is that card, reworded.
    matcher.pair(lambda r: r.file, _likeness)
    return matcher.pairs


class _Matcher:
    def __init__(self, found: Sequence[Record], known: Sequence[Record]) -> None:
        self.found = found
        self.known = known
        self.pairs: dict[int, int] = {}
        self.since: dict[int, str] = {}
        self._free = dict.fromkeys(range(len(known)))

    def follow_moves(self) -> None:
        """A file that holds half the cards of a file that is gone is that file, moved."""
        present = {record.file for record in self.found}
        sizes = Counter(record.file for record in self.known)
        shared = Counter((self.known[k].file, self.found[f].file) for f, k in self.pairs.items())
        moves = {
            old: new
            for (old, new), count in shared.items()
            if old and old not in present and 2 * count >= sizes[old]
        }
        self.known = [
            record._replace(file=moves.get(record.file, record.file)) for record in self.known
        ]

    def pair_across_editions(self, cards: Sequence[Card]) -> None:
        """Other readers may have cut the same passage elsewhere, or given it another question."""
        holders: dict[tuple[str, _Phrase], list[int]] = {}
        sizes = {}
        for index in self._free:
            if (old := self.known[index]).edition != EDITION:
                sizes[index] = len(phrases := _phrases(old.answer or old.question))
                for phrase in phrases:
                    holders.setdefault((old.file, phrase), []).append(index)
        scores = []
        for index, card in enumerate(cards if holders else ()):
            if index in self.pairs:
                continue
            record, phrases = self.found[index], _phrases(" ".join(texts_of(card)))
            near = (holders.get((record.file, phrase), [])[:_NEAREST] for phrase in phrases)
            for other, count in Counter(i for some in near for i in some).items():
                overlap = count / min(sizes[other], len(phrases))
                if overlap >= _LEAST_OVERLAP and self._may_be_same(index, other):
                    scores.append((overlap + _likeness(record, self.known[other]), index, other))
        for _, index, other in sorted(scores, reverse=True):
            if index not in self.pairs and other in self._free:
                self.pairs[index] = other
                del self._free[other]

    def pair(
        self,
        trait: Callable[[Record], Hashable],
        likeness: Callable[[Record, Record], float] = lambda one, other: 1,
    ) -> None:
        waiting: dict[Hashable, deque[int]] = {}
        for index in self._free:
            if value := trait(self.known[index]):
                waiting.setdefault(value, deque()).append(index)
        for index, record in enumerate(self.found if waiting else ()):
            if index in self.pairs or not (queue := waiting.get(trait(record))):
                continue
            near = (i for i in islice(queue, _NEAREST) if self._may_be_same(index, i))
            scores = {other: likeness(record, self.known[other]) for other in near}
            best = max(scores, key=scores.__getitem__, default=None)
            if best is not None and scores[best] >= _LEAST_LIKENESS:
                self.pairs[index] = best
                queue.remove(best)
                del self._free[best]

    def _may_be_same(self, found: int, known: int) -> bool:
        one, other = self.found[found], self.known[known]
        keys_agree = one.key == other.key or not one.key or not other.key
        return keys_agree and other.edition >= self.since.get(found, "")


def _share_a_scope(found: Record, known: Record) -> bool:
    """A card without a record has only its deck to tell where it came from."""
    return not (found.scope or known.scope) or (not known.file and found.deck == known.deck)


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


def _phrases(text: str) -> set[_Phrase]:
    return set(pairwise(re.findall(r"[^\W_]+", text.lower())))


def _abridged(text: str) -> str:
    """The end, because drafts start with their heading; a mark tells long texts apart."""
    if len(text) <= _KEPT_CHARACTERS:
        return text
    return f"{fingerprint(text.encode(errors='replace'))[:8]}…{text[-_KEPT_CHARACTERS:]}"
