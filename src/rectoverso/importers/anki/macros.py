"""The macros that a package's formulas rest on, which a deck file keeps in one place."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from rectoverso.anki.reader import StoredNote, StoredType
from rectoverso.importers.anki.html import formulas_in
from rectoverso.importers.document import clean
from rectoverso.tex.definitions import DEFINERS, define
from rectoverso.tex.tokens import Stream, TexError, tokenize


def by_deck(notes: Iterable[StoredNote]) -> dict[str, dict[str, None]]:
    """The definitions in the LaTeX preambles and the templates of each deck's note types."""
    found: dict[str, dict[str, None]] = {}
    for deck, kind in dict.fromkeys((note.deck, note.type) for note in notes):
        found.setdefault(deck, {}).update(dict.fromkeys(_of_type(kind)))
    return found


@lru_cache(maxsize=64)
def _of_type(kind: StoredType) -> list[str]:
    texs = (tex for sides in kind.templates for side in sides for tex in formulas_in(side))
    return [line for tex in (clean(kind.preamble), *texs) for line in _definitions(tex)]


def _definitions(tex: str) -> Iterator[str]:
    stream = Stream(tokenize(tex))
    while stream.unread:
        token = stream.unread.pop()
        if token[0] in DEFINERS:
            try:
                define(token, stream, {})
            except TexError:
                continue
            yield tex[token[1] : stream.unread[-1][1] if stream.unread else None].strip()
