import re
from argparse import Namespace
from typing import Any

from rectoverso import api
from rectoverso.cli import summary
from rectoverso.cli.json_output import diagnostic_as_json, print_json
from rectoverso.cli.printing import harmless, progress, say, show_diagnostics
from rectoverso.compile.compiled import Verdict
from rectoverso.core.diagnostic import Diagnostic


def run(arguments: Namespace) -> int:
    with progress() as advance:
        report = api.check(arguments.paths, verdicts=arguments.verdicts, progress=advance)
    verdicts = report.verdicts if arguments.verdicts else ()
    if arguments.format == "json":
        print_json(
            {
                "diagnostics": list(map(diagnostic_as_json, report.diagnostics)),
                "verdicts": list(map(_verdict_as_json, verdicts)),
            }
        )
    else:
        if arguments.format == "github":
            for diagnostic in report.diagnostics:
                print(_annotation(diagnostic))
        else:
            show_diagnostics(report.diagnostics)
        for verdict in verdicts:
            say(f"{verdict.span} {verdict.card}: {verdict.outcome}: {verdict.detail}")
        say(f"Checked {summary.sizes(report.notes)}: {summary.problems(report)}.")
        for line in summary.verdicts(report.verdicts):
            say(line)
    return int(not report.ok or (arguments.strict and bool(report.diagnostics)))


def _verdict_as_json(verdict: Verdict) -> dict[str, Any]:
    return {
        "file": verdict.span.file,
        "line": verdict.span.line,
        "card": verdict.card,
        "verdict": verdict.outcome,
        "detail": verdict.detail,
    }


def _annotation(diagnostic: Diagnostic) -> str:
    severity, code, message, span, hint, _ = diagnostic
    place = f"file={_encoded(span.file, ':,')}"
    if span.line:
        place += f",line={span.line},col={span.column},endColumn={span.column + span.length - 1}"
    text = f"{message}\n{hint}" if hint else message
    return f"::{severity} {place},title={code}::{_encoded(text)}"


def _encoded(text: str, also: str = "") -> str:
    return re.sub(f"[%\n{also}]", lambda found: f"%{ord(found[0]):02X}", harmless(text))
