from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from rectoverso import api
from rectoverso.cli import summary
from rectoverso.cli.printing import count, progress, say, show_diagnostics
from rectoverso.workspace import files
from rectoverso.workspace.settings import is_tagged

_MOST_LISTED = 10
_LONGEST_SEARCH = 2000
_LOCK_BEHIND = (
    "rectoverso.lock does not record this build, so another may stamp the same notes again: "
    "run `rectoverso fix`, and commit the result."
)


def run(arguments: Namespace) -> int:
    with progress() as advance:
        report = api.build(
            arguments.paths,
            arguments.output,
            previous=arguments.previous,
            locked=arguments.locked,
            progress=advance,
        )
    # As part of a cycle it outlives this call, and the process ends without freeing note by note.
    kept: list[object] = [report]
    kept.append(kept)
    show(report, arguments.output)
    if not report.ok:
        return 1
    if not (report.baseline and report.changes and report.searches):
        return 0
    say(f"Since the last package: {summary.change_counts(report.changes)}.")
    changes = report.changes
    if changes.removed or changes.moved or changes.reversed_off or changes.clozes_dropped:
        for advice, search in summary.housekeeping(changes, report.searches):
            shown = search if len(search) < _LONGEST_SEARCH else "(see the deck's description)"
            say(f"{advice}\n  {shown}".rstrip())
    return 0


def show(report: api.Report, output: Path) -> None:
    show_diagnostics(report.diagnostics)
    if not report.ok:
        say(f"Nothing was written: {summary.problems(report)}.")
        return
    for line in summary.source_edits(report):
        say(line)
    names = ", ".join(map(files.display_name, report.packages))
    if len(report.packages) > _MOST_LISTED:
        names = f"{count(len(report.packages), 'package')} in {output}"
    say(f"Built {names}: {summary.sizes(report.notes)}.")
    for path in report.stale_packages:
        say(f"Deleted {files.display_name(path)}, which these replace.")
    for line in (*_unpublished(report), *summary.scope(report), *summary.verdicts(report.verdicts)):
        say(line)
    if report.is_lock_behind:
        say(_LOCK_BEHIND)


def _unpublished(report: api.Report) -> Iterator[str]:
    if report.held_back:
        yield f"Held back by `exclude`: {summary.sizes(report.held_back)}."
    tags = {note.content.tags for note in report.notes}
    if of_drafts := {own for own in tags if is_tagged(own, "draft")}:
        drafts = [note for note in report.notes if note.content.tags in of_drafts]
        advice = 'exclude = ["draft"] in rectoverso.toml holds them back'
        yield f"Packaged although tagged draft: {summary.sizes(drafts)}; {advice}."
