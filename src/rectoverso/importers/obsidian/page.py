"""A note's lines, as the plugins whose cards have no frame around them search them."""

import re
import textwrap
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from rectoverso.importers import prose
from rectoverso.importers.document import Document
from rectoverso.importers.obsidian.clozes import NO_CLOZES, Clozes
from rectoverso.markup.placeholders import PLACEHOLDER

HEADING = re.compile(r" {0,3}(#{1,6})[ \t]++(.+)")
HASHTAG = re.compile(r"(?<!\S)#([^\W\d][\w/-]*+)")
LIST_MARK = re.compile(r"[ \t]*+(?:[-+*]|\d{1,9}[.)])[ \t]++(?:\[.\] )?")
OPAQUE = "\0"
"""Stands for each character of a formula, of code or of a comment."""

_LEAD = re.compile(rf"[ \t>]*+(?:#{{1,6}} |{LIST_MARK.pattern})?")
_COMMENT = re.compile(r"<!--(?!ID: |SR:)(?:(?!<!--|-->).)*+-->", re.DOTALL)
# A separator in any of these separates nothing: clozes, links, addresses, Dataview's fields.
_WHOLE = re.compile(
    r"\{\{[^{}]*+\}\}|\[\[[^\[\]]*+\]\]|[\[(][\w -]{1,40}::[^\[\]()]*+[\])]|://\S++|<!--[^>]*+>"
)


class RawCard(NamedTuple):
    """A card as it is typed."""

    line: int
    fields: Sequence[tuple[str, str]]
    clozes: Clozes = NO_CLOZES
    inverted: bool = False
    id: str = ""
    tags: Sequence[str] = ()
    deck: str = ""
    context: Sequence[str] = ()
    """The titles above it, where its plugin shows them with the question."""


class Page:
    def __init__(self, document: Document, taken: Iterable[int]) -> None:
        self.document = document
        self.lines = document.lines
        self.taken = {*range(document.first_line), *taken}
        """The lines that are no longer to be searched."""

    def masked_line(self, number: int) -> str:
        """The line with its formulas, code and comments masked; empty once it is taken."""
        is_gone = number in self.taken or number >= len(self.lines)
        line = "" if is_gone else self._masked_lines[number]
        return "" if line.strip() == "%%" else line

    def hashtags(self, number: int) -> list[str]:
        return HASHTAG.findall(self.masked_line(number)) if "#" in self.lines[number] else []

    def is_only_tags(self, number: int) -> bool:
        return not HASHTAG.sub("", self.masked_line(number)).strip()

    def is_heading(self, number: int) -> bool:
        return bool(HEADING.match(self.masked_line(number)))

    def tags(self) -> list[str]:
        """Those of the front matter."""
        return re.findall(r"[^\s,#]+", " ".join(self.document.setting("tags", "tag")))

    def titles_above(self, number: int) -> list[str]:
        """The headings of the sections that hold this line, the outermost first."""
        numbers, trails = self._outline
        index = bisect_left(numbers, number)
        if numbers[index : index + 1] == [number]:
            return trails[index][:-1]
        return trails[index - 1] if index else []

    def text(self, numbers: Iterable[int]) -> str:
        return textwrap.dedent("\n".join(self.lines[number] for number in numbers))

    def question(self, numbers: Sequence[int]) -> tuple[int, str]:
        """Its line and its text, without the headings and tags that touch it from above."""
        numbers = [number for number in numbers if not self.is_only_tags(number)] or numbers[-1:]
        while len(numbers) > 1 and self.is_heading(numbers[0]):
            numbers = numbers[1:]
        text = self.text(numbers)
        return numbers[0], text if len(numbers) > 1 else _LEAD.sub("", text, 1)

    def sides(self, number: int, forward: str, both_ways: str) -> tuple[str, str, bool] | None:
        """The question and the answer of a card on one line, and whether it is reversed too."""
        masked = self.masked_line(number)
        for separator in sorted(filter(None, (forward, both_ways)), key=len, reverse=True):
            if separator in masked:
                line = self.lines[number]
                place = _WHOLE.sub(_opaque_match, masked).find(separator)
                if question := _LEAD.sub("", line[: max(place, 0)], 1).strip():
                    return question, line[place + len(separator) :], separator == both_ways
        return None

    @cached_property
    def _outline(self) -> tuple[list[int], list[list[str]]]:
        numbers, trails, titles = [], [], dict[int, str]()
        for number in range(self.document.first_line, len(self.lines)):
            if heading := HEADING.match(self._masked_lines[number]):
                level = len(heading[1])
                titles = {above: title for above, title in titles.items() if above < level}
                end = len(re.sub(r"(?<= )#[^\W\d].*|::.*", "", heading[0]))
                titles[level] = self.lines[number][heading.start(2) : end].strip()
                numbers.append(number)
                trails.append(list(titles.values()))
        return numbers, trails

    @cached_property
    def _masked_lines(self) -> list[str]:
        code = prose.fenced_lines(self.lines)
        lines = [OPAQUE * (len(x) or 1) if n in code else x for n, x in enumerate(self.lines)]
        # A paragraph at a time, so that a stray dollar hides no other card.
        runs = (list(run) for _, run in groupby(lines, lambda line: bool(line.strip())))
        text = "\n".join(_without_formulas("\n".join(run)) for run in runs)
        return _COMMENT.sub(_opaque_match, text).split("\n")


def anki_tags(tags: Iterable[str]) -> list[str]:
    return [tag.replace("/", "::") for tag in tags]


def _without_formulas(text: str) -> str:
    masked = prose.Masked(text)

    def opaque(placeholder: re.Match[str]) -> str:
        original = masked.restore(placeholder[0])
        # Two cards in a row may each have a dollar.
        return original if re.match(r"\$[^$\n]*\n", original) else _opaque(original)

    return PLACEHOLDER.sub(opaque, masked.text)


def _opaque_match(found: re.Match[str]) -> str:
    return _opaque(found[0])


def _opaque(text: str) -> str:
    return "\n".join(OPAQUE * len(line) for line in text.split("\n"))
