"""The lines that close a command."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import get_args

from rectoverso.algebra.findings import Outcome
from rectoverso.anki import notetypes
from rectoverso.anki.changes import Change, Changes
from rectoverso.anki.searches import Searches
from rectoverso.api import Report
from rectoverso.cli.printing import count
from rectoverso.compile.compiled import Verdict
from rectoverso.core.model import Note
from rectoverso.workspace import files

_NEW_NAMESPACE = (
    "Some cards already had ids. If learners have them, restore their rectoverso.toml and delete "
    "the lock: under this namespace they would get every note twice."
)
_NO_HISTORY = (
    "Nothing here records an earlier build, so every note is stamped now. If learners have these "
    "cards, build with --previous and the package that they have, and they will keep their tags."
)


def sizes(notes: Sequence[Note]) -> str:
    cards = sum(len(notetypes.ordinals(note.content)) for note in notes)
    return f"{count(len(notes), 'note')}, {count(cards, 'card')}"


def problems(report: Report) -> str:
    counts = Counter(diagnostic.severity for diagnostic in report.diagnostics)
    return f"{count(counts['error'], 'error')}, {count(counts['warning'], 'warning')}"


def verdicts(found: Sequence[Verdict]) -> Iterator[str]:
    counts = Counter(verdict.outcome for verdict in found if verdict.role == "claim")
    claims = ", ".join(f"{counts[name]:,} {name}" for name in get_args(Outcome))
    others = count(len(found) - counts.total(), "other relation")
    aside = f" No claim in {others}: definitions, hypotheses and equations."
    if found:
        yield f"Mathematics: {claims}.{aside * (len(found) > counts.total())}"


def scope(report: Report) -> Iterator[str]:
    if report.left_out:
        first, *rest = report.left_out
        names = files.display_name(first) + (f" and {len(rest):,} more" if rest else "")
        yield f"This is a part of the project, without {names}, so no card counts as removed."


def source_edits(report: Report) -> Iterator[str]:
    if report.new_config:
        config = files.display_name(report.new_config)
        yield f"Wrote a namespace into {config}: keep it with the decks."
    for path, number in report.repairs.items():
        yield f"Repaired {count(number, 'value')} in {files.display_name(path)}."
    for path, number in report.new_ids.items():
        yield f"Wrote {count(number, 'id')} into {files.display_name(path)}."
    if report.lock_files:
        names = " and ".join(map(files.display_name, report.lock_files))
        yield f"Updated {names}, to commit with the decks."
    if report.is_history_missing:
        yield _NEW_NAMESPACE if report.new_config else _NO_HISTORY


def kinds_of_change(changes: Changes) -> dict[str, list[Change]]:
    return {
        "added": changes.added,
        "edited": changes.edited,
        "removed": changes.removed,
        "moved": changes.moved,
        "reversed turned off": changes.reversed_off,
        "cloze numbers dropped": changes.clozes_dropped,
    }


def change_counts(changes: Changes) -> str:
    counts = [
        f"{len(notes):,} {'with ' if ' ' in kind else ''}{kind}"
        for kind, notes in kinds_of_change(changes).items()
        if notes or " " not in kind
    ]
    return f"{', '.join(counts)}, {changes.unchanged:,} unchanged"


def housekeeping(changes: Changes, searches: Searches) -> Iterator[tuple[str, str]]:
    """What a learner must do by hand after importing, each with its search if it has one."""
    if searches.removed:
        yield "To delete the removed cards, search Anki's browser for:", searches.removed
    for deck, search in searches.moved.items():
        yield f"To move cards into {deck}, search for them, then use Change Deck:", search
    if changes.reversed_off or changes.clozes_dropped:
        yield "To delete the cards that are now empty, use Tools → Empty Cards.", ""
    if searches.removed or searches.moved or changes.reversed_off or changes.clozes_dropped:
        yield "With the Rectoverso add-on, none of this is needed.", ""
