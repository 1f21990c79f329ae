from typing import NamedTuple

import pytest

import rectoverso
from rectoverso.core.model import Step, Text
from rectoverso.importers import import_sources

_ELSEWHERE = ("id", "source", "start", "end")


class Outcome(NamedTuple):
    cards: list
    """Each as a dictionary of its keys, without `id` and `source`."""
    problems: list
    """The code and the line of each diagnostic."""
    decks: list
    report: object

    @property
    def ids(self):
        return [card.id.value for deck in self.decks for card in deck.cards]


def plain(value):
    if isinstance(value, Text):
        return value.value
    if isinstance(value, Step):
        return plain(value.hint), plain(value.step)
    return [plain(item) for item in value] if isinstance(value, tuple) else value


@pytest.fixture
def importing(author):
    """Writes a source, imports it or the path given, and reads the decks back."""

    def run(content=None, name="notes.md", *, source=None, kind=None, checks=True):
        if content is not None:
            author.write(content, name)
        report = import_sources(source or name, kind=kind)
        decks = list(rectoverso.load().decks)
        if checks and decks:
            assert [d for d in rectoverso.check().diagnostics if d.severity == "error"] == []
        cards = [
            {k: plain(v) for k, v in card._asdict().items() if v and k not in _ELSEWHERE}
            for deck in decks
            for card in deck.cards
        ]
        return Outcome(cards, [(d.code, d.span.line) for d in report.diagnostics], decks, report)

    return run
