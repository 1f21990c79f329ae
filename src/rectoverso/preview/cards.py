"""A card as both pages read it. templates/preview/shared/cards.js is the other end."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from rectoverso.compile.compiled import CompiledCard
from rectoverso.core.model import Note
from rectoverso.driver.compilation import Compilation
from rectoverso.preview import sides

Json = dict[str, Any]

_SOUND = re.compile(r"\[sound:(rv-[\w.]+)\]")


class LinkedCard(NamedTuple):
    compiled: CompiledCard
    notes: list[Note]
    """The card's own, then those of its drilled steps."""
    is_held_back: bool


def linked_cards(compilation: Compilation) -> dict[Path, list[LinkedCard]]:
    """The cards of each file that was asked for."""
    project, compiled, assembly = compilation
    packaged, held_back = iter(assembly.notes), iter(assembly.held_back)

    def link(card: CompiledCard) -> LinkedCard:
        is_held_back = project.settings.excludes(card.drafts[0].content.tags)
        notes = islice(held_back if is_held_back else packaged, len(card.drafts))
        return LinkedCard(card, list(notes), is_held_back)

    return {
        path: [link(card) for deck in compiled[path].decks for card in deck.cards]
        for path in project.selected
    }


def card_as_json(notes: Sequence[Note]) -> Json:
    """Only what Anki shows to a learner."""
    main = notes[0]
    return {
        "deck": main.deck,
        "lang": main.content.lang,
        "tags": main.content.tags,
        "pairs": list(_pairs(notes)),
    }


def with_players(html: str) -> str:
    return _SOUND.sub(r'<audio controls preload="none" src="\1"></audio>', html)


def dumps(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _pairs(notes: Sequence[Note]) -> Iterator[Json]:
    """Each card that Anki makes of one card of the deck file."""
    for step, note in enumerate(notes):
        for ordinal, question, answer in sides.render(note):
            label = "Reversed" if ordinal else "Forward"
            if step or note.content.clozes:
                label = f"Step {step}" if step else f"Cloze {ordinal + 1}"
            yield {
                "label": label,
                "ordinal": ordinal,
                "question": with_players(question),
                "answer": with_players(answer),
            }
