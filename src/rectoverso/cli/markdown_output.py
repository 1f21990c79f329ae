"""Writing for GitHub's pages."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from rectoverso.api import Report
from rectoverso.cli import summary
from rectoverso.cli.printing import harmless
from rectoverso.workspace import files

# GitHub drops a summary of more than 1 MiB.
_SUMMARY_BYTES = 900_000


def code(text: str) -> str:
    """In a code span a card's text stays text: no link, no mention, no HTML."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{' '.join(text.split())}{padding}{fence}" if text else "(nothing)"


def write_job_summary(report: Report) -> None:
    """Every problem of a check, since GitHub shows only ten annotations of a kind."""
    if name := os.environ.get("GITHUB_STEP_SUMMARY"):
        path, text = Path(name), harmless("\n".join(_job_summary(report)))
        with files.reporting("unwritable-file", "write this file", path), path.open("ab") as file:
            file.write(f"{text}\n".encode(errors="backslashreplace"))


def _job_summary(report: Report) -> Iterator[str]:
    yield f"## {summary.problems(report)} in {summary.sizes(report.notes)}\n"
    yield from (f"{line}\n" for line in summary.verdicts(report.verdicts))
    room = _SUMMARY_BYTES
    errors_first = sorted(report.diagnostics, key=lambda problem: problem.severity)
    for shown, (severity, name, message, span, hint, _) in enumerate(errors_first):
        item = f"- **{severity}** {name} at {code(str(span))}: {code(message)}"
        item += f"\\\n  {code(hint)}" if hint else ""
        room -= len(item.encode(errors="backslashreplace")) + 1
        if room < 0:
            yield f"\nRun `rectoverso check` to see the other {len(errors_first) - shown:,}."
            return
        yield item
