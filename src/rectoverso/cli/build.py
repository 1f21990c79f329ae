from argparse import Namespace

from rectoverso import api
from rectoverso.cli import summary
from rectoverso.cli.printing import count, progress, say, show_diagnostics
from rectoverso.workspace import files

_MOST_LISTED = 10
_LONGEST_SEARCH = 2000
_NO_BASELINE = (
    "There was no earlier package, so every note is stamped now. A learner who already has "
    "these notes keeps their reviews but loses their own tags on them; --previous avoids that."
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
    show_diagnostics(report.diagnostics)
    if not report.ok:
        say(f"Nothing was written: {summary.problems(report)}.")
        return 1
    for line in summary.source_edits(report):
        say(line)
    names = ", ".join(map(files.display_name, report.packages))
    if len(report.packages) > _MOST_LISTED:
        names = f"{count(len(report.packages), 'package')} in {arguments.output}"
    say(f"Built {names}: {summary.sizes(report.notes)}.")
    for line in (*summary.scope(report), *summary.verdicts(report.verdicts)):
        say(line)
    if not (report.baseline and report.changes and report.searches):
        say(_NO_BASELINE)
        return 0
    say(f"Since the last package: {summary.change_counts(report.changes)}.")
    changes = report.changes
    if changes.removed or changes.moved or changes.reversed_off or changes.clozes_dropped:
        for advice, search in summary.housekeeping(changes, report.searches):
            shown = search if len(search) < _LONGEST_SEARCH else "(see the deck's description)"
            say(f"{advice}\n  {shown}".rstrip())
    return 0
