"""Cards that the author took away are suspended, never deleted, and wake if they come back."""

import json
from collections.abc import Iterable

from anki.cards import Card, CardId

from .holdings import HeldCard
from .step import Step

# In a retired card's custom data, which syncs with its suspension: 1 if that is ours to lift.
_MARK = "rv"
_MOST_DATA_BYTES = 100


def retire_and_wake(step: Step, cards: Iterable[tuple[HeldCard, bool]]) -> tuple[int, int]:
    """Given whether each card is wanted, return how many were suspended, and how many woken."""
    collection = step.collection
    marked: list[Card] = []
    to_suspend: list[CardId] = []
    to_wake: list[CardId] = []
    for held, is_wanted in cards:
        if is_wanted and _MARK not in held.data:
            continue
        card = collection.get_card(held.id)
        data = json.loads(card.custom_data or "{}")
        mark = data.pop(_MARK, None)
        if is_wanted:
            to_wake += [held.id] if mark and held.is_suspended else []
        elif mark is None:
            data[_MARK] = int(not held.is_suspended)
            to_suspend += [] if held.is_suspended else [held.id]
        else:
            # A retired card that the learner woke is theirs from then on.
            data[_MARK] = int(mark and held.is_suspended)
        written = json.dumps(data, separators=(",", ":"), ensure_ascii=False) if data else ""
        if data.get(_MARK) != mark and len(written.encode()) <= _MOST_DATA_BYTES:
            card.custom_data = written
            marked.append(card)
    if marked:
        step.run(collection.update_cards, marked)
    if to_suspend:
        step.run(collection.sched.suspend_cards, to_suspend)
    if to_wake:
        step.run(collection.sched.unsuspend_cards, to_wake)
    return len(to_suspend), len(to_wake)
