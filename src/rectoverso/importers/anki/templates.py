"""The cards that Anki makes of a note, as the templates of its type show them."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from bs4.element import Tag

from rectoverso.anki.reader import StoredNote
from rectoverso.importers.fields import CLOZE, role
from rectoverso.importers.html.parsing import parse

_TAG = re.compile(r"\{\{([#^/]?)([^{}]*+)\}\}")
_UNSEEN = re.compile(
    r"<(script|style)\b(?:(?!</?\1\b).)*+</\1>|\[anki:tts[^\[]*+\[/anki:tts\]", re.S | re.I
)
_ANSWER_RULE = re.compile(r"""<hr[^<>]*?\bid=["']?answer\b[^<>]*+>""", re.IGNORECASE)
_MARKUP = re.compile(
    r"""<(?!img[^<>]*?src=["']?[^\s<>]*?\{\{)[a-zA-Z/][^<>]*+>|\{\{[^{}]*+\}\}|\s|&nbsp;"""
)
_FIRST_RULE = re.compile(r"\A((?:\s|<(?!hr)[^<>]*+>)*+)<hr[^<>]*+>", re.IGNORECASE)
_SECTION = re.compile(r"(?=\{\{#([^{}]++)\}\}(.{0,2000}?)\{\{/\1\}\})", re.DOTALL)
_MATHS = re.compile(r"\\[(\[]|\$|\[latex\]")
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_ABOUT_THE_CARD = re.compile(r"\{\{[#^]?(?:\w+:)*(?:Tags|Deck|Subdeck|Card|Type)\}\}")
_MOST_FIXED_CHARACTERS = 500
"""Past this, a template's own words are menus and credits, and no part of the card."""


class Layout(NamedTuple):
    ordinal: int
    fields: list[tuple[str, str]]
    """As HTML, with the question and the answer under a card's keys."""
    inverted: bool = False
    is_reverse: bool = False
    """It asks for the first card's question, but in words of its own."""


class _Side(NamedTuple):
    html: str
    shown: list[str]
    hinted: list[str]
    has_words: bool
    """Whether the template adds anything to its fields."""


class _CardSides(NamedTuple):
    ordinal: int
    question: str
    answer: str
    asked: list[str]
    answering: list[str]
    hinted: list[str]
    has_words: bool


def lay_out(note: StoredNote) -> Iterator[Layout]:
    """The first card has the fields that no card shows, and its plain reverse is no other."""
    fields, templates = note.fields, note.type.templates or (("", ""),)
    ordinals = [] if note.type.is_cloze else [n for n in note.ordinals if 0 <= n < len(templates)]
    first, *others = (_card_sides(note, n, *templates[n]) for n in ordinals or [0])
    reverses = [o for o in others if o.asked and set(o.asked) <= set(first.answering)]
    plain = next((o for o in reverses if _mirrors(first, o)), None)
    others = [other for other in others if other is not plain and other.answer]
    # A field that only ever stands in a condition is a switch, and the cards tell its effect.
    placed = _switches(templates).union(*(c.asked + c.answering for c in (first, *others)))
    rest = [(name, value) for name, value in fields.items() if name not in placed]
    for card in (first, *others):
        own = [("recto", card.question), ("verso", card.answer)]
        own += (("hints", fields[name]) for name in card.hinted[:1] if name not in placed)
        if card is first:
            own += (field for field in rest if field[0] not in card.hinted[:1])
        yield Layout(card.ordinal, own, card is first and bool(plain), card in reverses)


def _mirrors(first: _CardSides, other: _CardSides) -> bool:
    is_plain = not (first.has_words or other.has_words)
    return is_plain and other.asked == first.answering and other.answering[:1] == first.asked[:1]


