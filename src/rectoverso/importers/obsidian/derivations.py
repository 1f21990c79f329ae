"""Proofs that stand outside any note, as runs of hints: what a published page leaves of them."""

import re
from collections.abc import Callable, Iterator
from itertools import count

from rectoverso.core.model import Card, Step
from rectoverso.importers import prose
from rectoverso.importers.collector import DRAFT_TAG
from rectoverso.importers.document import Document
from rectoverso.importers.language import Phrasing, guess
from rectoverso.importers.texts import text

_HEADING = re.compile(r"^[ \t]*+(Questions de cours|Exercices)[ \t]*+$", re.MULTILINE)
_HINT_LABEL = re.compile(r"^[ \t]*+\d{1,3}i ?:", re.MULTILINE)
_LABEL = re.compile(r"\d{1,3}(i?) ?:(?!\d)\s*")
_BLANK_LINES_BETWEEN_RUNS = 2

_Run = list[tuple[int, str]]


def has_hints(document: Document) -> bool:
    headings = _HEADING.findall(document.text)
    return "Questions de cours" in headings or bool(_HINT_LABEL.search(document.text))


def draft_derivations(
    document: Document, lines: list[int], markdown: Callable[[str, int], str]
) -> Iterator[tuple[int, Card]]:
    """One card for each run among `lines`, with the line at which it starts."""
    if not has_hints(document):
        return
    phrasing = Phrasing(guess(document.text))
    heading, numbers, passed_over = "", count(1), []
    for run in _runs(document, lines):
        line, written = run[0][0], "\n".join(content for _, content in run).strip()
        if found := _HEADING.fullmatch(written):
            heading, numbers = found[1], count(1)
        elif heading or _HINT_LABEL.search(written):
            steps = tuple(_steps(written, line, markdown))
            title = heading or prose.escape(document.name)
            recto = f"*{title}*\n\n{phrasing.word('proof')} {next(numbers)}"
            if steps:
                message = "the source gives these hints without the statement that they prove"
                document.warn("guessed", message, line, "write it in the draft's `recto`")
                yield line, Card(recto=text(recto), steps=steps, tags=(DRAFT_TAG,))
        else:
            passed_over.append(run)
    if heading and passed_over:
        message = f"the text from here to line {passed_over[-1][-1][0] + 1} is in no note or proof"
        document.leave_out(message, passed_over[0][0][0], "write cards for what it defines")


def _runs(document: Document, lines: list[int]) -> Iterator[_Run]:
    """A run ends at a note, at a heading, or at a wider gap than that between its hints."""
    run: _Run = []
    previous, gap = -1, 0
    for number in lines:
        line = document.lines[number].strip()
        is_heading = bool(_HEADING.fullmatch(line))
        if run and (number != previous + 1 or gap >= _BLANK_LINES_BETWEEN_RUNS or is_heading):
            yield run
            run = []
        previous, gap = number, 0 if line else gap + 1
        if is_heading:
            yield [(number, line)]
        elif line:
            run.append((number, line))
    if run:
        yield run


def _steps(written: str, start: int, markdown: Callable[[str, int], str]) -> list[Step]:
    """Words are hints, and a formula on a line of its own is the step of the hint before it."""
    masked = prose.Masked(written)
    steps: list[Step] = []
    for line in map(masked.restore, masked.text.split("\n")):
        label = _LABEL.match(line)
        content = line[label.end() :] if label else line
        formula = next(iter(prose.formulas(content)), None)
        is_formula = formula is not None and (formula.start, formula.end) == (0, len(content))
        if not (part := text(markdown(content, start))):
            continue
        if label[1] if label else not is_formula:
            steps.append(Step(hint=part))
        elif steps and not steps[-1].step:
            steps[-1] = steps[-1]._replace(step=part)
        else:
            steps.append(Step(step=part))
    return steps
