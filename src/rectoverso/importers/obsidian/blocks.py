"""Finding the notes of a file, also where their markers are indented, quoted or missing."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rectoverso.importers import prose
from rectoverso.importers.document import Document
from rectoverso.importers.obsidian.vault import Syntax

LABEL = re.compile(
    r"[ \t]*+([^\s:$`*\[\]{}<>|#\\-][^:$`*\[\]{}<>|\\]{0,39}?)[ \xa0\u202f]?:(?![:/])"
)
ID = re.compile(r"(?:<!--\s*+|^\s*+)ID: ?(\d{1,20})\s*+(?:-->\s*+)?$")
_MARGIN = " \t\xa0>"


class Block(NamedTuple):
    start: int
    end: int
    """The line after its last."""
    lines: list[str]
    """Between the markers. The first is the note's type, if it has one."""
    is_inline: bool = False


def bare(line: str) -> str:
    return line.strip(_MARGIN)


def has_notes(document: Document, syntax: Syntax) -> bool:
    """A chapter may have a line START too, but in a listing or with no field after it."""
    if syntax.begin not in document.text and syntax.begin_inline not in document.text:
        return False
    starts = _starts(document, syntax)
    if set(starts) - prose.fenced_lines(document.lines):
        return True
    kinds = re.compile("basi|cloze", re.IGNORECASE)
    return any(
        kinds.search("".join(document.lines[start + 1 : start + 2])) for start in starts
    ) or any(_inline_notes(line, syntax) for line in document.lines)


def find_blocks(document: Document, syntax: Syntax) -> list[Block]:
    starts = _starts(document, syntax)
    limits = [*starts[1:], len(document.lines)]
    blocks = [_block(document, syntax, *bounds) for bounds in zip(starts, limits, strict=False)]
    for number in outside(document, blocks):
        for note in _inline_notes(document.lines[number], syntax):
            kind = re.match(r"\s*\[([^\[\]]*)\]", note)
            lines = [kind[1], note[kind.end() :]] if kind else [note]
            blocks.append(Block(number, number + 1, lines, is_inline=True))
    return sorted(blocks, key=lambda block: block.start)


def outside(document: Document, blocks: list[Block]) -> list[int]:
    inside = {number for block in blocks for number in range(block.start, block.end)}
    return [n for n in range(document.first_line, len(document.lines)) if n not in inside]


def _starts(document: Document, syntax: Syntax) -> list[int]:
    begin = bare(syntax.begin)
    starts = [
        number
        for number, line in enumerate(document.lines)
        if begin in line and re.sub(r"^(?:[-*+]|\[!\w+\][-+]?) +", "", bare(line)) == begin
    ]
    return starts[::2] if syntax.begin == syntax.end else starts


def _inline_notes(line: str, syntax: Syntax) -> list[str]:
    if syntax.begin_inline not in line:
        return []
    closing = re.compile(rf"{re.escape(syntax.end_inline)}(?![^\W\d])")
    pieces = line.split(syntax.begin_inline)[1:]
    return [piece[: end.start()] for piece in pieces if (end := closing.search(piece))]


def _block(document: Document, syntax: Syntax, start: int, limit: int) -> Block:
    lines = list(_unindented(document.lines[start], document.lines[start + 1 : limit]))
    code, end = prose.fenced_lines(lines), bare(syntax.end)
    ends = [index for index, line in enumerate(lines) if bare(line) == end]
    if ends:
        index = next((index for index in ends if index not in code), ends[0])
        return Block(start, start + index + 2, lines[:index])
    glued = re.compile(rf"(?<!\w){re.escape(end)}\s*+$|^\s*+{re.escape(end)}(?!\w)")
    for index, line in enumerate(lines):
        if found := glued.search(line):
            if line[found.end() :].strip():
                message = f"what follows {end} on this line was taken to be outside the note"
                document.warn(
                    "guessed", message, start + index + 1, f"put {end} on a line of its own"
                )
            return Block(start, start + index + 2, [*lines[:index], line[: found.start()]])
    size = _likely_size(lines, syntax)
    message = f"this note has no {end}; it was read as far as line {start + size + 1}"
    document.warn("guessed", message, start, f"check the card, or add {end} and import again")
    return Block(start, start + size + 1, lines[:size])


def _likely_size(lines: list[str], syntax: Syntax) -> int:
    """To its id, or else to the first empty line after the paragraphs that open with a field."""
    for index, line in enumerate(lines):
        if ID.search(line):
            return index + 1
    for index, line in enumerate(lines):
        following = next(filter(str.strip, lines[index : index + 3]), "")
        is_over = index > 1 and not line.strip() and not LABEL.match(following)
        if is_over or line.startswith((syntax.deck, syntax.tags)):
            return index
    return len(lines)


def _unindented(opening: str, lines: list[str]) -> Iterator[str]:
    """Take off the margin that the first line has: of a list, a callout, or both."""
    first = next(filter(bare, lines), opening)
    margin = first[: len(first) - len(first.lstrip(_MARGIN))]
    depth = margin.count(">")
    quotes = rf"(?:[ \t]*+>){{0,{depth}}}" if depth else ""
    pattern = re.compile(rf"{quotes}[ \t\xa0]{{0,{len(margin.rpartition('>')[2])}}}")
    return (pattern.sub("", line, 1) if margin else line for line in lines)
