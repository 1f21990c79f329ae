"""A source file as lines of clean text, and the files that it may draw on."""

import logging
import os
import re
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from rectoverso.core import limits
from rectoverso.core.diagnostic import Span
from rectoverso.core.source import Source
from rectoverso.deckfile.settings import read_settings
from rectoverso.importers.collector import Collector, attachment_path
from rectoverso.importers.settings import strings
from rectoverso.importers.texts import citation, clean
from rectoverso.workspace import files
from rectoverso.workspace.attachments import IMAGES, SOUNDS
from rectoverso.workspace.project import natural_order

_FRONT_MATTER = re.compile(r"---[ \t]*+\n(?:(?!---|[QC]:).*+\n)*+(?=---[ \t]*+$)", re.MULTILINE)
_NO_SOURCES = ("node_modules", "_build", "site-packages")

# Beautiful Soup logs a complaint about every empty file, and only the command line may print.
logging.getLogger("bs4").addHandler(logging.NullHandler())


def read_text(path: Path, limit: int = limits.FILE_BYTES) -> Source:
    """Someone's file: in the encoding that its byte-order mark names, UTF-8 or Windows-1252."""
    from bs4.dammit import UnicodeDammit

    decoded = UnicodeDammit(files.read_bytes(path, limit), user_encodings=["utf-8", "cp1252"])
    return Source(files.display_name(path), clean(decoded.unicode_markup or ""))


def files_under(top: Path) -> list[Path]:
    """A folder is listed only if it was not entered."""
    found: list[Path] = []
    failures: list[OSError] = []
    for folder, folders, names in os.walk(top, onerror=failures.append):
        folders[:] = [name for name in folders if name[0] != "." and name not in _NO_SOURCES]
        found += [Path(folder, name) for name in names if name[0] != "."]
        found += filter(Path.is_symlink, (Path(folder, name) for name in folders))
    found += (Path(failure.filename) for failure in failures)
    return sorted(found, key=natural_order)


class Folder:
    """A vault, a book or a plain folder. Nothing outside it is ever copied."""

    def __init__(self, path: Path, is_collection: bool) -> None:
        self.path = path
        self.is_collection = is_collection
        """False for the folder in which a lone file happens to lie."""

    def holds(self, path: Path) -> bool:
        return files.is_file(path) and files.within(self.path, path)

    def named(self, written: str) -> list[Path]:
        """The files whose paths end so, the least deep first."""
        ending = f"/{clean(written).casefold()}"
        namesakes = self._by_name.get(ending.rpartition("/")[2], ())
        found = (path for path in namesakes if clean(path.as_posix()).casefold().endswith(ending))
        return sorted(found, key=lambda path: len(path.parts))

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        index: dict[str, list[Path]] = {}
        for path in files_under(self.path):
            index.setdefault(clean(path.name).casefold(), []).append(path)
        return index


class Document:
    """Lines count from 0 here."""

    def __init__(self, path: Path, folder: Folder, collector: Collector) -> None:
        self.path = path
        self.folder = folder
        self.collector = collector
        self.text = self._read()
        self.lines = self.text.split("\n")
        self.name = clean(path.stem)
        self.citation = citation(path.relative_to(folder.path))
        self._source = Source(files.display_name(path), self.text)
        found = _FRONT_MATTER.match(self.text)
        self.front_matter = found[0] if found else ""
        self.first_line = self.front_matter.count("\n") + 1 if found else 0

    @cached_property
    def settings(self) -> dict[str, Any]:
        """The front matter, as YAML."""
        with self.collector.catching("warning"):
            return read_settings(self._source, len(self.front_matter))
        return {}

    def setting(self, *names: str) -> list[str]:
        """The value or the values that the front matter has under these names, in any case."""
        wanted = [name.casefold() for name in names]
        if not any(name in self.front_matter.casefold() for name in wanted):
            return []
        values = (value for key, value in self.settings.items() if key.casefold() in wanted)
        return [
            x for value in values for x in strings(value if isinstance(value, list) else [value])
        ]

    def span(self, line: int) -> Span:
        line = min(line, len(self.lines) - 1)
        start = self._line_starts[line]
        return self._source.span(start, start + len(self.lines[line]))

    def warn(self, code: str, message: str, line: int, hint: str = "") -> None:
        self.collector.warn(code, message, self.span(line), hint)

    def leave_out(self, message: str, line: int, hint: str = "") -> None:
        self.collector.leave_out(message, self.span(line), hint)

    def medium(
        self, written: str, line: int, *, anywhere: bool = False, is_optional: bool = False
    ) -> str | None:
        """Copy a picture or a sound, and give its new path; None for any other kind of file."""
        names = dict.fromkeys(
            n.replace("\\", "/").lstrip("@/") for n in (written, unquote(written))
        )
        if not written.lower().endswith(IMAGES + SOUNDS):
            self.leave_out(f"a card cannot show {written}", line, "embed a picture or a sound")
            return None
        paths = [top / name for name in names for top in (self.path.parent, self.folder.path)]
        paths += [path for name in names if anywhere for path in self.folder.named(name)]
        for path in filter(self.folder.holds, paths):
            if files.real(path).suffix.lower() in IMAGES + SOUNDS:
                return self.collector.attach(path.name, files.read_bytes(path, limits.MEDIA_BYTES))
        missing = str(attachment_path(unquote(written)))
        message = f"there is no file {written} in {files.display_name(self.folder.path)}"
        hint = (
            "the card does without it" if is_optional else f"save it as {missing} beside the deck"
        )
        self.warn("missing-media", message, line, hint)
        return "" if is_optional else missing

    def _read(self) -> str:
        return read_text(self.path).text

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.lines)]
