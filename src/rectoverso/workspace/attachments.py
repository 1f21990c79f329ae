"""The other files that a deck file draws on, media and preambles, kept inside the project."""

import hashlib
import unicodedata
from pathlib import Path

from rectoverso.core import limits
from rectoverso.core.diagnostic import InputError, Span
from rectoverso.core.model import Text
from rectoverso.workspace import files

IMAGES = (".avif", ".bmp", ".gif", ".jpeg", ".jpg", ".png", ".svg", ".webp")
SOUNDS = (".flac", ".m4a", ".mp3", ".mp4", ".oga", ".ogg", ".opus", ".wav", ".webm")
_PREAMBLES = (".tex", ".sty", ".cls")

Medium = str | bytes
"""The path of a media file, or the content of one that the build has drawn."""


def content_of(medium: Medium) -> bytes:
    return (
        medium if isinstance(medium, bytes) else files.read_bytes(Path(medium), limits.MEDIA_BYTES)
    )


def fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


class Attachments:
    def __init__(self, root: Path, folder: Path) -> None:
        self._root = root
        self._folder = folder
        self.used: dict[str, str] = {}
        """The fingerprint of each file asked for, by its path; empty for a missing one."""
        self.media: dict[str, Medium] = {}
        """Each by its name in the package."""

    def medium(self, written: str) -> str:
        """The name in the package: flat, ASCII and made from the content, so that it updates."""
        path = self._find(self._folder, written, IMAGES + SOUNDS, "missing-media")
        if str(path) not in self.used:
            self.used[str(path)] = fingerprint(files.read_bytes(path, limits.MEDIA_BYTES))
        name = f"rv-{self.used[str(path)]}{path.suffix.lower()}"
        self.media[name] = str(path)
        return name

    def preamble(self, written: str, including: Text) -> Text:
        """The file of an `\\input`, looked for beside the file that holds the command."""
        includer = files.system_name(including.source.name) if including.source else ""
        folder = Path(includer).parent.absolute()
        name = written if Path(written).suffix else f"{written}.tex"
        path = self._find(folder, name, _PREAMBLES, "missing-input")
        data = files.read_bytes(path, limits.PREAMBLE_BYTES)
        self.used[str(path)] = fingerprint(data)
        source = files.decode(files.display_name(path), data)
        return Text(source.text.replace("\r", " "), source, 0, len(source.text))

    def _find(self, folder: Path, written: str, suffixes: tuple[str, ...], code: str) -> Path:
        nowhere = Span("")
        relative = written.replace("\\", "/").replace("\0", "")
        # macOS names files with decomposed accents, and git carries those names elsewhere.
        names = (unicodedata.normalize("NFC", relative), unicodedata.normalize("NFD", relative))
        paths = [folder / files.system_name(name) for name in names]
        path = next(filter(files.is_file, paths), paths[0])
        if not files.within(self._root, path):
            hint = f"move it under {files.display_name(self._root)}, the project's folder"
            raise InputError("outside-project", f"{written} is outside the project", nowhere, hint)
        if not {path.suffix.lower(), files.real(path).suffix.lower()} <= set(suffixes):
            hint = f"the kinds are {' '.join(suffixes)}"
            raise InputError(code, f"{written} is not a kind of file to use here", nowhere, hint)
        if not files.is_file(path):
            self.used[str(path)] = ""
            hint = f"it was looked for in {files.display_name(folder)}"
            raise InputError(code, f"there is no file {written}", nowhere, hint)
        return path


def are_unchanged(root: Path, used: dict[str, str]) -> bool:
    try:
        return all(
            files.within(root, Path(path))
            and fingerprint(files.read_bytes(Path(path), limits.MEDIA_BYTES)) == recorded
            for path, recorded in used.items()
        )
    except InputError:
        return False
