"""Which packages a build writes, and which earlier ones it compares with."""

from collections.abc import Collection, Sequence
from pathlib import Path

from rectoverso.anki.baseline import Baseline
from rectoverso.core.diagnostic import InputError
from rectoverso.core.model import Note
from rectoverso.workspace import files
from rectoverso.workspace.project import CONFIG, Project

_SUFFIX = ".apkg"


def targets(project: Project, notes: Sequence[Note], output: Path) -> dict[Path, list[Note]]:
    if output.suffix.lower() == _SUFFIX:
        return {output: list(notes)}
    if not (project.is_whole and any(path.is_dir() for path in project.paths)):
        name = "+".join(path.name if path.is_dir() else path.stem for path in project.paths)
        return {output / f"{files.safe_file_name(name)}{_SUFFIX}": list(notes)}
    # Decks share a package if their names differ only in what a file's name may not keep.
    named: dict[str, tuple[str, list[Note]]] = {}
    by_deck = {}
    for deck in dict.fromkeys(note.deck for note in notes):
        name = files.safe_file_name(deck.partition("::")[0])
        by_deck[deck] = named.setdefault(name.casefold(), (name, []))[1]
    for note in notes:
        by_deck[note.deck].append(note)
    return {output / f"{name}{_SUFFIX}": held for name, held in named.values()}


def baseline_for(namespace: str, written: Collection[Path], previous: Path | None) -> Baseline:
    if previous is not None:
        baseline = Baseline(namespace, at(previous))
    else:
        folder = next(iter(written)).parent
        baseline = Baseline(namespace, filter(files.is_file, written), _in_folder(folder))
    # To go on would overwrite another project's history, or give learners every note twice.
    for path, theirs in baseline.strangers.items():
        raise InputError(
            "namespace-changed",
            "this package was built under another namespace",
            files.span_of(path),
            f'if it is this project\'s, put namespace = "{theirs}" back in {CONFIG}; '
            "if not, choose another output with -o",
        )
    return baseline


def at(path: Path) -> list[Path]:
    """A folder without packages comes back as it is, to be refused like any other non-package."""
    return _in_folder(path) or [path]


def _in_folder(folder: Path) -> list[Path]:
    with files.reporting("unreadable-file", "read this folder", folder):
        return sorted(path for path in folder.glob(f"*{_SUFFIX}") if not path.name.startswith("."))
