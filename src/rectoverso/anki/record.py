"""What is known of one note that was built: a line of the lock."""

from operator import itemgetter
from typing import Any, NamedTuple

Cards = tuple[tuple[int, int], ...]
"""The ordinal and Anki's id of each card of a note. An id is 0 where it is not known."""
_ID = itemgetter(1)


class Past(NamedTuple):
    """What a note has had and has no longer: a learner may have skipped any number of releases."""

    decks: tuple[str, ...] = ()
    """With "" for one whose name the first release did not keep."""
    keys: tuple[str, ...] = ()
    cards: Cards = ()
    checksums: tuple[tuple[int, str], ...] = ()
    """Each with the index of its field."""
    is_partial: bool = False
    """Whether there were tags or texts that are not recorded."""


NO_PAST = Past()


class Record(NamedTuple):
    id: str
    deck: str
    guid: str
    stamp: int
    """The note's time in Anki, in seconds."""
    revised: int
    """The release that last changed this record; 0 if its package does not say."""
    revision: int
    """Counts changes to this record, also those that Anki does not stamp, such as a move."""
    digest: str
    checksums: str
    """Of each content field; empty if they are not known."""
    key: str
    note_id: int
    """Anki syncs by ids, so a note whose id changed would reach two devices as two notes."""
    cards: Cards
    is_cloze: bool = False
    is_removed: bool = False
    tags: tuple[str, ...] = ()
    """All that the author ever gave."""
    past: Past = NO_PAST
    line: str = ""
    """As it was read, so that an unchanged record costs nothing to write."""

    @property
    def ordinals(self) -> tuple[int, ...]:
        return tuple(ordinal for ordinal, _ in self.cards)

    @property
    def is_complete(self) -> bool:
        return bool(self.checksums and self.note_id) and all(map(_ID, self.cards))

    def revise(self, release: int, **changes: Any) -> "Record":
        return self._replace(revised=release, revision=self.revision + 1, line="", **changes)
