"""A large deck file cut into parts that are deck files too, so that an edit touches only one.

The cuts go by the layout and may be wrong, as within a quoted text. The parts then do not all read
without a fault, and the file must be taken whole.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

_TELLING_CHARACTERS = 200
_DOCUMENT = re.compile(r"\n(?=---\s)")
_NOTHING = r"(?:[ \t]*+(?:#.*+)?\r?\n)*+"
_FIRST_CARD = re.compile(rf"(?:\A(?:---)?|^cards: *+(?=\s)){_NOTHING}( *+)-\s", re.MULTILINE)
_ANCHOR = re.compile(r"&[\w-]")
_OTHER_LINE_BREAK = re.compile("\r(?!\n)|[\x85\u2028\u2029]")


class Part(NamedTuple):
    document: int
    """The offset in the file of `header`."""
    header: str
    """The deck's own keys, up to its first card."""
    start: int
    """The offset in the file of `cards`."""
    cards: str

    @property
    def name(self) -> str:
        """Tells this part from the others, and outlasts most edits."""
        return self.cards[:_TELLING_CHARACTERS]


def split(text: str, size: int) -> list[Part]:
    """`size` cards a part, on average. A cut depends only on the card that follows it."""
    if _OTHER_LINE_BREAK.search(text):
        return []
    starts = [0, *(found.end() for found in _DOCUMENT.finditer(text)), len(text)]
    return [
        part for start, end in pairwise(starts) for part in _parts(start, text[start:end], size)
    ]


def _parts(offset: int, document: str, size: int) -> Iterator[Part]:
    first = _FIRST_CARD.search(document)
    if not first or not _stands_alone(document, first.start(1), first[1]):
        yield Part(offset, "", offset, document)
        return
    header = document[: first.start(1)]
    cards = (found.start() + 1 for found in re.finditer(rf"\n{first[1]}-\s", document))
    cuts = (at for at in cards if at > len(header) and _is_cut(document, at, size))
    for start, end in pairwise([len(header), *cuts, len(document)]):
        yield Part(offset, header, offset + start, document[start:end])


def _stands_alone(document: str, start: int, indent: str) -> bool:
    """Whether the list of cards runs to the end, and draws on no anchor above it."""
    outside = re.compile(rf"\n(?!{indent}(?: |-\s)|[ \t]*+[#\r\n]|\Z)")
    return not (outside.search(document, start) or _ANCHOR.search(document, 0, start))


def _is_cut(document: str, start: int, size: int) -> bool:
    return crc32(document[start : start + _TELLING_CHARACTERS].encode()) % size == 0
