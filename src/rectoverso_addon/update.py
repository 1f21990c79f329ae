"""Bring a collection to match packages, as one step of Undo. This needs no window."""

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from pathlib import Path

from anki.collection import Collection, OpChanges
from anki.decks import DeckId
from anki.notes import Note

from . import additions, merging
from .additions import Addition
from .decks import Decks
from .holdings import HeldCard, held_ids, held_notes
from .manifest import Record
from .merging import tag_key
from .outcome import Outcome
from .package import Package, by_project
from .planning import Plan, Target, plan
from .receipts import CONFIG_KEY, Receipt, Receipts, pack, unpack
from .retirement import retire_and_wake
from .step import Step, as_one_step
from .wording import Refusal

_Moves = dict[HeldCard, str]
"""The author's name for each moving card's new deck."""


@dataclass
class Result:
    outcomes: list[Outcome]
    """One for each project."""
    changes: OpChanges


def update(
    collection: Collection,
    packages: Iterable[Package],
    backups: Path,
    *,
    adopt: bool = False,
    undo_name: str = "Rectoverso",
) -> Result:
    """With `adopt`, also take over the notes that came from another project.

    After a `Refusal`, or any other failure, the collection is as it was.
    """
    before = unpack(collection.get_config(CONFIG_KEY))
    plans = [plan(collection, package, before.notes, adopt) for package in by_project(packages)]
    due = [each for each in plans if not each.outcome.is_older]

    # At Anki's own interval, and always before a text of the learner's is replaced.
    force = any(each.outcome.replaced for each in due)
    backups.mkdir(parents=True, exist_ok=True)
    collection.create_backup(backup_folder=str(backups), force=force, wait_for_completion=force)

    def work(step: Step) -> None:
        receipts = Receipts(dict(before.notes), dict(before.decks))
        for each in due:
            _apply(step, each, receipts)
        if receipts != before:
            for deleted in receipts.notes.keys() - set(collection.find_notes("")):
                del receipts.notes[deleted]
            step.run(collection.set_config, CONFIG_KEY, pack(receipts), undoable=True)

    return Result([each.outcome for each in plans], as_one_step(collection, undo_name, work))


def _apply(step: Step, plan: Plan, receipts: Receipts) -> None:
    package, counts = plan.package, plan.outcome.counts
    restored = additions.add_media(step.collection, package)
    counts["suspended"], counts["woken"] = retire_and_wake(
        step, ((c, c.ordinal in each.ordinals) for each in plan.targets for c in each.held.cards)
    )
    decks = Decks(step, package.descriptions, receipts.decks.get(package.namespace, {}))
    moves = _moves(plan.targets, decks)
    decks.move(moves)
    counts["moved"] = len(moves)
    _add(step, plan, decks, moves)
    counts["updated"] = _edit(step, plan.targets)
    decks.remove_emptied({card.home for card in moves})
    counts["look"] = int(bool(plan.outdated_types))
    is_described = decks.describe()
    if not plan.outcome.has_changes:  # beside other changes, these go without saying
        counts["media"], counts["described"] = restored, int(is_described)
    receipts.decks[package.namespace] = decks.receipts
    receipts.notes.update(_receipts(step.collection, plan, moves))


def _moves(targets: list[Target], decks: Decks) -> _Moves:
    living = [target for target in targets if not target.record.is_removed]
    moves = {
        card: target.record.deck
        for target in living
        for card in target.held.cards
        if decks.must_move(card, target.record, target.receipt)
    }
    if not moves:
        return moves
    # A deck that all its cards leave for one place was renamed: its removed notes follow.
    destinations: dict[DeckId, set[str | None]] = {}
    for card in (card for target in living for card in target.held.cards):
        destinations.setdefault(card.home, set()).add(moves.get(card))
    for target in (target for target in targets if target.record.is_removed):
        last = (target.receipt and target.receipt.deck) or target.record.deck
        for card in target.held.cards:
            name, *others = destinations.get(card.home, {None})
            if name and not others and decks.is_in(card.home, last, name):
                moves[card] = name
    return moves


def _add(step: Step, plan: Plan, decks: Decks, moves: _Moves) -> None:
    collection, package = step.collection, plan.package
    added = {
        guid: Addition(note, decks.ensure(package.records[guid].deck))
        for guid, note in plan.new.items()
    }
    # An import brings only the note types of its notes, so each newer one needs a note.
    unused_types = set(plan.outdated_types)
    for target in plan.targets:
        held, given = target.held, package.notes.get(target.held.guid)
        missing = target.ordinals - {card.ordinal for card in held.cards}
        if given and held.cards and (missing or held.type in unused_types):
            unused_types.discard(held.type)
            cards = {ordinal: card for ordinal, card in given.cards.items() if ordinal in missing}
            sibling = held.cards[0]
            home = decks.ensure(moves[sibling]) if sibling in moves else sibling.home
            added[held.guid] = Addition(given._replace(cards=cards), home)
            plan.outcome.counts["cards_added"] += len(cards)
    plan.outcome.counts["added"] = len(plan.new)
    if not added:
        return
    # The templates are shared, and a new one could make cards for other projects' notes.
    others = _cards_of_others(collection, plan)
    additions.add(step, added, package.types, plan.outdated_types)
    if _cards_of_others(collection, plan) != others:
        raise Refusal("damaged")


def _cards_of_others(collection: Collection, plan: Plan) -> int:
    if not plan.outdated_types:
        return 0
    own = held_notes(collection, {*plan.new, *(target.held.guid for target in plan.targets)})
    return int(collection.card_count()) - sum(len(note.cards) for note in own)


def _edit(step: Step, targets: list[Target]) -> int:
    """Return how many notes changed, other than by being retired."""
    samples: dict[int, Note] = {}
    notes, count = [], 0
    for held, _, _, fields, tags, *_ in targets:
        retagged = (
            set() if tags == held.tags else {*map(tag_key, tags)} ^ {*map(tag_key, held.tags)}
        )
        if fields != held.fields or retagged:
            # Much quicker than to load each note.
            samples[held.type] = samples.get(held.type) or step.collection.get_note(held.id)
            notes.append(note := copy(samples[held.type]))
            note.id, note.guid, note.mod = held.id, held.guid, held.stamp
            note.fields, note.tags = fields, tags
            count += fields != held.fields or bool(retagged - merging.RETIREMENT_TAGS)
    if notes:
        step.run(step.collection.update_notes, notes)
    return count


def _receipts(collection: Collection, plan: Plan, moves: _Moves) -> Iterator[tuple[int, Receipt]]:
    package = plan.package

    def receipt(record: Record, deck: str, tags: str | None, texts: str) -> Receipt:
        return Receipt(package.namespace, record.version, record.revision, deck, tags, texts)

    def received(guid: str, tags: list[str]) -> Receipt:
        record = package.records[guid]
        texts = merging.texts_received(package.notes[guid], record)
        return receipt(record, record.deck, " ".join(tags), texts)

    for id, guid in held_ids(collection, plan.new).items():  # Anki may have changed an id
        yield id, received(guid, merging.authors_tags(plan.new[guid]))
    for held, record, last, *_, tags_given in plan.targets:
        if record.is_removed:
            deck, tags, texts = (last.deck, last.tags, last.texts) if last else ("", None, "")
            deck = next((moves[card] for card in held.cards if card in moves), deck)
            yield held.id, receipt(record, deck, tags, texts)
        else:
            yield held.id, received(held.guid, tags_given)
