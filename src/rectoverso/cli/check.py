import re
import sys
import threading
import time
from argparse import Namespace
from contextlib import suppress
from itertools import chain
from typing import Any

from rectoverso import api
from rectoverso.cli import summary
from rectoverso.cli.json_output import diagnostic_as_json, print_json
from rectoverso.cli.markdown_output import write_job_summary
from rectoverso.cli.printing import harmless, progress, say, show_diagnostics
from rectoverso.compile.compiled import Depth, Verdict
from rectoverso.core.diagnostic import Diagnostic
from rectoverso.driver.compilation import Driver
from rectoverso.workspace.project import find_project


def run(arguments: Namespace) -> int:
    if arguments.watch:
        with suppress(KeyboardInterrupt):
            _watch(arguments)
        return 0
    with progress() as advance:
        report = api.check(arguments.paths, verdicts=arguments.verdicts, progress=advance)
    _show(report, arguments)
    return int(not report.ok or (arguments.strict and bool(report.diagnostics)))


def _watch(arguments: Namespace) -> None:
    depth: Depth = "prove" if arguments.verdicts else "check"
    with progress() as advance:
        driver = Driver(find_project(arguments.paths), depth, advance)
    for news in chain([driver.latest], driver.follow(arguments.paths, threading.Event())):
        if isinstance(news, Diagnostic):
            report = api.Report([news])
        else:
            found = news.assembly
            report = api.Report(found.diagnostics, found.notes + found.held_back, found.verdicts)
        # The task of templates/project/tasks.json knows a check by its first and last lines.
        if arguments.format != "json":
            say(f"\nCheck at {time.strftime('%H:%M:%S')}")
        _show(report, arguments)
        if arguments.format != "json":
            say("Waiting for a save (Ctrl-C to stop)")
        sys.stdout.flush()


def _show(report: api.Report, arguments: Namespace) -> None:
    verdicts = report.verdicts if arguments.verdicts else ()
    if arguments.format == "json":
        print_json(
            {
                "diagnostics": list(map(diagnostic_as_json, report.diagnostics)),
                "verdicts": list(map(_verdict_as_json, verdicts)),
            }
        )
        return
    if arguments.format == "github":
        for diagnostic in report.diagnostics:
            print(_annotation(diagnostic))
        write_job_summary(report)
    else:
        show_diagnostics(report.diagnostics)
    for verdict in verdicts:
        label = verdict.outcome if verdict.role == "claim" else verdict.role
        say(f"{verdict.span} {verdict.card}: {label}: {verdict.detail}")
    say(f"Checked {summary.sizes(report.notes)}: {summary.problems(report)}.")
    for line in summary.verdicts(report.verdicts):
        say(line)


def _verdict_as_json(verdict: Verdict) -> dict[str, Any]:
    return {
        "file": verdict.span.file,
        "line": verdict.span.line,
        "column": verdict.span.column,
        "card": verdict.card,
        "formula": verdict.formula,
        "role": verdict.role,
        "verdict": verdict.outcome,
        "reason": verdict.reason,
        "detail": verdict.detail,
        "hint": verdict.hint,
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
