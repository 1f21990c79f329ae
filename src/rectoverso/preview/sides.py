"""A note's cards, rendered as Anki renders them. Only what our own templates use is understood."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from rectoverso.anki import notetypes
from rectoverso.core import clozes
from rectoverso.core.model import BLANK_FIELD, Note

_SECTION = re.compile(r"\{\{#([\w ]+)\}\}(.*?)\{\{/\1\}\}", re.DOTALL)
_FIELD = re.compile(r"\{\{(cloze:)?([\w ]+)\}\}")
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
    filled = frozenset(name for name, value in fields.items() if not BLANK_FIELD.fullmatch(value))
    for ordinal in notetypes.ordinals(note.content):
        front, back = _layouts(kind.templates[0 if kind.is_cloze else ordinal], filled)
        yield Sides(
            ordinal,
            _fill(front, fields, ordinal + 1, is_question=True),
            _fill(back, fields, ordinal + 1, is_question=False),
        )


@cache
def _layouts(template: notetypes.Template, filled: frozenset[str]) -> tuple[str, str]:
    """The front and the back, without their script or the sections of empty fields."""

    def resolve(text: str) -> str:
        return _SECTION.sub(lambda found: resolve(found[2]) if found[1] in filled else "", text)

    return resolve(template.layout("front")), resolve(template.layout("back"))


def _fill(layout: str, fields: dict[str, str], number: int, is_question: bool) -> str:
    def value(found: re.Match[str]) -> str:
        text = fields[found[2]]
        return _with_clozes(text, number, is_question) if found[1] else text

    return _FIELD.sub(value, layout)


def _with_clozes(text: str, asked: int, is_question: bool) -> str:
    def show(cloze: clozes.Cloze) -> str:
        shown = cloze.answer
        if asked in cloze.numbers and is_question:
            shown = f"[{'...' if cloze.hint is None else cloze.hint}]"
        kind = "cloze" if asked in cloze.numbers else "cloze-inactive"
        ordinals = ",".join(map(str, cloze.numbers))
        return f'<span class="{kind}" data-ordinal="{ordinals}">{shown}</span>'

    # MathJax does not look across elements, so Anki takes them out of formulas.
    return _MATHS.sub(lambda maths: _TAG.sub("", maths[0]), clozes.fill(text, show))
