"""The preview as files, to open from the disk or to publish."""

import base64
import zipfile
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

from rectoverso import api
from rectoverso.api import Report
from rectoverso.core import limits
from rectoverso.core.diagnostic import InputError
from rectoverso.driver.compilation import compile_project
from rectoverso.driver.scheduler import Progress
from rectoverso.preview import assets
from rectoverso.preview.catalogue import Catalogue
from rectoverso.workspace import files
from rectoverso.workspace.project import find_project

_SIGNATURE = b'<meta name="generator" content="Rectoverso">'


def write_site(
    paths: Sequence[Path], folder: Path, package: Path | None, progress: Progress | None = None
) -> Report:
    """With any error, write nothing. The site offers no package if the decks lack their ids."""
    _refuse_to_replace_another_page(folder / assets.INDEX)
    copies = {folder / files.safe_file_name(package.name): _read(package)} if package else {}
    compilation = compile_project(find_project(paths), "prove", progress)
    report = Report(
        compilation.assembly.diagnostics, compilation.assembly.notes, packages=list(copies)
    )
    if not report.ok:
        return report

    catalogue = Catalogue().updated(compilation)
    media = {name: files.read_bytes(p, limits.MEDIA_BYTES) for name, p in catalogue.media.items()}
    # As a file of the site, an SVG could run its scripts in a tab of its own; as data it cannot.
    drawings = {
        name: f"data:image/svg+xml;base64,{base64.b64encode(media.pop(name)).decode()}"
        for name in list(media)
        if name.endswith(".svg")
    }
    if not package:
        built = api.build(paths, folder, locked=True, progress=progress)
        if any(d.severity == "error" and d.code != "locked" for d in built.diagnostics):
            return built
        report = built if built.ok else report

    contents = assets.fixed_files() | {assets.MEDIA + name: data for name, data in media.items()}
    names = [path.name for path in report.packages]
    contents[assets.DATA] = assets.data_script(catalogue, packages=names, drawings=drawings)
    files.write_files({folder / address: data for address, data in contents.items()} | copies)
    for path in (folder / assets.MEDIA).glob("rv-*"):
        if path.name not in media:
            with files.reporting("unwritable-file", "remove this unused file", path):
                path.unlink()
    return report


def _refuse_to_replace_another_page(index: Path) -> None:
    if files.is_file(index) and _SIGNATURE not in files.read_bytes(index):
        raise InputError(
            "unwritable-file",
            "this page is not a preview, and would be lost",
            files.span_of(index),
            "give -o a folder of its own",
        )


def _read(package: Path) -> bytes:
    data = files.read_bytes(package, limits.UNPACKED_BYTES)
    if package.suffix.lower() != ".apkg" or not zipfile.is_zipfile(BytesIO(data)):
        span, hint = files.span_of(package), "`rectoverso build` writes one into build/"
        raise InputError("unreadable-package", "this is not an Anki package", span, hint)
    return data
