"""A chapter's drafts as a deck, with a report of what gave none."""

import re
from collections.abc import Callable, Iterable, Sequence

from rectoverso.core.diagnostic import Span
from rectoverso.core.model import Card, Deck, Text
from rectoverso.importers import language, macros, prose
from rectoverso.importers.chapters import statements
from rectoverso.importers.chapters.blocks import Block, walk
from rectoverso.importers.chapters.references import UNKNOWN, replaced
from rectoverso.importers.collector import DRAFT_TAG, Collector
from rectoverso.importers.texts import deck_name, text, texts_of

_NOUNS = {"maths": "formula", "directive": "box", "cell": "code", "image": "picture"}
_MOST_LINES = 12


def guess_language(blocks: Sequence[Block]) -> str:
    return language.guess(" ".join(b.text for b in walk(blocks) if b.kind == "paragraph"))


def deck_for(
    titles: Sequence[str], lang: str, cards: Iterable[Card], definitions: macros.Definitions
) -> Deck:
    needed = macros.needed((value for card in cards for value in texts_of(card)), definitions)
    return Deck(deck_name(*map(_without_tex, titles)), lang=lang, macros=text(needed))


def finished(card: Card, source: Text) -> Card:
    return replaced(card, UNKNOWN, "…")._replace(tags=(DRAFT_TAG,), source=source)


def report(
    blocks: Sequence[Block],
    passed_over: Sequence[Block],
    span: Callable[[int], Span],
    collector: Collector,
) -> None:
    for first, places in _by_file(passed_over, span):
        message = f"some of this chapter gave no card, by line: {places}"
        collector.leave_out(message, first, "write the cards that you want from it")
    for first, places in _by_file([b for b in walk(blocks) if b.kind == "figure"], span):
        message = f"no card shows a figure in TikZ, PSTricks, PDF or EPS, by line: {places}"
        collector.leave_out(message, first, "where a card needs one, add it as SVG or PNG")


def _by_file(blocks: Sequence[Block], span: Callable[[int], Span]) -> list[tuple[Span, str]]:
    files: dict[str, tuple[Span, dict[str, dict[int, None]]]] = {}
    for block in sorted(blocks, key=lambda block: block.line):
        place = span(block.line)
        noun = (
            statements.kind(block) or _NOUNS.get(block.name) or _NOUNS.get(block.kind, block.kind)
        )
        files.setdefault(place.file, (place, {}))[1].setdefault(noun, {})[place.line] = None
    return [
        (first, "; ".join(f"{noun} at {_listed(list(lines))}" for noun, lines in nouns.items()))
        for first, nouns in files.values()
    ]


def _listed(lines: list[int]) -> str:
    more = f" and {len(lines) - _MOST_LINES} more" if len(lines) > _MOST_LINES else ""
    return ", ".join(map(str, lines[:_MOST_LINES])) + more


def _without_tex(title: str) -> str:
    """A deck's name is plain text."""
    styles = re.compile(r"\\(?:math|text|bold|operator)[a-z]*|[{}]")
    title = prose.with_formulas(title, lambda maths: styles.sub("", maths.tex))
    return title.replace("`", "").replace("\\", "").replace("::", ":")
