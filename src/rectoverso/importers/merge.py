"""Bringing what was found into the project: new cards are added, and nothing else is touched."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from rectoverso.core import ids
from rectoverso.core.diagnostic import warning
from rectoverso.core.model import Card, Deck, Text
from rectoverso.importers import language, record
from rectoverso.importers.collector import DRAFT_TAG, Candidate, Collector
from rectoverso.importers.destination import Destination, ExistingCard
from rectoverso.importers.earlier_drafts import EarlierDrafts
from rectoverso.importers.matching import match
from rectoverso.importers.record import Record
from rectoverso.importers.texts import file_stem, texts_of
from rectoverso.workspace import files
from rectoverso.workspace.project import IMPORT_RECORD

_CHANGED = "source-changed"
_CARDS_THAT_TELL_A_LANGUAGE = 200
_RECORD_BYTES = 2**30


class Merge:
    def __init__(self, collector: Collector, destination: Destination) -> None:
        self.collector = collector
        self.destination = destination
        self.added: list[Card] = []
        self.reread: list[str] = []
        self.outcomes: Counter[str] = Counter()
        self._path = destination.root / IMPORT_RECORD
        data = destination.read(self._path, _RECORD_BYTES)
        # With every deck gone, the author is starting again.
        has_records = data is not None and destination.cards
        self._stored = record.read_records(self._path, data or b"") if has_records else []
        names = {candidate.span.file for candidate in collector.candidates}
        self._files = {name: record.source_path(name, destination.root) for name in names}
        self._earlier = record.relocated(self._stored, {*self._files.values()}, destination.root)
        self._records = list(self._earlier)
        self._keys_found = {_key(candidate.card) for candidate in collector.candidates}
        self._local_ids: set[tuple[str, str]] = set()
        self._old_notes: dict[str, ExistingCard | None] = {}
        """By GUID, what is left of each note that an earlier edition imported."""
        self._existing = self._cards_by_record()
        self._old_drafts = EarlierDrafts(
            (known, existing.card if (existing := self._existing.get(index)) else None)
            for index, known in enumerate(self._earlier)
            if known.edition != record.EDITION
        )
        in_use = (existing.card.id.value for existing in destination.cards if existing.card.id)
        self._ids = ids.Taken([*in_use, *(known.id for known in self._earlier)])
        self._guids = {destination.guid(existing.card) for existing in destination.cards}

    def run(self) -> None:
        described = list(self._without_repeats())
        candidates, found = [candidate for candidate, _ in described], [own for _, own in described]
        pairs = match(found, self._records, candidates)
        neighbours = {existing.deck.name: existing for existing in self.destination.cards}
        new: dict[tuple[Deck, str], list[Card]] = {}
        for index, candidate in enumerate(candidates):
            known = pairs.get(index)
            existing = self._existing.get(known) if known is not None else None
            if existing:
                neighbours[candidate.deck.name] = existing
            if card := self._reconcile(candidate, found[index], known, existing):
                new.setdefault((candidate.deck, candidate.file_stem), []).append(card)
                self.added.append(card)
                if candidate.loss:
                    self.collector.leave_out(candidate.loss, candidate.span)
        for (deck, stem), cards in new.items():
            deck = deck._replace(cards=tuple(cards), lang=deck.lang or _language(cards))
            stem = stem or file_stem(deck.name)
            self.destination.add(deck, stem, neighbours.get(deck.name), self.collector.attachments)
        records = [known for known in self._records if known.file]
        changed = {self._path: record.records_bytes(records)} if records != self._stored else {}
        self.destination.write(changed)

    def _without_repeats(self) -> Iterator[tuple[Candidate, Record]]:
        """Two exports of one collection share notes, and each is still one note."""
        seen = set[tuple[str, str]]()
        for candidate in self.collector.candidates:
            found = _described(candidate, self._files[candidate.span.file])
            is_a_note = candidate.card.guid or candidate.sibling
            if not is_a_note or (found.key, found.digest) not in seen:
                seen.add((found.key, found.digest))
                yield candidate, found

    def _cards_by_record(self) -> dict[int, ExistingCard]:
        """The card of each record. A card without one gets a record that names no file."""
        cards = self.destination.cards
        described = [record.describe(r.card, "", "", r.deck.name) for r in cards]
        by_id = {own.id: index for index, own in enumerate(described)}
        places = {i: by_id[known.id] for i, known in enumerate(self._earlier) if known.id in by_id}
        # An id that was renamed by hand leaves a record without a card, and a card without one.
        lost = [index for index in range(len(self._earlier)) if index not in places]
        free = sorted(set(range(len(cards))) - set(places.values()))
        pairs = match(
            [self._earlier[index]._replace(key="", file="*") for index in lost],
            [described[index]._replace(file="*") for index in free] if lost else [],
        )
        places |= {lost[one]: free[other] for one, other in pairs.items()}
        recorded = set(places.values())
        for index, own in enumerate(described):
            if index not in recorded:
                places[len(self._records)] = index
                self._records.append(own._replace(key=self._likely_key(cards[index].card)))
        return {known: cards[index] for known, index in places.items()}

    def _likely_key(self, card: Card) -> str:
        keys = self.destination.guid(card), _key(card)
        return next((key for key in keys if key in self._keys_found), "")

    def _reconcile(
        self, candidate: Candidate, found: Record, known: int | None, existing: ExistingCard | None
    ) -> Card | None:
        """The card to add, if there is one."""
        if known is None:
            card = self._identified(candidate)
            self._records.append(found._replace(id=card.id.value if card.id else ""))
            is_draft = DRAFT_TAG in card.tags
            if is_draft and self._old_drafts.cover(card, found.file):
                self.outcomes["kept"] += 1
                return None
            if not self._was_settled(candidate):
                return card
            self.outcomes["deleted"] += 1
            return None
        earlier = self._records[known]
        is_same = found.digest == earlier.digest
        is_old = earlier.edition != record.EDITION
        if is_old:
            self._old_notes[earlier.key] = existing
            # Other text may be the readers' doing, and is no reason to bring a card back.
            is_same = is_same or not existing or DRAFT_TAG in candidate.card.tags
        self._records[known] = found = found._replace(id=earlier.id)
        if not existing and (earlier.reread or not is_same):
            # Deleting a card is how its author asks for the new version.
            return candidate.card._replace(id=Text(earlier.id))
        if is_same:
            self._records[known] = found._replace(reread=earlier.reread)
        elif existing and not self._agrees(candidate, found, existing):
            if not is_old or self._was_edited(candidate, existing):
                self._records[known] = found._replace(digest=earlier.digest) if is_old else earlier
                self._report_change(candidate, existing, was_imported=bool(earlier.file))
                return None
            self._records[known] = found._replace(reread="yes")
            self.reread.append(existing.card.id.value if existing.card.id else earlier.id)
        self.outcomes["kept" if existing else "deleted"] += 1
        return None

    def _was_edited(self, candidate: Candidate, existing: ExistingCard) -> bool:
        """Whether the source, and not only the readers, changed since an earlier edition read it.

        A record holds nothing of the source itself. Its time alone would not do, since a clone or
        a copy gives every file a new one.
        """
        with suppress(OSError):
            if Path(candidate.span.file).stat().st_mtime_ns <= self._path.stat().st_mtime_ns:
                return False
        return not record.adds_nothing(candidate.card, existing.card)

    def _agrees(self, candidate: Candidate, found: Record, existing: ExistingCard) -> bool:
        return (
            _CHANGED in existing.card.allow
            or found.digest == record.describe(existing.card, "", "", "").digest
            # A package has lost the macros and the spelling of the deck that it was built from.
            or bool(candidate.built and candidate.built == self.destination.built.get(found.key))
        )

    def _was_settled(self, candidate: Candidate) -> bool:
        """The first edition made one card of a note: it may be deleted, or stand for this too."""
        if not candidate.sibling or candidate.sibling.guid not in self._old_notes:
            return False
        existing = self._old_notes[candidate.sibling.guid]
        return not existing or (existing.card.inverted and candidate.sibling.is_reverse)

    def _identified(self, candidate: Candidate) -> Card:
        card, hint = candidate.card, "delete one if they are the same card"
        wanted = card.id.value if card.id else ids.slug(_subject(card).replace("<br>", ""))
        id = self._ids.claim(wanted)
        if candidate.has_local_id and (candidate.span.file, wanted) not in self._local_ids:
            self._local_ids.add((candidate.span.file, wanted))
            if id != wanted:
                id = self._ids.claim(
                    f"{file_stem(candidate.deck.name.rpartition('::')[2])}-{wanted}"
                )
                card = card._replace(id=None)
        if card.id and id != card.id.value:
            message = f"another card has the id {card.id.value}, so this one is {id}"
            self.collector.warn("guessed", message, candidate.span, hint)
        if card.guid and card.guid.value in self._guids:
            message = "another card has this note's GUID, so this one will be a new note in Anki"
            self.collector.warn("guessed", message, candidate.span, hint)
            steps = tuple(step._replace(guid=None) for step in card.steps)
            card = card._replace(guid=None, steps=steps)
        self._guids.add(card.guid.value if card.guid else "")
        return card._replace(id=Text(id))

    def _report_change(
        self, candidate: Candidate, existing: ExistingCard, was_imported: bool
    ) -> None:
        self.outcomes["changed"] += 1
        state = (
            "gives another card than when it was imported"
            if was_imported
            else "differs from its card"
        )
        hint = (
            "for this version, delete the card and import again; "
            f"to keep yours, add `allow: [{_CHANGED}]` to it"
        )
        place = (existing.card.id or existing.card.question).span()
        file = files.display_name(existing.path)
        message = f"this {state}; the card in {file} was left as it is"
        self.collector.diagnostics.append(warning(_CHANGED, message, candidate.span, hint, place))


def _described(candidate: Candidate, file: str) -> Record:
    sibling = candidate.sibling
    key = f"{sibling.guid}/{sibling.ordinal}" if sibling else _key(candidate.card)
    scope = "file" if candidate.has_local_id and not candidate.card.guid else ""
    return record.describe(candidate.card, key, file, candidate.deck.name, scope)


def _key(card: Card) -> str:
    named = card.guid or card.id
    return named.value if named else ""


def _subject(card: Card) -> str:
    """The question, with last the heading that a draft starts with and its neighbours share."""
    first, _, rest = card.question.value.partition("\n\n")
    is_heading = first.startswith("*") and not first.startswith("**") and rest
    if not is_heading:
        return card.question.value
    *lead_in, asked = rest.split("\n\n")
    return " ".join((asked, *reversed(first.split("›")), *lead_in))


def _language(cards: Sequence[Card]) -> str:
    sample = cards[:_CARDS_THAT_TELL_A_LANGUAGE]
    return language.guess(" ".join(value for card in sample for value in texts_of(card)))
