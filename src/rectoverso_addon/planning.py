"""What each of a project's notes is to become. Nothing is written here."""

from collections.abc import Mapping
from typing import NamedTuple

from anki.collection import Collection

from . import merging
from .additions import outdated_types
from .holdings import HeldNote, held_notes
from .manifest import Record, derives_from, is_derived
from .merging import DROPPED_TAG, REMOVED_TAG, tag_key
from .outcome import Outcome, Replaced
from .package import CLOZE, STANDARD, Note, Package, is_future
from .receipts import Receipt

_INVERTED = 3
"""The field that asks for a reverse card."""


class Target(NamedTuple):
    held: HeldNote
    record: Record
    receipt: Receipt | None
    fields: list[str]
    tags: list[str]
    ordinals: set[int]
    """Of the cards that it should have."""
    tags_given: list[str]


class Plan(NamedTuple):
    package: Package
    outcome: Outcome
    targets: list[Target]
    new: dict[str, Note]
    outdated_types: list[int]


def plan(
    collection: Collection, package: Package, receipts: Mapping[int, Receipt], adopt: bool
) -> Plan:
    namespace, records = package.namespace, package.records
    held = held_notes(collection, records)
    own = {id: receipt for id, receipt in receipts.items() if receipt.project == namespace}
    if any(_is_ahead(own[note.id], records[note.guid]) for note in held if note.id in own):
        return Plan(package, Outcome(package.title, is_older=True), [], {}, [])

    def is_own(note: HeldNote) -> bool:
        if note.id in own or derives_from(namespace, note.guid, records[note.guid]):
            return True
        return note.id not in receipts and not is_derived(note.guid)

    outdated = outdated_types(collection, package)
    outcome, targets = Outcome(package.title), []
    for note in held:
        record, given, receipt = records[note.guid], package.notes.get(note.guid), own.get(note.id)
        if note.type not in ((given.type,) if given else (STANDARD, CLOZE)):
            outcome.retyped += [record.id] if given else []
        elif not (adopt or is_own(note)):
            outcome.foreign.append(record.id)
        elif given:
            if is_own(note):
                text = merging.merge_text(note, given, record, receipt)
            else:
                text = merging.replace_text(note, given)
            targets.append(_target(collection, note, given, record, receipt, text, outcome))
        else:
            tags = _with_mark(note.tags, REMOVED_TAG)
            targets.append(Target(note, record, receipt, note.fields, tags, set(), []))
    present = {note.guid for note in held}
    new = {guid: note for guid, note in package.notes.items() if guid not in present}
    return Plan(package, outcome, targets, new, outdated)


def _is_ahead(receipt: Receipt, record: Record) -> bool:
    return receipt.version > record.version and not is_future(receipt.version[0])


def _target(
    collection: Collection,
    held: HeldNote,
    given: Note,
    record: Record,
    receipt: Receipt | None,
    text: merging.MergedText,
    outcome: Outcome,
) -> Target:
    fields, kept, replaced = text
    if replaced:
        names = collection.get_note(held.id).keys()
        outcome.replaced += (Replaced(record.id, names[i], held.fields[i]) for i in replaced)
    ordinals = set(given.cards)
    if kept:
        outcome.kept.append(record.id)
        # The learner's text may make other cards than the author's.
        if given.type == CLOZE:
            note = collection.get_note(held.id)
            note.fields = fields
            ordinals = {number - 1 for number in note.cloze_numbers_in_fields()} or ordinals
        elif _INVERTED in kept:
            ordinals = {0, 1} if fields[_INVERTED].strip() else {0}
    own = merging.learners_tags(held, given, record, receipt)
    own_keys = set(map(tag_key, own))
    tags_given = [tag for tag in merging.authors_tags(given) if tag_key(tag) not in own_keys]
    has_dropped = any(card.ordinal not in ordinals for card in held.cards)
    tags = _with_mark([*own, *tags_given], DROPPED_TAG if has_dropped else None)
    return Target(held, record, receipt, fields, tags, ordinals, tags_given)


def _with_mark(tags: list[str], mark: str | None) -> list[str]:
    others = [tag for tag in tags if tag_key(tag) not in merging.RETIREMENT_TAGS]
    return [*others, mark] if mark else others
