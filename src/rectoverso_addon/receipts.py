"""What the authors last gave: the base against which the learner's own changes show.

It lives in the collection's configuration, so that Undo reverts it and it syncs. Anki sends that
whole at each sync, hence the packing. It may be missing or stale, after an import on a phone or a
sync that preferred another device's configuration; the package's own history then stands in.
"""

import base64
import json
import zlib
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from .wording import Refusal

CONFIG_KEY = "rectoverso"
_FORMAT = 1


class Receipt(NamedTuple):
    project: str
    version: tuple[int, int]
    revision: int
    deck: str
    """The author's name for it. Empty for a note first met as removed."""
    tags: str | None
    """Those that the author gave, and that the learner did not have already; None if unknown."""
    texts: str
    """The start of the checksum of each of the author's fields, joined by commas."""


class Receipts(NamedTuple):
    notes: dict[int, Receipt]
    """By the note's id in the collection."""
    decks: dict[str, dict[str, list[Any]]]
    """By project and author's name: a deck's id, and the checksum of the author's description."""


def unpack(stored: Any) -> Receipts:
    try:
        if stored["format"] > _FORMAT:
            raise Refusal("too_new")
        steps, columns, decks = json.loads(zlib.decompress(base64.b64decode(stored["data"])))
        rows = (Receipt(p, (v[0], v[1]), *rest) for p, v, *rest in zip(*columns, strict=True))
        return Receipts(dict(zip(accumulate(steps), rows, strict=True)), decks)
    except (TypeError, LookupError, ValueError, zlib.error):
        return Receipts({}, {})


def pack(receipts: Receipts) -> dict[str, Any]:
    # In columns, and with ids as differences, a note comes to a few bytes.
    ids = sorted(receipts.notes)
    steps = [after - before for before, after in pairwise([0, *ids])]
    columns = list(zip(*(receipts.notes[id] for id in ids), strict=True))
    data = json.dumps([steps, columns, receipts.decks], separators=(",", ":")).encode()
    return {"format": _FORMAT, "data": base64.b64encode(zlib.compress(data)).decode()}
