"""Which packages a build writes, under which names, and which earlier ones it supersedes."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from rectoverso.anki.history import History
from rectoverso.anki.ledger import top_level
from rectoverso.core.diagnostic import InputError
from rectoverso.core.model import Note
from rectoverso.workspace import files
from rectoverso.workspace.project import CONFIG, Project

_SUFFIX = ".apkg"
_RESTORES_A_COLLECTION = re.compile(r"(collection|backup-.*)\.apkg", re.IGNORECASE | re.DOTALL)


def is_one_package(output: Path) -> bool:
    return output.suffix.lower() == _SUFFIX


def targets(
    project: Project, notes: Sequence[Note], output: Path, decks_elsewhere: Iterable[str]
) -> dict[Path, Sequence[Note]]:
    if is_one_package(output):
        refuse_restoring_name(output)
        return {output: notes}
    if not (project.is_whole and any(path.is_dir() for path in project.paths)):
        name = _file_name("+".join(p.name if p.is_dir() else p.stem for p in project.paths))
        taken = {_package_of(deck).casefold() for deck in set(decks_elsewhere)}
        while name.casefold() in taken:
            name = f"{name.removesuffix(_SUFFIX)}-part{_SUFFIX}"
        return {output / name: notes}
    # Decks share a package if their names differ only in what a file's name may not keep.
    named: dict[str, tuple[str, list[Note]]] = {}
    by_deck = {}
    for deck in dict.fromkeys(note.deck for note in notes):
        name = _package_of(deck)
        by_deck[deck] = named.setdefault(name.casefold(), (name, []))[1]
    for note in notes:
        by_deck[note.deck].append(note)
    return {output / name: held for name, held in named.values()}


def refuse_restoring_name(package: Path) -> None:
    if _RESTORES_A_COLLECTION.fullmatch(package.name):
        message = "Anki would take this name for a backup, and replace a learner's whole collection"
        raise InputError("dangerous-name", message, files.span_of(package), "choose another name")


def refuse_strangers(history: History) -> None:
    """To go on would overwrite another project's package, or give learners every note twice."""
    for package in history.packages:
        if (theirs := package.namespace) not in (None, history.namespace):
            raise InputError(
                "namespace-changed",
                "this package was built under another namespace",
                files.span_of(package.path),
                f'if it is this project\'s, put namespace = "{theirs}" back in {CONFIG}; '
                "if not, choose another output with -o",
            )


def stale(
    project: Project, history: History, notes: Sequence[Note], written: Collection[Path]
) -> Iterator[Path]:
    """The project's packages that would bring back a deck that is gone, or restore a collection.

    One that its author has named is kept: it may be the archive of a release.
    """
    folder = next(iter(written)).parent
    left = {top_level(deck) for deck in {note.deck for note in notes}}
    parts = {name for path in project.selected for name in (path.stem, *path.parent.parts)}
    for path, namespace, ledger, unbuilt in history.packages:
        if namespace != history.namespace or path.parent != folder or path in written:
            continue
        decks = {r.deck for g, r in ledger.records.items() if not (r.is_removed or g in unbuilt)}
        names = {deck.partition("::")[0] for deck in decks} | parts
        given = {f"{files.safe_file_name(name)}{end}" for name in names for end in ("", "-part")}
        is_named_by_us = not given.isdisjoint((path.stem, path.stem.removeprefix("deck-")))
        is_harmful = _RESTORES_A_COLLECTION.fullmatch(path.name) or any(
            top_level(deck) not in left for deck in decks
        )
        # Also when only the case of a deck's name has changed.
        is_replaced = any(path.name.casefold() == new.name.casefold() for new in written)
        if is_named_by_us and (is_harmful or is_replaced):
            yield path


def remove(paths: Iterable[Path], written: Collection[Path]) -> list[Path]:
    """Once the new packages are there: where names ignore case, a stale one may be one of them."""
    removed = []
    for path in paths:
        with files.reporting("unwritable-file", "remove this stale package", path):
            if path.exists() and not any(map(path.samefile, written)):
                path.unlink()
                removed.append(path)
    return removed


def at(path: Path) -> list[Path]:
    """A folder without packages comes back as it is, to be refused like any other non-package."""
    return in_folder(path) or [path]


def in_folder(folder: Path) -> list[Path]:
    with files.reporting("unreadable-file", "read this folder", folder):
        return sorted(path for path in folder.glob(f"*{_SUFFIX}") if not path.name.startswith("."))


def _package_of(deck: str) -> str:
    return _file_name(deck.partition("::")[0])


def _file_name(stem: str) -> str:
    name = f"{files.safe_file_name(stem)}{_SUFFIX}"
    return f"deck-{name}" if _RESTORES_A_COLLECTION.fullmatch(name) else name
