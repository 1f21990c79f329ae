"""Markdown decks of `Q:`, `A:` and `C:` lines, as hashcards reads them."""

import re
import tomllib
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from rectoverso.core import limits
from rectoverso.core.model import Card, Deck, Text
from rectoverso.importers import prose
from rectoverso.importers.collector import Candidate
from rectoverso.importers.document import Document, read_text
from rectoverso.importers.fields import card_from
from rectoverso.importers.macros import new_command
from rectoverso.importers.settings import string
from rectoverso.importers.texts import deck_name
from rectoverso.importers.tidy import tidy
from rectoverso.markup.scanner import Maths

_LABEL = re.compile(r"([QAC])[ \xa0\u202f]?:(?![\\/]\w)[ \t]*")
_RULE = re.compile(r"\s*-{3,}\s*")
_ASIDE = re.compile(r"\s*+(?:#{1,6} .*|<!--.*-->\s*)?")
_DELETION = re.compile(r"(?<![\\!])\[((?:[^\[\]\\]|\\.|\[[^\[\]]*+\])++)\](?!\((?:https?:|#))")
_MACRO = re.compile(r"^(\\[a-zA-Z]+)[ \t]+(\S.*)", re.MULTILINE)
_MOST_LINES_A_CARD = 15


class _Part(NamedTuple):
    label: str
    """Q, A or C; empty for text that belongs to no card."""
    line: int
    lines: list[str]


def is_deck(document: Document) -> bool:
    """Whether its cards are the file's matter, and not a chapter's few questions."""
    if not re.search(r"(?m)^[QC]\W?:", document.text):
        return False
    parts = list(_parts(document))
    labels = "".join(part.label or " " for part in parts)
    cards = labels.count("QA") + sum(p.label == "C" and "[" in "".join(p.lines) for p in parts)
    is_dense = cards * _MOST_LINES_A_CARD >= sum(map(bool, document.lines))
    return cards > 0 and (labels[0] != " " or is_dense)


def read(document: Document) -> None:
    deck = Deck(deck_name(_name(document)), lang="", macros=_macros(document))
    parts = list(_parts(document))
    labels = ["", *(part.label for part in parts), ""]
    for index, part in enumerate(parts):
        before, _, after = labels[index : index + 3]
        if part.label == "C":
            fields = [("cloze", _markdown(part, document))]
        elif part.label == "Q":
            answer = _markdown(parts[index + 1], document) if after == "A" else ""
            fields = [("recto", _markdown(part, document)), ("verso", answer)]
        else:
            if (before, part.label) != ("Q", "A"):
                hint = "a card starts with `Q:` or `C:` at the start of a line"
                document.leave_out("this text belongs to no card", part.line, hint)
            continue
        span = document.span(part.line)
        if card := card_from(fields, Card(source=document.citation), document.collector, span):
            document.collector.add(Candidate(card, deck, span))


def _parts(document: Document) -> Iterator[_Part]:
    code = prose.fenced_lines(_LABEL.sub("", line, 1) for line in document.lines)
    part = None
    for number, line in enumerate(document.lines[document.first_line :], document.first_line):
        label = _LABEL.match(line)
        # A block of code may open on the line of its label.
        if label and (number not in code or number - 1 not in code):
            yield from filter(None, [part])
            part = _Part(label[1], number, [line[label.end() :]])
        elif number not in code and _RULE.fullmatch(line):
            yield from filter(None, [part])
            part = None
        elif part:
            part.lines.append(line)
        elif not _ASIDE.fullmatch(line):
            part = _Part("", number, [line])
    yield from filter(None, [part])


def _markdown(part: _Part, document: Document) -> str:
    lines = list(part.lines)
    while len(lines) > 1 and _ASIDE.fullmatch(lines[-1]):
        lines.pop()  # the heading of the cards that follow
    written = "\n".join(lines)
    if part.label == "C":
        written = _without_escapes(written)
    masked = prose.Masked(written)
    markdown = tidy(masked, masked.text, lambda name: document.medium(name, part.line))
    if part.label == "C":
        numbers = count(1)
        markdown = _DELETION.sub(lambda found: f"{{{{c{next(numbers)}::{found[1]}}}}}", markdown)
    return masked.restore(markdown)


def _without_escapes(written: str) -> str:
    r"""In a cloze, `\[` is a bracket that hides nothing, unless it opens what is clearly TeX."""

    def as_text(maths: Maths) -> str | None:
        is_text = written.startswith(r"\[", maths.start) and not re.search(r"[\\^_=]", maths.tex)
        return f"&#91;{maths.tex}&#93;" if is_text else None

    return prose.with_formulas(written, as_text)


def _name(document: Document) -> str:
    try:
        settings = tomllib.loads(document.front_matter[3:])
    except (tomllib.TOMLDecodeError, RecursionError):
        settings = document.settings
        if not settings and (name := re.search(r"(?m)^name\s*=", document.front_matter)):
            line = document.front_matter.count("\n", 0, name.start())
            message = "these settings are not TOML, so the deck is named after its file"
            document.warn("bad-settings", message, line, 'write name = "Analysis"')
    return string(settings, "name") or document.name


def _macros(document: Document) -> Text | None:
    r"""`macros.tex` has a name and its meaning on each line: `\C \mathbb{C}`."""
    places = (top / "macros.tex" for top in (document.path.parent, document.folder.path))
    if not (path := next(filter(document.folder.holds, places), None)):
        return None
    written = read_text(path, limits.PREAMBLE_BYTES).text
    return Text(_MACRO.sub(lambda line: new_command(line[1], line[2]), written).strip())
