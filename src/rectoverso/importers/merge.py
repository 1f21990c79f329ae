"""Bringing what was found into the project: new cards are added, and nothing else is touched."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from rectoverso.core import ids
from rectoverso.core.diagnostic import warning
from rectoverso.core.model import Card, Deck, Text
from rectoverso.importers import language, record
from rectoverso.importers.chapters.earlier import EarlierDrafts
from rectoverso.importers.destination import Destination, Resident
from rectoverso.importers.harvest import DRAFT_TAG, Find, Harvest
from rectoverso.importers.record import Record
from rectoverso.importers.texts import file_stem, texts_of
from rectoverso.workspace import files

_CHANGED = "source-changed"
_CARDS_THAT_TELL_A_LANGUAGE = 200
_RECORD_BYTES = 2**30


class Merge:
    def __init__(self, harvest: Harvest, destination: Destination) -> None:
        self.harvest = harvest
        self.destination = destination
        self.added: list[Card] = []
        self.reread: list[str] = []
        self.outcomes: Counter[str] = Counter()
        self._path = destination.root / record.NAME
        data = destination.read(self._path, _RECORD_BYTES)
        # With every deck gone, the author is starting again.
        has_past = data is not None and destination.residents
        self._earlier = record.read_records(self._path, data or b"") if has_past else []
        self._records = list(self._earlier)
        self._keys_found = {_key(find.card) for find in harvest.finds}
        self._local_ids: set[tuple[str, str]] = set()
        self._old_notes: dict[str, Resident | None] = {}
        """By GUID, what is left of each note that an earlier edition imported."""
        self._homes = self._find_homes()
        self._old_drafts = EarlierDrafts(
            (known, home.card if (home := self._homes.get(index)) else None)
            for index, known in enumerate(self._earlier)
            if known.edition != record.EDITION
        )
        in_use = (resident.card.id.value for resident in destination.residents if resident.card.id)
        self._ids = ids.Taken([*in_use, *(known.id for known in self._earlier)])
        self._guids = {destination.guid(resident.card) for resident in destination.residents}

    def run(self) -> None:
        described = list(_once_each(self.harvest.finds))
        finds, found = [find for find, _ in described], [own for _, own in described]
        pairs = record.match(found, self._records, finds)
        neighbours = {resident.deck.name: resident for resident in self.destination.residents}
        new: dict[tuple[Deck, str], list[Card]] = {}
        for index, find in enumerate(finds):
            known = pairs.get(index)
            home = self._homes.get(known) if known is not None else None
            if home:
                neighbours[find.deck.name] = home
            if card := self._reconcile(find, found[index], known, home):
                new.setdefault((find.deck, find.file_stem), []).append(card)
                self.added.append(card)
                if find.loss:
                    self.harvest.leave_out(find.loss, find.span)
        for (deck, stem), cards in new.items():
            deck = deck._replace(cards=tuple(cards), lang=deck.lang or _language(cards))
            stem = stem or file_stem(deck.name)
            self.destination.add(deck, stem, neighbours.get(deck.name), self.harvest.attachments)
        records = [known for known in self._records if known.file]
        changed = {self._path: record.records_bytes(records)} if records != self._earlier else {}
        self.destination.write(changed)

    def _find_homes(self) -> dict[int, Resident]:
        """The card of each record. A card without one gets a record that names no file."""
        residents = self.destination.residents
        described = [record.describe(r.card, "", "", r.deck.name) for r in residents]
        by_id = {own.id: index for index, own in enumerate(described)}
        places = {i: by_id[known.id] for i, known in enumerate(self._earlier) if known.id in by_id}
        # An id that was renamed by hand leaves a record without a card, and a card without one.
        lost = [index for index in range(len(self._earlier)) if index not in places]
        free = sorted(set(range(len(residents))) - set(places.values()))
        pairs = record.match(
            [self._earlier[index]._replace(key="", file="*") for index in lost],
            [described[index]._replace(file="*") for index in free] if lost else [],
        )
        places |= {lost[one]: free[other] for one, other in pairs.items()}
        housed = set(places.values())
        for index, own in enumerate(described):
            if index not in housed:
                places[len(self._records)] = index
                self._records.append(own._replace(key=self._likely_key(residents[index].card)))
        return {known: residents[index] for known, index in places.items()}

    def _likely_key(self, card: Card) -> str:
        keys = self.destination.guid(card), _key(card)
        return next((key for key in keys if key in self._keys_found), "")

    def _reconcile(
        self, find: Find, found: Record, known: int | None, home: Resident | None
    ) -> Card | None:
        """The card to add, if there is one."""
        if known is None:
            card = self._identified(find)
            self._records.append(found._replace(id=card.id.value if card.id else ""))
            is_draft = DRAFT_TAG in card.tags
            if is_draft and self._old_drafts.cover(card, found.file):
                self.outcomes["kept"] += 1
                return None
            if not self._was_settled(find):
                return card
            self.outcomes["deleted"] += 1
            return None
        earlier = self._records[known]
        is_same = found.digest == earlier.digest
        if earlier.edition != record.EDITION:
            self._old_notes[earlier.key] = home
            # Other text may be the readers' doing, and is no reason to bring a card back.
            is_same = is_same or not home or DRAFT_TAG in find.card.tags
        self._records[known] = found = found._replace(id=earlier.id)
        if not home and (earlier.reread or not is_same):
            # Deleting a card is how its author asks for the new version.
            return find.card._replace(id=Text(earlier.id))
        if is_same:
            self._records[known] = found._replace(reread=earlier.reread)
        elif home and not self._agrees(find, found, home):
            if earlier.edition == record.EDITION or self._was_edited(find, home):
                is_old = earlier.edition != record.EDITION
                self._records[known] = found._replace(digest=earlier.digest) if is_old else earlier
                self._report_change(find, home, was_imported=bool(earlier.file))
                return None
            self._records[known] = found._replace(reread="yes")
            self.reread.append(home.card.id.value if home.card.id else earlier.id)
        self.outcomes["kept" if home else "deleted"] += 1
        return None

    def _was_edited(self, find: Find, home: Resident) -> bool:
        """Whether the source, and not only the readers, changed since an earlier edition read it.

        A record holds nothing of the source itself. Its time alone would not do, since a clone or
        a copy gives every file a new one.
        """
        with suppress(OSError):
            if Path(find.span.file).stat().st_mtime_ns <= self._path.stat().st_mtime_ns:
                return False
        return not record.adds_nothing(find.card, home.card)

    def _agrees(self, find: Find, found: Record, home: Resident) -> bool:
        return (
            _CHANGED in home.card.allow
            or found.digest == record.describe(home.card, "", "", "").digest
            # A package has lost the macros and the spelling of the deck that it was built from.
            or bool(find.built and find.built == self.destination.built.get(found.key))
        )

    def _was_settled(self, find: Find) -> bool:
        """The first edition made one card of a note: it may be deleted, or stand for this too."""
        if not find.sibling or find.sibling.guid not in self._old_notes:
            return False
        home = self._old_notes[find.sibling.guid]
        return not home or (home.card.inverted and find.sibling.is_reverse)

    def _identified(self, find: Find) -> Card:
        card = find.card
        wanted = card.id.value if card.id else ids.slug(_subject(card).replace("<br>", ""))
        id = self._ids.claim(wanted)
        if find.has_local_id and (find.span.file, wanted) not in self._local_ids:
            self._local_ids.add((find.span.file, wanted))
            if id != wanted:
                id = self._ids.claim(f"{file_stem(find.deck.name.rpartition('::')[2])}-{wanted}")
                card = card._replace(id=None)
        if card.id and id != card.id.value:
            message = f"another card has the id {card.id.value}, so this one is {id}"
            self.harvest.warn("guessed", message, find.span, "delete one if they are the same card")
        if card.guid and card.guid.value in self._guids:
            message = "another card has this note's GUID, so this one will be a new note in Anki"
            self.harvest.warn("guessed", message, find.span, "delete one if they are the same card")
            steps = tuple(step._replace(guid=None) for step in card.steps)
            card = card._replace(guid=None, steps=steps)
        self._guids.add(card.guid.value if card.guid else "")
        return card._replace(id=Text(id))

    def _report_change(self, find: Find, home: Resident, was_imported: bool) -> None:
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
        place = (home.card.id or home.card.question).span()
        message = f"this {state}; the card in {files.display_name(home.path)} was left as it is"
        self.harvest.diagnostics.append(warning(_CHANGED, message, find.span, hint, place))


def _once_each(finds: Sequence[Find]) -> Iterator[tuple[Find, Record]]:
    """Two exports of one collection share notes, and each is still one note."""
    seen = set[tuple[str, str]]()
    for find in finds:
        found = _described(find)
        if not (find.card.guid or find.sibling) or (found.key, found.digest) not in seen:
            seen.add((found.key, found.digest))
            yield find, found


def _described(find: Find) -> Record:
    key = f"{find.sibling.guid}/{find.sibling.ordinal}" if find.sibling else _key(find.card)
    scope = "file" if find.has_local_id and not find.card.guid else ""
    return record.describe(find.card, key, find.span.file, find.deck.name, scope)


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
