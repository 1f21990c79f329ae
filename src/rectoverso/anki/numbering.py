"""Anki's ids of notes and cards, which it reads as times of creation, in milliseconds."""

import zlib
from collections.abc import Collection, Container, Iterator
from itertools import count, filterfalse

from rectoverso.anki.record import Cards, Record

_STEP = 999
"""What Anki adds, on import, to an id that is taken."""


class Numbering:
    """Gives ids that no record has."""

    def __init__(self, records: Collection[Record], release: int, seed: str) -> None:
        note_ids = [record.note_id for record in records if record.note_id]
        card_ids = [id for r in records for _, id in r.cards + r.past.cards if id]
        self._used_by_notes, self._used_by_cards = set(note_ids), set(card_ids)
        distinct = len(self._used_by_notes) + len(self._used_by_cards)
        self._records = records if distinct < len(note_ids) + len(card_ids) else ()
        self._release = release
        # Two authors who build within the same second start from different ids.
        first = release * 1000 + 1 + zlib.crc32(seed.encode()) % 1000
        self.notes = _unused(count(first), self._used_by_notes)
        self.cards = _unused(count(first), self._used_by_cards)

    def renumbered(self, published: Container[str]) -> Iterator[Record]:
        """The records that had an id of another's, each with its own. `published` ones go first.

        The first release gave the same ids to the packages of one build. Those that are chosen
        here are the ones that Anki gave to a learner who imported the packages in order.
        """
        notes, cards = _Claims(self._used_by_notes), _Claims(self._used_by_cards)
        for record in sorted(
            self._records, key=lambda r: (r.guid not in published, r.deck, r.guid)
        ):
            note_id, own = notes.claim(record.note_id), cards.claim_all(record.cards)
            past = record.past._replace(cards=cards.claim_all(record.past.cards))
            if (note_id, own, past) != (record.note_id, record.cards, record.past):
                yield record.revise(self._release, note_id=note_id, cards=own, past=past)


class _Claims:
    def __init__(self, used: set[int]) -> None:
        self._used = used
        self._claimed: set[int] = set()

    def claim(self, id: int) -> int:
        if id and id in self._claimed:
            id = next(_unused(count(id, _STEP), self._used))
            self._used.add(id)
        self._claimed.add(id)
        return id

    def claim_all(self, cards: Cards) -> Cards:
        return tuple((ordinal, self.claim(id)) for ordinal, id in cards)


def _unused(ids: Iterator[int], used: set[int]) -> Iterator[int]:
    return filterfalse(used.__contains__, ids)
