"""The files of the two pages, by their addresses."""

import json
import re
from pathlib import Path
from typing import Literal

from rectoverso.anki.notetypes import STANDARD
from rectoverso.core.resources import TEMPLATES
from rectoverso.tex import mathjax

INDEX = "index.html"
FOLDER = "preview/"
DATA = f"{FOLDER}data.js"
MEDIA = f"{FOLDER}media/"


def fixed_files(page: Literal["author", "learner"]) -> dict[str, bytes]:
    """All that does not depend on the decks."""
    own = [p for part in ("shared", page) for p in (TEMPLATES / "preview" / part).glob("[!.]*")]
    paths = {INDEX if path.name == INDEX else FOLDER + path.name: path for path in sorted(own)}
    contents = {address: path.read_bytes() for address, path in (paths | _mathjax()).items()}
    return contents | {f"{FOLDER}cards.css": _card_css().encode()}


def script(function: str, data: str) -> bytes:
    """JSON for a function of the page, since a page opened from the disk may not fetch it."""
    return f"{function}(JSON.parse({json.dumps(data)}));\n".encode()


def _mathjax() -> dict[str, Path]:
    folder = mathjax.folder()
    used = [folder / "tex-chtml-full.js", *folder.glob("output/chtml/fonts/woff-v2/*.woff")]
    paths = {f"{FOLDER}mathjax/{path.relative_to(folder).as_posix()}": path for path in used}
    return paths | {f"{FOLDER}mathjax/LICENSE": folder.parent / "LICENSE"}


def _card_css() -> str:
    """In Anki a card has a window to itself; here, the box around it stands for that window."""
    return re.sub(r"@media(?= \((?:min|max)-width)", "@container", STANDARD.css)
