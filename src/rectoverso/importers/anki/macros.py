"""The macros of a package, which a deck file keeps in one place.

Anki has none for MathJax, so people define them in a formula that shows nothing: in a template,
or in a field of every note.
"""

from collections.abc import Iterable
from functools import lru_cache

from rectoverso.anki.reader import StoredNote, StoredType
from rectoverso.importers.anki.html import formulas_in, without_formulas
from rectoverso.importers.macros import split_definitions
from rectoverso.importers.texts import clean
from rectoverso.tex.definitions import DEFINERS

_Definitions = list[tuple[str, str]]
"""Each with the name that it defines."""


class DeckMacros:
    def __init__(self, notes: Iterable[StoredNote]) -> None:
        notes = list(notes)
        types = dict.fromkeys(note.type for note in notes)
        self.definitions: dict[str, str] = {}
        """By name. A note that gives a name another meaning keeps its own definitions."""
        texts = [side for kind in types for sides in kind.templates for side in sides]
        texts += (value for note in notes for value in note.fields.values())
        texs = [
            tex for text in dict.fromkeys(texts) if _may_define(text) for tex in formulas_in(text)
        ]
        for tex in (*(clean(kind.preamble) for kind in types), *filter(_only_defines, texs)):
            for name, definition in _definitions(tex)[0]:
                self.definitions.setdefault(name, definition)
        self._types = {kind: self._type_without(kind) for kind in types}

    def taken_from(self, note: StoredNote) -> StoredNote:
        """The note without the formulas that the deck's macros stand for."""
        if not self.definitions:
            return note
        fields = {name: self._without(value) for name, value in note.fields.items()}
        return note._replace(type=self._types[note.type], fields=fields)

    def _type_without(self, kind: StoredType) -> StoredType:
        sides = ((self._without(front), self._without(back)) for front, back in kind.templates)
        return kind._replace(templates=tuple(sides))

    def _without(self, html: str) -> str:
        return without_formulas(html, self._has) if _may_define(html) else html

    def _has(self, tex: str) -> bool:
        return _only_defines(tex) and all(
            self.definitions.get(name) == text for name, text in _definitions(tex)[0]
        )


def _may_define(html: str) -> bool:
    return "\\" in html and any(definer in html for definer in DEFINERS)


def _only_defines(tex: str) -> bool:
    definitions, has_more = _definitions(tex)
    return bool(definitions) and not has_more


@lru_cache(maxsize=256)
def _definitions(tex: str) -> tuple[_Definitions, bool]:
    """Those that are well formed, and whether the text holds anything else."""
    pieces = list(split_definitions(tex))
    found = [(name, written.strip()) for name, written in pieces if name]
    return found, len(found) < len(pieces)
