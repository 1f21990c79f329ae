"""Writing for programs."""

import json
from typing import Any

from rectoverso.core.diagnostic import Diagnostic


def print_json(document: dict[str, Any]) -> None:
    # All that is not ASCII is escaped, and so is the one ASCII sequence that a CI log obeys.
    print(json.dumps(document, indent=1).replace("##[", "#\\u0023["))


def diagnostic_as_json(diagnostic: Diagnostic) -> dict[str, Any]:
    severity, code, message, span, hint, _ = diagnostic
    return {
        "file": span.file,
        "line": span.line or 1,
        "column": span.column or 1,
        "severity": severity,
        "code": code,
        "message": message,
        "hint": hint,
    }
