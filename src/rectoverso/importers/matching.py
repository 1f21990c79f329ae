"""Which of the cards in the sources are those of an earlier import."""

import re
from collections import Counter, deque
from collections.abc import Callable, Hashable, Sequence
from itertools import islice, pairwise

from rectoverso.core.model import Card
from rectoverso.importers.collector import Candidate
from rectoverso.importers.record import EDITION, Record
from rectoverso.importers.texts import texts_of

_NEAREST = 25
_LEAST_LIKENESS = 0.6
_LEAST_OVERLAP = 0.7

_Phrase = tuple[str, str]


def match(
    found: Sequence[Record], known: Sequence[Record], candidates: Sequence[Candidate] = ()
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
    matcher.since = {index: candidate.since for index, candidate in enumerate(candidates)}
    matcher.pair_across_editions([candidate.card for candidate in candidates])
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
