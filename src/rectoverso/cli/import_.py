"""`rectoverso import`."""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rectoverso.cli.printing import count, progress, say, show_diagnostics
from rectoverso.importers import Imported, import_sources
from rectoverso.workspace.files import display_name
from rectoverso.workspace.project import IMPORT_RECORD

_MOST_NAMED = 20


def run(arguments: argparse.Namespace) -> int:
    with progress() as advance:
        imported = import_sources(
            arguments.sources, arguments.output, arguments.kind, progress=advance
        )
    show_diagnostics(imported.diagnostics)
    for path, number in imported.new_cards.items():
        say(f"{display_name(path)}: {count(number, 'new card')}")
    _list("No card in {}", imported.without_cards)
    _list("Passed over {} of another kind", imported.unread)
    if ids := imported.reread:
        named = ", ".join(ids[:_MOST_NAMED]) + ("…" if ids[_MOST_NAMED:] else "")
        cards = count(len(ids), "card")
        say(f"Kept {cards} that this version of Rectoverso would read differently: {named}")
    say(_summary(imported))
    return 0 if imported.ok else 1


def _list(title: str, paths: Sequence[Path]) -> None:
    """The first names, and of the rest how many there are of each kind."""
    names = [display_name(path) for path in paths[:_MOST_NAMED]]
    rest = Counter(path.suffix.lower() or "without an ending" for path in paths[_MOST_NAMED:])
    names += (f"{number:,} more {suffix}" for suffix, number in rest.most_common())
    if paths:
        say(f"{title.format(count(len(paths), 'file'))}: {', '.join(names)}")


def _summary(imported: Imported) -> str:
    made = f"Imported {count(sum(imported.new_cards.values()), 'card')}"
    errors = sum(diagnostic.severity == "error" for diagnostic in imported.diagnostics)
    details = [
        (imported.drafts, f"{imported.drafts:,} tagged draft"),
        (len(imported.attachments), f"{count(len(imported.attachments), 'file')} copied"),
        (imported.kept, f"{imported.kept:,} already there"),
        (imported.changed, f"{imported.changed:,} changed in the source"),
        (imported.deleted, f"{imported.deleted:,} left deleted (listed in {IMPORT_RECORD})"),
        (errors, count(errors, "error")),
        (warnings := len(imported.diagnostics) - errors, count(warnings, "warning")),
    ]
    return ", ".join((made, *(words for number, words in details if number))) + "."
