"""What a learner is shown of a project: its decks, their cards and the downloads.

Everything that the static site says of the decks is picked here, by name, so that nothing of the
author's gets there by being added elsewhere. templates/preview/learner/course.js is the other end.
"""

import base64
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from string import Template
from typing import NamedTuple
from urllib.parse import quote

from rectoverso.anki.ledger import with_parents
from rectoverso.core.model import DeckInfo, Note
from rectoverso.preview import assets
from rectoverso.preview.cards import Json, card_as_json, dumps, with_players
from rectoverso.workspace import addon
from rectoverso.workspace.attachments import Medium, content_of, fingerprint

SHEETS = f"{assets.FOLDER}cards/"

_CARDS_IN_A_SHEET = 200
"""A chapter opens as soon as the sheets that hold its cards have come."""
_MEDIUM = re.compile(r'<(?:img|audio) [^>]*?src=\\?"(rv-[\w.]+)')


class Download(NamedTuple):
    name: str
    data: bytes
    notes: Sequence[Note]


def course_files(
    cards: Sequence[Sequence[Note]],
    decks: Mapping[str, DeckInfo],
    downloads: Sequence[Download],
    media: Mapping[str, Medium],
) -> dict[str, bytes]:
    """Every file of the site, by its address. A card is given as its notes."""
    contents = assets.fixed_files("learner")

    def script(function: str, data: Json) -> bytes:
        drawings = {}
        for name in sorted(media.keys() & _MEDIUM.findall(dumps(data))):
            medium = content_of(media[name])
            # As a file of the site, an SVG could run its scripts in a tab of its own.
            if name.endswith(".svg"):
                drawings[name] = f"data:image/svg+xml;base64,{base64.b64encode(medium).decode()}"
            else:
                contents[assets.MEDIA + name] = medium
        return assets.script(function, dumps(data | {"drawings": drawings}))

    sheets: list[Json] = []
    for start in range(0, len(cards), _CARDS_IN_A_SHEET):
        held = cards[start : start + _CARDS_IN_A_SHEET]
        data = script("receiveSheet", {"rank": len(sheets), "cards": list(map(_card, held))})
        # Named by its content, so that no cache can serve it with another release's list.
        contents[address := f"{SHEETS}{fingerprint(data)}.js"] = data
        sheets.append({"address": address, "sizes": list(_sizes(held).items())})

    mains = [notes[0] for notes in cards]
    names = dict.fromkeys(name for deck in _sizes(cards) for name in with_parents(deck))
    contents[assets.DATA] = script(
        "start",
        {
            "sheets": sheets,
            "descriptions": [
                [name, decks[name].lang, with_players(decks[name].description)]
                for name in names
                if name in decks and decks[name].description
            ],
            "packages": [
                {"name": name, "size": len(data), "decks": sorted({note.deck for note in notes})}
                for name, data, notes in downloads
            ],
            "addon": addon.FILE_NAME,
        },
    )
    contents |= {download.name: download.data for download in downloads}
    if downloads:
        contents[addon.FILE_NAME] = addon.to_bytes()
    index = Template(contents.pop(assets.INDEX).decode()).substitute(
        lang=escape(Counter(note.content.lang for note in mains).most_common(1)[0][0]),
        title=escape(" · ".join(name for name in names if "::" not in name)),
        downloads="".join(
            f'<p><a href="{quote(os.fsencode(d.name))}">{escape(d.name)}</a>' for d in downloads
        ),
        version=fingerprint(b"".join(contents[a] for a in contents if a.endswith(("js", "css")))),
    )
    return contents | {assets.INDEX: index.encode()}


def _card(notes: Sequence[Note]) -> Json:
    """Its key lets a link to it outlive edits. An imported note's GUID could be any text."""
    return card_as_json(notes) | {"key": fingerprint(notes[0].guid.encode())[:10]}


def _sizes(cards: Iterable[Sequence[Note]]) -> Counter[str]:
    return Counter(notes[0].deck for notes in cards)
