"""The learner's page as files, to open from the disk or to publish."""

import zipfile
from collections.abc import Collection, Sequence
from io import BytesIO
from pathlib import Path

from rectoverso.anki import packages
from rectoverso.api import Report
from rectoverso.core import limits
from rectoverso.core.diagnostic import InputError
from rectoverso.driver import building
from rectoverso.driver.compilation import compile_project
from rectoverso.driver.scheduler import Progress
from rectoverso.preview import assets
from rectoverso.preview.cards import linked_cards
from rectoverso.preview.course import SHEETS, Download, course_files
from rectoverso.workspace import files
from rectoverso.workspace.project import find_project

_SIGNATURE = b'<meta name="generator" content="Rectoverso">'
_OWN_FILES = (f"{assets.FOLDER}*.js", f"{SHEETS}*.js", f"{assets.MEDIA}rv-*")


def write_site(
    paths: Sequence[Path], folder: Path, package: Path | None, progress: Progress | None = None
) -> Report:
    """With any error, write nothing. The site offers no package if the decks lack their ids."""
    earlier = _earlier_files(folder)
    compilation = compile_project(find_project(paths), "check", progress)
    project, _, assembly = compilation
    report = Report(assembly.diagnostics, assembly.notes, held_back=assembly.held_back)
    if not report.ok:
        return report
    if not assembly.notes:
        raise building.no_cards(compilation)

    downloads: list[Download] = []
    stale: list[Path] = []
    if package:
        name = files.safe_file_name(package.name)
        downloads = [Download(name, _read(package), assembly.notes)]
    elif project.namespace and not assembly.new_ids:
        plan = building.Plan(compilation, folder, nearby=packages.in_folder(building.OUTPUT))
        built, stale = plan.packages(), plan.stale()
        downloads = [Download(path.name, built[path], plan.targets[path]) for path in built]
        report = report._replace(
            diagnostics=[*report.diagnostics, *plan.history.warnings],
            is_lock_behind=plan.release.is_new,
        )

    linked = linked_cards(compilation).values()
    cards = [card.notes for file in linked for card in file if not card.is_held_back]
    contents = course_files(cards, assembly.decks, downloads, assembly.media)
    written = {folder / address: data for address, data in contents.items()}
    files.write_files(written)
    for path in set(earlier) - written.keys():
        with files.reporting("unwritable-file", "remove this unused file", path):
            path.unlink()
    offered = [folder / download.name for download in downloads]
    return report._replace(packages=offered, stale_packages=packages.remove(stale, offered))


def _earlier_files(folder: Path) -> Collection[Path]:
    """Those of the site that is already there. They may hold cards that are now held back."""
    index = folder / assets.INDEX
    if not files.is_file(index):
        return ()
    if _SIGNATURE not in files.read_bytes(index):
        raise InputError(
            "unwritable-file",
            "this page is not a preview, and would be lost",
            files.span_of(index),
            "give -o a folder of its own",
        )
    return [path for pattern in _OWN_FILES for path in folder.glob(pattern)]


def _read(package: Path) -> bytes:
    packages.refuse_restoring_name(package)
    data = files.read_bytes(package, limits.UNPACKED_BYTES)
    if package.suffix.lower() != ".apkg" or not zipfile.is_zipfile(BytesIO(data)):
        span, hint = files.span_of(package), "`rectoverso build` writes one into build/"
        raise InputError("unreadable-package", "this is not an Anki package", span, hint)
    return data
