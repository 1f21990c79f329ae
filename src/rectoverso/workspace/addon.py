"""The Anki add-on as the file that Anki installs. The same sources always give the same bytes."""

import io
import zipfile
from pathlib import Path

FILE_NAME = "rectoverso.ankiaddon"

# Read as data: importing the add-on would import Anki.
_SOURCES = Path(__file__).parents[2] / "rectoverso_addon"


def to_bytes() -> bytes:
    paths = [*_SOURCES.rglob("*.py"), _SOURCES / "manifest.json"]
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name in sorted(path.relative_to(_SOURCES).as_posix() for path in paths):
            entry = zipfile.ZipInfo(name)  # dated 1980, and stored: zlib's output varies
            entry.create_system, entry.external_attr = 3, 0o644 << 16
            archive.writestr(entry, (_SOURCES / name).read_text(encoding="utf-8"))
    return buffer.getvalue()
