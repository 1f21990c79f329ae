"""A vault's settings: its markers, its note types, its decks and its macros."""

import os
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from rectoverso.core import limits
from rectoverso.core.model import Deck, Text
from rectoverso.importers.collector import Collector
from rectoverso.importers.document import Document, Folder, read_text
from rectoverso.importers.settings import lookup, mapping, read_json, string
from rectoverso.importers.texts import clean, text
from rectoverso.workspace import files

MARK = ".obsidian"
TO_ANKI = "obsidian-to-anki-plugin"

_SYNTAX_KEYS = (
    *("Begin Note", "End Note", "Begin Inline Note", "End Inline Note"),
    *("Target Deck Line", "File Tags Line", "Delete Note Line", "Frozen Fields Line"),
)
_RENAMED = re.compile(
    r"^(?!START\s)((?=\S{0,9}(?i:start|begin|anki))\S{3,20}+)[ \t]*+\n(?:Basic|Basique|Cloze).*+\n"
    r"(?:.*+\n){1,60}?((?=\S{0,9}END(?![A-Z]))\S{3,20}+)[ \t]*+$",
    re.MULTILINE,
)


class Syntax(NamedTuple):
    begin: str = "START"
    end: str = "END"
    begin_inline: str = "STARTI"
    end_inline: str = "ENDI"
    deck: str = "TARGET DECK"
    tags: str = "FILE TAGS"
    delete: str = "DELETE"
    frozen: str = "FROZEN"


class Vault:
    def __init__(self, folder: Folder, collector: Collector) -> None:
        self.folder = folder
        self._collector = collector
        self._note = cache(self._find_note)
        self._read_note = cache(partial(Document, folder=folder, collector=collector))
        self._data = self.plugin(TO_ANKI)
        self.is_marked = os.path.isdir(folder.path / MARK)  # noqa: PTH112
        self.has_settings = bool(self._data)
        self._syntax = Syntax._make(
            string(self._data, "settings", "Syntax", key) or default
            for key, default in zip(_SYNTAX_KEYS, Syntax(), strict=True)
        )
        self.fields = {
            clean(note_type).strip(): [clean(str(name)) for name in names]
            for note_type, names in mapping(self._data, "fields_dict").items()
            if isinstance(names, list) and names
        }

    def settings_path(self, plugin: str) -> Path:
        return self.folder.path / MARK / "plugins" / plugin / "data.json"

    def plugin(self, name: str) -> Any:
        """Its settings, if the vault has them."""
        return self._json(self.settings_path(name))

    def _json(self, path: Path) -> Any:
        return read_json(read_text(path)) if self.folder.holds(path) else None

    def note(self, name: str, near: Document) -> Document | None:
        """The note that a link names."""
        return (
            self._note(f"{name.strip().removesuffix('.md')}.md", near.path.parent) if name else None
        )

    def _find_note(self, file: str, near: Path) -> Document | None:
        path = next(filter(self.folder.holds, (near / file, *self.folder.named(file))), None)
        note = self._read_note(files.real(path)) if path else None
        return None if note and is_drawing(note) else note

    @cached_property
    def template_folders(self) -> list[str]:
        core = string(self._json(self.folder.path / MARK / "templates.json"), "folder")
        return list(
            filter(None, (core, string(self.plugin("templater-obsidian"), "templates_folder")))
        )

    def matches(self, document: Document, patterns: Sequence[str]) -> bool:
        """Whether the note is in one of these folders, or fits one of these globs."""
        if not patterns:
            return False
        path = "/" + clean(document.path.relative_to(self.folder.path).as_posix())
        globs = (f"/{pattern.strip('/')}".replace("/**/", "*/") for pattern in patterns)
        return any(fnmatchcase(path, glob) or path.startswith(f"{glob}/") for glob in globs)

    def syntax(self, document: Document) -> Syntax:
        """A note that comes without its vault may still show how its markers were renamed."""
        renamed = None if self.has_settings else _RENAMED.search(document.text)
        return Syntax(renamed[1], renamed[2]) if renamed else self._syntax

    def switch(self, name: str) -> bool | None:
        value = lookup(self._data, "settings", "Defaults", name)
        return value if isinstance(value, bool) else None

    def deck(self, document: Document) -> str:
        """For a note that names none: as the settings say, or else after the note's folder."""
        default = string(self._data, "settings", "Defaults", "Deck")
        for name in (*self._by_folder("FOLDER_DECKS", document), default):
            if name not in ("", "Default"):
                return name
        if not self.folder.is_collection:
            return document.name
        return clean("::".join(document.path.relative_to(self.folder.path.parent).parts[:-1]))

    def tags(self, document: Document) -> str:
        return " ".join(self._by_folder("FOLDER_TAGS", document))

    def with_macros(self, deck: Deck) -> Deck:
        """The vault's come first, so that a note may redefine them."""
        return deck._replace(
            macros=text("\n".join(m.value for m in (self._macros, deck.macros) if m))
        )

    @cached_property
    def _macros(self) -> Text | None:
        name = string(self.plugin("obsidian-latex"), "preamblePath") or "preamble.sty"
        for path in filter(self.folder.holds, self.folder.named(name)):
            data = read_text(path, limits.PREAMBLE_BYTES).text.encode()
            return Text(rf"\input{{{self._collector.attach('preamble.sty', data)}}}")
        return None

    def _by_folder(self, setting: str, document: Document) -> list[str]:
        """The values for the note's folder and those above it, the nearest first."""
        folders = document.path.relative_to(self.folder.path).parents
        values = (string(self._data, "settings", setting, clean(f.as_posix())) for f in folders)
        return list(filter(None, values))


def is_drawing(document: Document) -> bool:
    """Excalidraw stores its drawings as notes."""
    return "excalidraw-plugin" in document.front_matter
