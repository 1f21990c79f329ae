"""Problems as data: every stage returns them, and only the command line prints them."""

from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

Severity = Literal["error", "warning"]


class Span(NamedTuple):
    """A place in a file. Lines and columns count from 1; line 0 stands for the whole file."""

    file: str
    line: int = 0
    column: int = 0
    length: int = 1
    excerpt: str = ""
    """The line itself, so that a report can quote it without opening the file again."""
    excerpt_column: int = 1
    """The column at which the excerpt starts: a very long line is quoted only in part."""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}" if self.line else self.file


class Diagnostic(NamedTuple):
    severity: Severity
    code: str
    """A stable name, listed in docs/diagnostics.md, by which `allow:` silences a warning."""
    message: str
    span: Span
    hint: str = ""
    """How to repair it."""
    related: Span | None = None
    """A second place that takes part, such as the first use of a duplicate id."""

    def is_among(self, allowed: Collection[str]) -> bool:
        """Whether a card's `allow:` silences this. Errors cannot be silenced."""
        return self.severity == "warning" and self.code in allowed


class TextDiagnostic(NamedTuple):
    """A diagnostic whose place is still an offset in one text or formula."""

    code: str
    message: str
    offset: int
    length: int
    hint: str = ""
    severity: Severity = "error"


class InputError(Exception):
    """A problem that ends the work on one input; whoever catches it adds it to the others."""

    def __init__(self, code: str, message: str, span: Span, hint: str = "") -> None:
        super().__init__(code, message, span, hint)  # from which pickle makes it again
        self.diagnostic = error(code, message, span, hint)

    def __str__(self) -> str:
        return f"{self.diagnostic.span}: {self.diagnostic.message}"


def error(
    code: str, message: str, span: Span, hint: str = "", related: Span | None = None
) -> Diagnostic:
    return Diagnostic("error", code, message, span, hint, related)


def warning(
    code: str, message: str, span: Span, hint: str = "", related: Span | None = None
) -> Diagnostic:
    return Diagnostic("warning", code, message, span, hint, related)


def has_errors(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(diagnostic.severity == "error" for diagnostic in diagnostics)


def did_you_mean(written: str, known: Iterable[str], likeness: float = 0.6) -> str:
    """A hint that names the nearest known word, or nothing when none is near."""
    from difflib import SequenceMatcher, get_close_matches

    def nearness(word: str) -> tuple[bool, float]:
        # difflib ranks a swap of two letters, the commonest slip, below a dropped one.
        same_letters = sorted(word.lower()) == sorted(written.lower())
        return same_letters, SequenceMatcher(None, written, word).ratio()

    near = get_close_matches(written[:40], list(known), n=20, cutoff=likeness)
    return f"did you mean {max(near, key=nearness)}?" if near else ""
