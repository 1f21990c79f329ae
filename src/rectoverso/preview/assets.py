"""The files of the page, by their addresses: the same for the server and for a static site."""

import json
import re
from pathlib import Path

from rectoverso.anki.notetypes import STANDARD
from rectoverso.core.resources import TEMPLATES
from rectoverso.preview.catalogue import Catalogue
from rectoverso.tex import mathjax

INDEX = "index.html"
DATA = "preview/data.js"
MEDIA = "preview/media/"


def fixed_files() -> dict[str, bytes]:
    """All that does not depend on the decks."""
    own = sorted((TEMPLATES / "preview").glob("[!.]*"))
    paths = {INDEX if path.name == INDEX else f"preview/{path.name}": path for path in own}
    contents = {address: path.read_bytes() for address, path in (paths | _mathjax()).items()}
    return contents | {"preview/cards.css": _card_css().encode()}


def data_script(catalogue: Catalogue, **settings: object) -> bytes:
    """A script, since a page that is opened from the disk may not fetch its data."""
    return (
        f"const SETTINGS = {json.dumps(settings)};\n"
        f"const FIRST_NEWS = JSON.parse({json.dumps(catalogue.json())});\n"
    ).encode()


def _mathjax() -> dict[str, Path]:
    folder = mathjax.folder()
    used = [folder / "tex-chtml-full.js", *folder.glob("output/chtml/fonts/woff-v2/*.woff")]
    paths = {f"preview/mathjax/{path.relative_to(folder).as_posix()}": path for path in used}
    return paths | {"preview/mathjax/LICENSE": folder.parent / "LICENSE"}


def _card_css() -> str:
    """In Anki a card has a window to itself; here, the box around it stands for that window."""
    return re.sub(r"@media(?= \((?:min|max)-width)", "@container", STANDARD.css)
