"""Writing for people. Whatever comes from a deck is made harmless to terminals and CI logs."""

import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from rectoverso.core.diagnostic import Diagnostic, Span

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# GitHub's runner obeys a line that starts with `::`, and `##[` anywhere in a line.
_WORKFLOW_COMMAND = re.compile(r"^\s*:(?=:)|#(?=#\[)", re.MULTILINE)
_COLOURS = {"error": "1;31", "warning": "1;33", "frame": "34", "strong": "1"}
_PATIENCE_SECONDS = 0.5
_MAY_BE_ODD_IN_WIDTH = re.compile("[^\0-\u02ff\u0391-\u03c9\u2010-\u2027]")
"""Neither Latin nor Greek, nor a dash, a quote or an ellipsis."""


def harmless(text: str) -> str:
    visible = _CONTROL.sub(lambda found: " " if found[0] == "\t" else "\ufffd", text)
    return _WORKFLOW_COMMAND.sub("\\g<0> ", visible)


def say(text: str) -> None:
    print(harmless(text))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def show_diagnostics(diagnostics: Iterable[Diagnostic]) -> None:
    sys.stdout.flush()
    paint = _painter(sys.stderr)
    sys.stderr.write("".join(f"{_render(diagnostic, paint)}\n" for diagnostic in diagnostics))


@contextmanager
def progress() -> Iterator[Callable[[int, int], None]]:
    """On a terminal, shows a bar once the work has proved long."""
    started = time.monotonic()
    bars: list[Any] = []

    def advance(done: int, total: int) -> None:
        if not bars and time.monotonic() - started > _PATIENCE_SECONDS and sys.stderr.isatty():
            from tqdm import tqdm

            tqdm.monitor_interval = 0  # its thread would rule out forking workers
            layout = "{percentage:3.0f}% {bar} {remaining} left"
            bars.append(tqdm(total=total, initial=done, leave=False, bar_format=layout))
        for bar in bars:
            bar.total = total
            bar.update(done - bar.n)

    try:
        yield advance
    finally:
        for bar in bars:
            bar.close()


_Paint = Callable[[str, str], str]


def _painter(stream: TextIO) -> _Paint:
    is_old_console = sys.platform == "win32" and "WT_SESSION" not in os.environ
    if not stream.isatty() or os.environ.get("NO_COLOR") or is_old_console:
        return lambda text, role: text
    return lambda text, role: f"\x1b[{_COLOURS[role]}m{text}\x1b[0m"


def _render(diagnostic: Diagnostic, paint: _Paint) -> str:
    severity, code, message, span, hint, related = diagnostic
    spans = [span, related] if related else [span]
    margin = " " * max(2, *(len(str(each.line)) for each in spans))
    lines = [paint(f"{severity}[{code}]", severity) + paint(f": {_one_line(message)}", "strong")]
    for each in spans:
        lines.append(paint(f"{margin}┌─ ", "frame") + _one_line(str(each)))
        if each.excerpt:
            excerpt, underline = _quoted(each, "^" if each is span else "-")
            lines.append(paint(f"{each.line:>{len(margin)}}│ ", "frame") + excerpt)
            lines.append(paint(f"{margin}│ ", "frame") + paint(underline, severity))
    if hint:
        lines.append(paint(f"{margin}= ", "frame") + _one_line(hint))
    return "\n".join(lines) + "\n"


def _quoted(span: Span, mark: str) -> tuple[str, str]:
    start = span.column - span.excerpt_column
    before = _one_line(("…" if span.excerpt_column > 1 else "") + span.excerpt[:start])
    marked = span.excerpt[start : start + span.length]
    line = _one_line(before + span.excerpt[start:])
    return line, " " * _width(before) + mark * max(1, _width(marked))


def _width(text: str) -> int:
    if not _MAY_BE_ODD_IN_WIDTH.search(text):
        return len(text)
    from wcwidth import wcswidth  # its tables take a tenth of a small build to load

    return wcswidth(text)


def _one_line(text: str) -> str:
    return harmless(text.replace("\n", " "))
