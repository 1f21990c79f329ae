"""What a note's fields are for, as the templates of its type show it."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from rectoverso.anki.reader import StoredNote
from rectoverso.importers.fields import CLOZE, role

_TAG = re.compile(r"\{\{([#^/]?)([^{}]*+)\}\}")
_UNSEEN = re.compile(r"<(script|style)\b(?:(?!</?\1\b).)*+</\1>", re.DOTALL | re.IGNORECASE)
_MARKUP = re.compile(r"<[^<>]*+>|\{\{[^{}]*+\}\}|\s")
_NOT_THE_QUESTION = ("type", "hint", "tts")
_MOST_FIXED_CHARACTERS = 80
"""Past this, a template's own words are menus and credits, not part of the question."""


class Layout(NamedTuple):
    fields: list[tuple[str, str]]
    """As HTML, with the question and the answer under a card's keys."""
    inverted: bool
    lost_cards: int


def lay_out(note: StoredNote) -> Layout:
    fields, templates = note.fields, note.type.templates
    ordinals = [0] if note.type.is_cloze else note.ordinals or [0]
    sides = [templates[ordinal] for ordinal in ordinals if 0 <= ordinal < len(templates)]
    front, back = sides[0] if sides else ("", "")
    question, asked = _render(front, fields)
    if note.type.is_cloze:
        asked = [name for name, value in fields.items() if CLOZE.search(value)]
    if note.type.is_cloze or not asked or not _has_words_of_its_own(front):
        asked = asked or list(fields)[:1]
        question = "<br><br>".join(fields[name] for name in asked)
    shown = [name for name in _render(back, fields)[1] if name not in asked]
    answers = (
        [] if note.type.is_cloze else sorted(shown, key=lambda name: role(name) != "verso")[:1]
    )
    # A field that only ever stands in a condition is a switch, and the cards tell its effect.
    switches = _switches(templates) - {*asked, *answers}
    rest = [(n, v) for n, v in fields.items() if n not in (*asked, *answers) and n not in switches]
    inverted = any(set(answers) & set(_render(other, fields)[1]) for other, _ in sides[1:])
    named = [("recto", question), *(("verso", fields[name]) for name in answers), *rest]
    return Layout(named, inverted, max(len(sides) - 1 - inverted, 0))


def _render(template: str, fields: Mapping[str, str]) -> tuple[str, list[str]]:
    """The side as Anki would fill it, and the names of the fields that show on it."""
    parts = _parts(template)
    html, shown = [parts[0]], []
    hidden = [False]
    for sign, tag, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        *filters, name = (word.strip() for word in tag.split(":"))
        value = fields.get(name, "").strip()
        if sign == "/":
            hidden = hidden[:-1] or [False]
        elif sign:
            hidden.append(hidden[-1] or bool(value) == (sign == "^"))
        elif value and not hidden[-1] and not any(f.startswith(_NOT_THE_QUESTION) for f in filters):
            html.append(value)
            shown.append(name)
        if not hidden[-1]:
            html.append(after)
    return "".join(html), list(dict.fromkeys(shown))


@lru_cache(maxsize=256)
def _parts(template: str) -> list[str]:
    return _TAG.split(_UNSEEN.sub("", template))


@lru_cache(maxsize=256)
def _has_words_of_its_own(template: str) -> bool:
    return 0 < len(_MARKUP.sub("", _UNSEEN.sub("", template))) <= _MOST_FIXED_CHARACTERS


@lru_cache(maxsize=256)
def _switches(templates: tuple[tuple[str, str], ...]) -> set[str]:
    tags = [tag for sides in templates for side in sides for tag in _TAG.findall(side)]
    shown = {tag.rpartition(":")[2].strip() for sign, tag in tags if not sign}
    return {tag.strip() for sign, tag in tags if sign} - shown
