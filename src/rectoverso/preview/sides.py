"""A note's cards, rendered as Anki renders them. Only what our own templates use is understood."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from rectoverso.anki import notetypes
from rectoverso.core.model import Note

_SECTION = re.compile(r"\{\{#([\w ]+)\}\}(.*?)\{\{/\1\}\}", re.DOTALL)
_FIELD = re.compile(r"\{\{(cloze:)?([\w ]+)\}\}")
_BLANK = re.compile(r"(?:\s|</?(?:br|div) ?/?>)*", re.IGNORECASE | re.ASCII)
_CLOZE_MARK = re.compile(r"(\{\{c\d+::|\}\})")
_MATHS = re.compile(r"\\[(\[].*?\\[)\]]", re.DOTALL)
_TAG = re.compile(r"<[^>]*>")


class Sides(NamedTuple):
    ordinal: int
    question: str
    answer: str


def render(note: Note) -> Iterator[Sides]:
    kind = notetypes.type_of(note.content)
    values = notetypes.fields(note.content, note.id, note.guid)
    fields = dict(zip(kind.fields, values, strict=True), Deck=note.deck)
    filled = frozenset(name for name, value in fields.items() if not _BLANK.fullmatch(value))
    for ordinal in notetypes.ordinals(note.content):
        front, back = _layouts(kind.templates[0 if kind.is_cloze else ordinal], filled)
        yield Sides(
            ordinal,
            _fill(front, fields, ordinal + 1, is_question=True),
            _fill(back, fields, ordinal + 1, is_question=False),
        )


@cache
def _layouts(template: notetypes.Template, filled: frozenset[str]) -> tuple[str, str]:
    """The front and the back, without the sections of empty fields."""

    def resolve(text: str) -> str:
        return _SECTION.sub(lambda found: resolve(found[2]) if found[1] in filled else "", text)

    return resolve(template.front), resolve(template.back)


def _fill(layout: str, fields: dict[str, str], number: int, is_question: bool) -> str:
    def value(found: re.Match[str]) -> str:
        text = fields[found[2]]
        return _with_clozes(text, number, is_question) if found[1] else text

    return _FIELD.sub(value, layout)


def _with_clozes(text: str, asked: int, is_question: bool) -> str:
    # The text so far, then that of each cloze still open, innermost last.
    texts: list[str] = [""]
    numbers: list[int] = []
    for index, piece in enumerate(_CLOZE_MARK.split(text)):
        if index % 2 and piece != "}}":
            numbers.append(int(piece.strip("{c:")))
            texts.append("")
        elif index % 2 and numbers:
            closed = _cloze(texts.pop(), numbers.pop(), asked, is_question)
            texts[-1] += closed
        else:
            texts[-1] += piece
    # MathJax does not look across elements, so Anki takes them out of formulas.
    return _MATHS.sub(lambda maths: _TAG.sub("", maths[0]), "".join(texts))


def _cloze(content: str, number: int, asked: int, is_question: bool) -> str:
    shown, has_hint, hint = content.partition("::")
    if number == asked and is_question:
        shown = f"[{hint if has_hint else '...'}]"
    kind = "cloze" if number == asked else "cloze-inactive"
    return f'<span class="{kind}" data-ordinal="{number}">{shown}</span>'
