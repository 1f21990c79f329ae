from argparse import Namespace

from rectoverso import api
from rectoverso.cli import summary
from rectoverso.cli.printing import progress, say, show_diagnostics


def run(arguments: Namespace) -> int:
    with progress() as advance:
        report = api.fix(arguments.paths, progress=advance)
    show_diagnostics(report.diagnostics)
    lines = list(summary.source_edits(report))
    if report.is_lock_behind:
        lines.append("The lock is left as it was, because `rectoverso check` finds errors.")
    if report.diagnostics:
        lines.append(f"Left for you: {summary.problems(report)}.")
    say("\n".join(lines) or "Nothing to fix.")
    return int(not report.ok)
