"""What an update did, and how it is told."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .wording import Words

_CHANGES = (
    *("added", "updated", "cards_added", "moved", "suspended", "woken"),
    *("look", "described", "media"),
)
_MOST_LISTED = 200


class Replaced(NamedTuple):
    note: str
    field: str
    text: str
    """The learner's."""


@dataclass
class Outcome:
    title: str
    counts: Counter[str] = field(default_factory=Counter)
    """By the phrase that tells them."""
    is_older: bool = False
    kept: list[str] = field(default_factory=list)
    """The ids of the notes where the learner's text stays."""
    replaced: list[Replaced] = field(default_factory=list)
    retyped: list[str] = field(default_factory=list)
    """Those left alone because they have another note type here."""
    foreign: list[str] = field(default_factory=list)
    """Those left alone because they are another project's."""

    @property
    def has_changes(self) -> bool:
        return any(self.counts.values())


def summary(outcomes: Sequence[Outcome], words: Words) -> str:
    return "\n\n".join("\n".join(_lines(outcome, words)) for outcome in outcomes)


def details(outcomes: Sequence[Outcome], words: Words) -> str:
    """The notes that the summary only counts, each as a search that finds it."""
    lists = {
        "replaced_list": [
            f"Id:{note} ({name})\n{text}" for o in outcomes for note, name, text in o.replaced
        ],
        "kept_list": [f"Id:{id}" for o in outcomes if o.has_changes for id in o.kept],
        "retyped_list": [f"Id:{id}" for outcome in outcomes for id in outcome.retyped],
        "foreign_list": [f"Id:{id}" for outcome in outcomes for id in outcome.foreign],
    }
    return "\n\n".join(
        "\n".join((words(heading), *items[:_MOST_LISTED], *["…"][: len(items) > _MOST_LISTED]))
        for heading, items in lists.items()
        if items
    )


def _lines(outcome: Outcome, words: Words) -> Iterator[str]:
    title = outcome.title if len(outcome.title) <= 120 else f"{outcome.title[:120]}…"
    heading = "older" if outcome.is_older else "changed" if outcome.has_changes else "unchanged"
    yield words(heading, title=title)
    counts = {key: outcome.counts[key] for key in _CHANGES} | {
        "kept": len(outcome.kept) if outcome.has_changes else 0,
        "replaced": len(outcome.replaced),
        "retyped": len(outcome.retyped),
        "foreign": len(outcome.foreign),
    }
    yield from (f"• {words.count(key, number)}" for key, number in counts.items() if number)
