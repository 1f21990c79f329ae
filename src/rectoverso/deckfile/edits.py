"""Changes to a deck file that leave every other byte as its author typed it."""

import codecs
import re
from collections.abc import Iterable
from typing import NamedTuple

from rectoverso.core.model import Slot
from rectoverso.core.source import Source
from rectoverso.deckfile.tree import Collection, Scalar

LINE_BREAK = re.compile(r"\r\n?|\n")


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def apply(data: bytes, edits: Iterable[Edit]) -> bytes:
    """Edits at the same place take effect in the order given."""
    mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    text = data.decode("utf-8-sig")
    pieces: list[str] = []
    done = 0
    for edit in sorted(edits, key=lambda edit: edit.start):
        pieces += text[done : edit.start], edit.text
        done = edit.end
    return mark + "".join((*pieces, text[done:])).encode()


def fill(slot: Slot, id: str) -> Edit:
    return Edit(slot.offset, slot.offset, f"{slot.before}{id}{slot.after}")


def line_break(source: Source, offset: int) -> str:
    """The break that ends this line or, on the last one, the line before."""
    position = source.line_end(offset)
    if position == len(source.text):
        position = source.line_end(max(source.line_start(offset) - 1, 0))
    found = LINE_BREAK.match(source.text, position)
    return found[0] if found else "\n"


def slot_in_empty_value(source: Source, value: Scalar) -> Slot:
    if value.style in ("'", '"'):
        return Slot(value.start + 1, "", "")
    after_colon = source.text[value.start - 1] == ":"
    return Slot(value.start, " " if after_colon else "", "")


def slot_in_mapping(source: Source, mapping: Collection) -> Slot:
    first_key = mapping.items[0].start
    if mapping.is_flow:
        return Slot(first_key, "id: ", ", ")
    column = first_key - source.line_start(first_key)
    new_line = line_break(source, first_key) + " " * column
    written = source.text[first_key : mapping.end].rstrip(" \t\r\n")
    last_line_end = source.line_end(first_key + len(written))
    if _owns_its_ending(source, mapping.tail, last_line_end):
        return Slot(first_key, "id: ", new_line)
    # On a line of its own, the id of a pasted card can be deleted without losing the dash.
    return Slot(last_line_end, f"{new_line}id: ", "")


def _owns_its_ending(source: Source, tail: Scalar | None, last_line_end: int) -> bool:
    """Whether a line put after this value would change how the value ends."""
    if tail is None or tail.style not in ("|", ">"):
        return False
    keeps_blank_lines = "+" in source.text[tail.start : tail.start + 3]
    ending = source.text[last_line_end : tail.end]
    return keeps_blank_lines or not ending or bool(ending.strip("\r\n"))
