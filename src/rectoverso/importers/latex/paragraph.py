"""The runs of text of one paragraph, as Markdown."""

import re
from itertools import groupby
from typing import NamedTuple

from rectoverso.importers import prose
from rectoverso.importers.latex.vocabulary import BOLD, CODE, ITALIC

_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "<<": "«", ">>": "»"}
_LIGATURE = re.compile("|".join(_LIGATURES))
_FARTHEST_INDEXED = 80


class Run(NamedTuple):
    text: str
    style: str
    is_markdown: bool = False


class Paragraph:
    def __init__(self) -> None:
        self.runs: list[Run] = []
        self.place = 0

    def add(self, text: str, style: str, place: int, is_markdown: bool = False) -> None:
        if not self.runs:
            if text.isspace():
                return
            self.place = place
        self.runs.append(Run(text, style, is_markdown))

    def add_formula(self, tex: str, style: str, place: int) -> None:
        tex = " ".join(tex.split())
        if not (tex := re.sub(r"(?<!\\)\\$", "", tex).strip()):
            return
        # Beside a digit or another dollar, a dollar may be taken for money or for a display.
        is_crowded = self.runs and re.search(r"[\d$]\Z", self.runs[-1].text)
        formula = rf"\({tex}\)" if is_crowded else f"${tex}$"
        self.add(formula, "" if style == CODE else style, place, is_markdown=True)

    def mark_indexed(self, entry: str) -> None:
        """What has just been stressed, or said, and is now indexed is a term being defined."""
        runs = self.runs
        end = len(runs)
        while end and runs[end - 1].text.isspace():
            end -= 1
        start = end
        while start and runs[start - 1].style == ITALIC and end - start < _FARTHEST_INDEXED:
            start -= 1
        if start == end or (start and runs[start - 1].style == ITALIC):
            start = self._start_of(entry, end)
        runs[start:end] = (run._replace(style=BOLD) for run in runs[start:end])

    def markdown(self) -> str:
        styles = {run.style for run in self.runs if any(map(str.isalnum, run.text))}
        # Italics from end to end are a statement's typeface, and stress nothing.
        runs = [r._replace(style="") for r in self.runs] if styles == {ITALIC} else self.runs
        text = ""
        for style, alike in groupby(runs, key=lambda run: run.style):
            piece = _styled(style, list(alike))
            if text.endswith("*") and not text.rstrip("*")[-1:].isalnum() and piece[:1].isalnum():
                text += " "
            text += piece
        text = re.sub(r" ?\xa0 ?", "\xa0", re.sub(" +", " ", text))
        text = re.sub(r" ?\( ?\)| (?=[.,](?: |$))", "", text) if "$" not in text else text
        return prose.escape_line_starts(text.strip())

    def _start_of(self, entry: str, end: int) -> int:
        said = ""
        for start in range(end - 1, max(end - _FARTHEST_INDEXED, 0) - 1, -1):
            said = self.runs[start].text + said
            is_word_start = not start or not self.runs[start - 1].text[-1].isalpha()
            if is_word_start and said.lower().removesuffix("s") == entry.lower().removesuffix("s"):
                return start
        return end


def _styled(style: str, runs: list[Run]) -> str:
    if style == CODE:
        code = "".join(run.text for run in runs)
        return f"`{code}`" if code.strip() and "`" not in code else prose.escape(code)
    text = ""
    for is_markdown, alike in groupby(runs, key=lambda run: run.is_markdown):
        piece = "".join(run.text for run in alike)
        if not is_markdown:
            piece = prose.escape(_LIGATURE.sub(lambda found: _LIGATURES[found[0]], piece))
        text += piece
    if not style or not any(map(str.isalnum, text)):
        return text
    before, after = (" " * end.isspace() for end in (text[0], text[-1]))
    return f"{before}{style}{text.strip()}{style}{after}"
