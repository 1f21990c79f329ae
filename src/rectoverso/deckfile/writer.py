"""Decks as YAML that a person would write. PyYAML's dumpers do not keep to `|` blocks."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rectoverso.core.model import Card, Deck, Step, Text
from rectoverso.deckfile import edits, keys, tree

UNWRITABLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufdd0-\ufdef\ufeff\ufffe\uffff]"
)
"""What YAML refuses, or takes for a line break. It is written as a blank."""

_PLAIN = re.compile(r"(?!(?i:null)$)[^\W\d](?:[\w./()'’+-]| (?!$)|:(?=[:\w]))*+")
_CARD_ORDER = (
    *("id", "guid", "recto", "cloze", "hints", "steps", "verso", "bonus", "inverted", "drill"),
    *("verify", "given", "claim", "vary", "variants", "tags", "source", "allow"),
)
_ONE_LINE_IF_IT_CAN = ("id", "guid", "source", "variants")


def deck_text(deck: Deck) -> str:
    lines = [f"deck: {_quoted(deck.name)}"]
    if deck.lang != "en":
        lines.append(f"lang: {_quoted(deck.lang)}")
    lines += _mapping(deck, ("description", "tags", "macros", "verify"))
    return "\n".join((*lines, "cards:", _cards_text(deck.cards, 2)))


def appending(neighbour: Card, cards: Sequence[Card]) -> edits.Edit | None:
    """The insertion of cards at the end of the list that holds `neighbour`, if it has dashes."""
    _, source, offset, _ = neighbour.question
    if source is None:
        return None
    lists = _lists_of_cards(tree.parse(source, source.text))
    holder = next((node for node in lists if node.start <= offset <= node.end), None)
    if holder is None or holder.is_flow:
        return None
    dash = source.text.index("-", holder.start)
    written = source.text[: holder.end].rstrip()
    end = source.line_end(len(written))
    text = "\n\n" + _cards_text(cards, dash - source.line_start(dash)).removesuffix("\n")
    return edits.Edit(end, end, text.replace("\n", edits.line_break(source, end)))


def _lists_of_cards(documents: Iterable[tree.Node]) -> Iterator[tree.Collection]:
    for document in documents:
        if isinstance(document, tree.Collection):
            nodes = document.items if document.is_mapping else [document]
            yield from filter(tree.is_list, nodes)


def _cards_text(cards: Iterable[Card], indent: int) -> str:
    items = (_indented(_item(_mapping(card, _CARD_ORDER)), indent) for card in cards)
    return "\n".join("\n".join(lines) + "\n" for lines in items)


def _mapping(owner: Deck | Card | Step, names: Iterable[str]) -> list[str]:
    lines = []
    for name in names:
        value = getattr(owner, name)
        if not value and not (name == "verify" and value is False):
            continue
        if isinstance(value, bool):
            lines.append(f"{name}: {'yes' if value else 'no'}")
        elif not isinstance(value, Text):
            lines += _list(name, value)
        elif name in _ONE_LINE_IF_IT_CAN and not edits.LINE_BREAK.search(value.value):
            lines.append(f"{name}: {_quoted(value.value)}")
        else:
            lines += f"{name}: |", *_indented(_lines(value), 2)
    return lines


def _list(name: str, items: Sequence[str | Text | Step]) -> list[str]:
    if words := [_quoted(item) for item in items if isinstance(item, str)]:
        return [f"{name}: [{', '.join(words)}]"]
    lines = []
    for item in items:
        if isinstance(item, Step):
            lines += _item(_mapping(item, (key.name for key in keys.STEP.keys)))
        elif isinstance(item, Text):
            lines += _item(["|", *_lines(item)])
    return [f"{name}:", *_indented(lines, 2)]


def _item(lines: list[str]) -> list[str]:
    return [f"- {lines[0]}", *_indented(lines[1:], 2)]


def _indented(lines: Iterable[str], width: int) -> list[str]:
    return [line and " " * width + line for line in lines]


def _lines(text: Text) -> list[str]:
    return edits.LINE_BREAK.split(UNWRITABLE.sub(" ", text.value).strip(" \t\r\n"))


def _quoted(value: str) -> str:
    """Quoted unless every YAML reader takes it for this very text."""
    if _PLAIN.fullmatch(value) and value.lower() not in keys.FLAGS:
        return value
    value = edits.LINE_BREAK.sub(" ", UNWRITABLE.sub(" ", value))
    if "'" in value and not re.search(r'["\\]', value):
        return f'"{value}"'
    return "'" + value.replace("'", "''") + "'"
