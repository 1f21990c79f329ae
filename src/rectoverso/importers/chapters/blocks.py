"""A chapter as a tree of blocks, whatever it was written in."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rectoverso.importers.chapters.chains import rows_of, unaligned

_TEX_LABEL = re.compile(r"\\label\s*+\{([^{}]*+)\}|\(\\#([\w:/-]++)\)")
_NUMBERING = re.compile(r"\\(?:begin|end)\{equation\*?\}|\\(?:nonumber|notag)\b")


class Block(NamedTuple):
    kind: str
    """heading, paragraph, maths, code, list, item, quote, table, row, term or directive; verbatim,
    for a card's own Markdown; cell (code that is run) or figure (a drawing), which show nothing."""
    line: int
    """Its place, in the terms of the reader that made it."""
    text: str = ""
    """Markdown, or TeX for maths. For a directive, its title."""
    children: tuple["Block", ...] = ()
    name: str = ""
    """A directive's name, a heading's tag, a list's bullet or the language of code."""
    label: str = ""
    about: str = ""
    """The label of the statement that a proof or a solution says it belongs to."""


def walk(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        yield from walk(block.children)


def item_number(items: Block, index: int) -> int | None:
    """None in a list of bullets. A list that resumes after a paragraph does not start at 1."""
    return None if items.name == "-" else index + int(items.name[:-1])


def formula(tex: str, line: int, label: str = "") -> Block:
    """A display, without what numbers it. Its children are the rows that have labels."""
    own = _TEX_LABEL.search(tex)
    rows: tuple[Block, ...] = ()
    if len(_TEX_LABEL.findall(tex)) > 1:
        texs = (" ".join(row) for row in rows_of(unaligned(tex.strip())))
        rows = tuple(formula(row, line) for row in texs if len(_TEX_LABEL.findall(row)) == 1)
    tex = re.sub(r"\s*\n\s*", "\n", _TEX_LABEL.sub("", _NUMBERING.sub("", tex)).strip())
    tex += " " * (tex.endswith("\\") and not tex.endswith("\\\\"))
    return Block("maths", line, tex, rows, label=label or ((own[1] or own[2]) if own else ""))