def _card_sides(note: StoredNote, ordinal: int, front: str, back: str) -> _CardSides:
    fields = note.fields
    question = _render(front, fields)
    asked = question.shown
    if note.type.is_cloze:
        asked = asked + [
            name for name, value in fields.items() if CLOZE.search(value) and name not in asked
        ]
    asked = asked or ([] if question.has_words else list(fields)[:1])
    is_whole = question.has_words and asked == question.shown
    html = question.html if is_whole else "<br><br>".join(fields[name] for name in asked)
    if note.type.is_cloze:
        return _CardSides(ordinal, html, "", asked, [], question.hinted, is_whole)
    back = _answer_part(front, back)
    new = [name for name in _render(back, fields, is_back=True).shown if name not in asked]
    answering = sorted(new, key=lambda name: role(name) != "verso")[:1]
    # A field that shows only if it is filled, under a label at most, is a bonus.
    extras = dict.fromkeys(_optional(back) - set(answering), "")
    answer = _render(back, fields | extras, is_back=True)
    if answer.has_words:
        return _CardSides(ordinal, html, answer.html, asked, answer.shown, question.hinted, True)
    # Bare fields have only their names to tell them apart, so the others are a bonus too.
    verso = "".join(fields[name] for name in answering)
    return _CardSides(ordinal, html, verso, asked, answering, question.hinted, is_whole)


def _render(template: str, fields: Mapping[str, str], is_back: bool = False) -> _Side:
    """The side as Anki would fill it."""
    parts = _parts(template)
    html, own, shown, hinted = [parts[0]], [parts[0]], [], []
    hidden = [False]
    for sign, tag, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        *filters, name = (word.strip() for word in tag.split(":"))
        value = fields.get(name, "").strip()
        if sign == "/":
            hidden = hidden[:-1] or [False]
        elif sign:
            hidden.append(hidden[-1] or bool(value) == (sign == "^"))
        elif value and not hidden[-1] and not any(f.startswith("tts") for f in filters):
            if "hint" in filters:
                hinted.append(name)
            elif is_back or "type" not in filters:
                html.append(re.sub("<[^<>]*+>", "", value) if "text" in filters else value)
                own.append("{{}}")
                shown.append(name)
        if not hidden[-1]:
            html.append(after)
            own.append(after)
    return _Side("".join(html), list(dict.fromkeys(shown)), hinted, _has_words("".join(own)))


@lru_cache(maxsize=256)
def _has_words(template: str) -> bool:
    words = _MARKUP.sub("", template)
    return 0 < len(words) <= _MOST_FIXED_CHARACTERS


@lru_cache(maxsize=256)
def _answer_part(front: str, back: str) -> str:
    """The back, without its repetition of the front."""
    if (rule := _ANSWER_RULE.search(back)) and _TAG.search(back, rule.end()):
        return back[rule.end() :]
    rest = back.replace(front.strip(), "", 1) if _TAG.sub("", front).strip() else back
    return _FIRST_RULE.sub(r"\1", rest.replace("{{FrontSide}}", ""), 1)


@lru_cache(maxsize=256)
def _optional(template: str) -> set[str]:
    sections = _SECTION.findall(template)
    return {name for name, body in sections if f"{name}}}}}" in body and not _MATHS.search(body)}


@lru_cache(maxsize=256)
def _parts(template: str) -> list[str]:
    """Text, sign and tag in turn. Of what is no part of the card, the fields alone stay."""
    template = _UNSEEN.sub("", template)
    if "<" in template:
        soup = parse(template)
        for element in soup.find_all(_is_interface):
            element.replace_with(" ".join(tag[0] for tag in _TAG.finditer(element.get_text())))
        template = str(soup)
    return _TAG.split(template)


def _is_interface(element: Tag) -> bool:
    """Controls, links, what is hidden, and the lines that name the deck or the tags."""
    tags = _TAG.findall(text := element.get_text()) if element.name in ("div", "span", "p") else []
    return (
        element.name
        in ("a", "button", "nav", "footer", "select", "label", "svg", "summary", "noscript")
        or element.has_attr("onclick")
        or element.has_attr("hidden")
        or bool(_HIDDEN.search(str(element.get("style", ""))))
        or (len(tags) == 1 and bool(_ABOUT_THE_CARD.search(text)))
    )


@lru_cache(maxsize=256)
def _switches(templates: tuple[tuple[str, str], ...]) -> set[str]:
    tags = [tag for sides in templates for side in sides for tag in _TAG.findall(side)]
    shown = {tag.rpartition(":")[2].strip() for sign, tag in tags if not sign}
    return {tag.strip() for sign, tag in tags if sign} - shown
