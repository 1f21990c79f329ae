"""Searches that select, in Anki's browser, the cards that a package cannot delete or move."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from rectoverso.anki.record import Record
from rectoverso.core.phrases import Words

# Anki refuses a thousand terms joined by OR, and a regular expression of 18,000 keys.
_KEYS_IN_A_TERM = 4000


class Description(NamedTuple):
    html: str
    is_always_shown: bool = False
    """Also while the deck is empty, as it is when its cards have yet to be moved into it."""


class Searches(NamedTuple):
    removed: str
    """Empty when no card was ever removed."""
    moved: dict[str, str]
    """By the deck that the cards belong in. A card that is already there is not selected."""


def searches_for(records: Iterable[Record]) -> Searches:
    removed: list[str] = []
    moved: dict[str, list[str]] = {}
    for record in records:
        if record.is_removed:
            removed += record.key, *record.past.keys
        elif record.past.decks:
            moved.setdefault(record.deck, []).extend((record.key, *record.past.keys))
    return Searches(
        _by_key(removed) if removed else "",
        {deck: f"{_by_key(keys)} {_not_in(deck)}" for deck, keys in sorted(moved.items())},
    )


def to_html(searches: Searches, own: Words) -> str:
    from html import escape

    advice = [(own.removed, searches.removed)] if searches.removed else []
    advice += [(own.moved.format(deck=deck), search) for deck, search in searches.moved.items()]
    # Anki strips every style here, and a line of its own is what a triple click selects.
    body = "".join(
        f"<p>{escape(text, False)}</p><pre><code>{escape(search, False)}</code></pre>"
        for text, search in advice
    )
    return f"<details><summary>{own.housekeeping}</summary><p>{own.preface}</p>{body}</details>"


def _by_key(keys: list[str]) -> str:
    """Anki cannot search by GUID."""
    keys = sorted(keys)
    starts = range(0, len(keys), _KEYS_IN_A_TERM)
    terms = [f'"Key:re:^({"|".join(keys[i : i + _KEYS_IN_A_TERM])})$"' for i in starts]
    return terms[0] if len(terms) == 1 else f"({' OR '.join(terms)})"


def _not_in(deck: str) -> str:
    """`deck:A` also matches the subdecks of A."""
    name = re.sub(r'[\\"*_]', r"\\\g<0>", deck)
    return f'(-"deck:{name}" OR "deck:{name}::*")'
